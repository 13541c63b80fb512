// Package reviewsen embeds the catalogue's "reviews-en" in the program that imports it:
//
//	import _ "github.com/sentizoo/sentizoo/zoo/entries/reviewsen"
package reviewsen

import (
	"embed"

	"github.com/sentizoo/sentizoo/zoo"
)

//go:embed model
var files embed.FS

func init() { zoo.Embed("reviews-en", files) }
