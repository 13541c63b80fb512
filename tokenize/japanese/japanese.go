// Package japanese links the dictionary of the "japanese" tokenizer into the program that imports it:
//
//	import _ "github.com/sentizoo/sentizoo/tokenize/japanese"
package japanese

import (
	"github.com/ikawaha/kagome-dict/ipa"
	"github.com/ikawaha/kagome/v2/tokenizer"

	"github.com/sentizoo/sentizoo/tokenize"
)

func init() {
	tokenize.Supply("japanese", func() (tokenize.Segmenter, error) {
		kagome, err := tokenizer.New(ipa.DictShrink(), tokenizer.OmitBosEos())
		return kagome.Wakati, err
	})
}
