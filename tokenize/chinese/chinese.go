// Package chinese links the dictionary of the "chinese" tokenizer into the program that imports it:
//
//	import _ "github.com/sentizoo/sentizoo/tokenize/chinese"
package chinese

import (
	"github.com/go-ego/gse"

	"github.com/sentizoo/sentizoo/tokenize"
)

func init() {
	tokenize.Supply("chinese", func() (tokenize.Segmenter, error) {
		jieba := &gse.Segmenter{SkipLog: true}
		return func(run string) []string { return jieba.Cut(run, true) }, jieba.LoadDictEmbed("zh_s")
	})
}
