// Package reviewsja embeds the catalogue's "reviews-ja" in the program that imports it:
//
//	import _ "github.com/sentizoo/sentizoo/zoo/entries/reviewsja"
package reviewsja

import (
	"embed"

	"github.com/sentizoo/sentizoo/zoo"
)

//go:embed model
var files embed.FS

func init() { zoo.Embed("reviews-ja", files) }
