// Package reviewsen embeds the catalogue's "reviews-en" in the program that imports it:
//
//	import _ "github.com/sentizoo/sentizoo/zoo/entries/reviewsen"
package reviewsen

import (
	"embed"
	"io/fs"

	"github.com/sentizoo/sentizoo/zoo"
)

//go:embed model
var files embed.FS

func init() {
	model, err := fs.Sub(files, "model")
	if err != nil {
		panic(err) // the name is well formed
	}
	zoo.Embed("reviews-en", model)
}
