// Package reviewsenfast embeds the catalogue's "reviews-en-fast" in the program that imports it:
//
//	import _ "github.com/sentizoo/sentizoo/zoo/entries/reviewsenfast"
package reviewsenfast

import (
	"embed"

	"github.com/sentizoo/sentizoo/zoo"
)

//go:embed model
var files embed.FS

func init() { zoo.Embed("reviews-en-fast", files) }
