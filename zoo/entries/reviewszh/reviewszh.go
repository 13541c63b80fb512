// Package reviewszh embeds the catalogue's "reviews-zh" in the program that imports it:
//
//	import _ "github.com/sentizoo/sentizoo/zoo/entries/reviewszh"
package reviewszh

import (
	"embed"

	"github.com/sentizoo/sentizoo/zoo"
)

//go:embed model
var files embed.FS

func init() { zoo.Embed("reviews-zh", files) }
