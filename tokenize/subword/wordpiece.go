package subword

import (
	"cmp"
	"fmt"
	"unicode"

	sugarme "github.com/sugarme/tokenizer/model"
	"github.com/sugarme/tokenizer/model/wordpiece"
)

// maxWordLimit bounds a file's max_input_chars_per_word: the search is cubic in it.
const maxWordLimit = 512

// wordPiece is BERT's model: the longest known piece first, from left to right.
type wordPiece struct{ pieces wordpiece.WordPiece }

func newWordPiece(s *modelSpec) (model, error) {
	unknown, limit := cmp.Or(s.Unknown, "[UNK]"), cmp.Or(s.WordLimit, 100)
	if _, ok := s.ids[unknown]; !ok {
		return nil, fmt.Errorf("the vocabulary lacks the unknown token %q", unknown)
	}
	if limit < 0 || limit > maxWordLimit {
		return nil, fmt.Errorf("max_input_chars_per_word is %d, not from 1 to %d", limit, maxWordLimit)
	}
	vocabulary := sugarme.Vocab(s.ids)
	builder := wordpiece.NewWordPieceBuilder().Vocab(&vocabulary).UnkToken(unknown).MaxInputCharsPerWord(limit)
	return wordPiece{builder.ContinuingSubwordPrefix(cmp.Or(s.Prefix, "##")).Build()}, nil
}

// split cuts at white space, and makes a word of each punctuation mark.
func (wordPiece) split(text []char, emit func([]char)) {
	for len(text) > 0 {
		n := max(1, leading(text, func(r rune) bool { return !unicode.IsSpace(r) && !isPunctuation(r) }))
		if !unicode.IsSpace(text[0].r) {
			emit(text[:n])
		}
		text = text[n:]
	}
}

func (m wordPiece) encode(word string) []int32 {
	tokens, _ := m.pieces.Tokenize(word) // fails only without the unknown token
	ids := make([]int32, len(tokens))
	for i, token := range tokens {
		ids[i] = int32(token.Id)
	}
	return ids
}

func (wordPiece) readable(piece string) string { return piece }
