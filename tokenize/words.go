// Package tokenize holds the built-in tokenizers.
package tokenize

import (
	"context"

	"github.com/sentizoo/sentizoo/registry"
)

// Words splits a text into words and punctuation marks. In scripts that are written without spaces,
// each character is a word.
type Words struct {
	Vocabulary int  `doc:"Keeps this many of the commonest tokens." min:"1"`
	MinCount   int  `doc:"Drops tokens that the training texts hold fewer times." min:"1"`
	Lowercase  bool `doc:"Ignores case."`

	split    splitter
	language string // of the dictionary that makes the splitter, if there is none
}

func init() {
	registry.Register(registry.Tokenizers, "words", "Words and punctuation, in any script.",
		func() registry.Tokenizer {
			return &Words{Vocabulary: 30000, MinCount: 1, Lowercase: true, split: words}
		})
	registry.Register(registry.Tokenizers, "characters", "Single characters, in any script.",
		func() registry.Tokenizer {
			return &Words{Vocabulary: 10000, MinCount: 1, Lowercase: true, split: characters}
		})
}

// Build counts the tokens of the corpus.
func (w *Words) Build(_ context.Context, c registry.Corpus) (map[string][]byte, error) {
	s, err := w.scanner()
	if err != nil {
		return nil, err
	}
	return map[string][]byte{vocabularyFile: commonest(c.Texts, s, w.Vocabulary, w.MinCount)}, nil
}

// Open reads the vocabulary.
func (w *Words) Open(files map[string][]byte) (registry.Encoder, error) {
	s, err := w.scanner()
	if err != nil {
		return nil, err
	}
	return openVocabulary(files[vocabularyFile], s)
}

func (w *Words) scanner() (s scanner, err error) {
	if s = (scanner{w.split, w.Lowercase}); w.language != "" {
		s.split, err = segmenting(w.language)
	}
	return s, err
}

// Fields returns the lower-case tokens that the words tokenizer finds in a text.
func Fields(text string) (tokens []string) {
	scanner{words, true}.scan(text, func(token []byte) { tokens = append(tokens, string(token)) })
	return tokens
}
