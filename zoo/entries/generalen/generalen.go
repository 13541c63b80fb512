// Package generalen embeds the catalogue's "general-en" in the program that imports it:
//
//	import _ "github.com/sentizoo/sentizoo/zoo/entries/generalen"
package generalen

import (
	"embed"

	"github.com/sentizoo/sentizoo/zoo"
)

//go:embed model
var files embed.FS

func init() { zoo.Embed("general-en", files) }
