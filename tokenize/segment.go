package tokenize

import (
	"fmt"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/sentizoo/sentizoo/registry"
)

// A Segmenter cuts a run of characters without spaces into words, and drops nothing. It is safe for
// concurrent use.
type Segmenter func(run string) []string

var segmenters sync.Map // of func() (Segmenter, error), by language

// Supply is called by the packages tokenize/chinese and tokenize/japanese. Their dictionaries are large,
// so only programs that import them link them, and load is called when one is first needed.
func Supply(language string, load func() (Segmenter, error)) {
	segmenters.Store(language, sync.OnceValues(load))
}

func init() {
	for language, doc := range map[string]string{
		"chinese":  "Chinese words, as jieba finds them. A program must import tokenize/chinese.",
		"japanese": "Japanese words, by the IPA dictionary. A program must import tokenize/japanese.",
	} {
		registry.Register(registry.Tokenizers, language, doc, func() registry.Tokenizer {
			return &Words{Vocabulary: 50000, MinCount: 1, Lowercase: true, language: language}
		})
	}
}

// segmenting returns a splitter that is words, but for runs of Han and kana.
func segmenting(language string) (splitter, error) {
	load, linked := segmenters.Load(language)
	if !linked {
		return nil, fmt.Errorf(`the dictionary is not linked into this program; add: import _ "github.com/sentizoo/sentizoo/tokenize/%s"`, language)
	}
	segment, err := load.(func() (Segmenter, error))()
	return func(text string, emit func(start, end int)) {
		from, to := 0, 0 // the run so far
		flush := func() {
			if from < to {
				for _, word := range segment(text[from:to]) {
					emit(from, from+len(word))
					from += len(word)
				}
			}
		}
		words(text, func(start, end int) {
			r, _ := utf8.DecodeRuneInString(text[start:])
			if !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) && r != 'ー' && r != 'ｰ' {
				flush()
				emit(start, end)
				return
			}
			if start != to || to-from > longestRun {
				flush()
				from = start
			}
			to = end
		})
		flush()
	}, err
}

// longestRun, in bytes, bounds a segmenter's work on text without punctuation.
const longestRun = 3000
