package subword

import (
	"errors"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	sugarme "github.com/sugarme/tokenizer/model/unigram"
)

const (
	wordMark       = '▁'
	unknownPenalty = 10 // an unknown character scores this much under the worst piece
)

// unigram is SentencePiece's model: the pieces with the highest total score.
type unigram struct {
	ids          map[string]int
	scores       []sugarme.TokenScore
	longest      map[rune]int // bytes of the longest piece that begins with a character
	unknown      int32
	unknownScore float64
}

func newUnigram(s *modelSpec) (model, error) {
	switch {
	case s.ByteFallback:
		return nil, errors.New("byte_fallback is not supported")
	case s.UnknownID == nil || *s.UnknownID < 0 || *s.UnknownID >= len(s.scores):
		return nil, errors.New("unk_id is missing or outside the vocabulary")
	}
	m := &unigram{ids: s.ids, scores: s.scores, longest: map[rune]int{}, unknown: int32(*s.UnknownID)}
	worst := math.Inf(1)
	for _, piece := range s.scores {
		first, _ := utf8.DecodeRuneInString(piece.Token)
		m.longest[first] = max(m.longest[first], len(piece.Token))
		worst = min(worst, piece.Score)
	}
	m.unknownScore = worst - unknownPenalty
	return m, nil
}

// split cuts at white space, and before each word mark that the text has of its own.
func (*unigram) split(text []char, emit func([]char)) {
	for len(text) > 0 {
		n := 1
		if !unicode.IsSpace(text[0].r) {
			n += leading(text[1:], func(r rune) bool { return r != wordMark && !unicode.IsSpace(r) })
			emit(text[:n])
		}
		text = text[n:]
	}
}

// path is the best way found to a position: its score and its last piece.
type path struct {
	score  float64
	id     int32
	length int32 // 0 until a way is found
}

// encode is a Viterbi search. Of equal scores the first found stays, as in the reference.
func (m *unigram) encode(word string) []int32 {
	word = string(wordMark) + strings.TrimPrefix(word, string(wordMark))
	best := make([]path, len(word)+1)
	offer := func(start, end int, id int32, score float64) {
		if score += best[start].score; best[end].length == 0 || score > best[end].score {
			best[end] = path{score, id, int32(end - start)}
		}
	}
	for start, first := range word {
		shortest := start + utf8.RuneLen(first)
		for end := min(len(word), max(shortest, start+m.longest[first])); end >= shortest; end-- {
			if end < len(word) && !utf8.RuneStart(word[end]) {
				continue
			}
			if id, ok := m.ids[word[start:end]]; ok {
				offer(start, end, int32(id), m.scores[id].Score)
			} else if end == shortest {
				offer(start, end, m.unknown, m.unknownScore)
			}
		}
	}
	var ids []int32
	for end := len(word); end > 0; end -= int(best[end].length) {
		ids = append(ids, best[end].id)
	}
	slices.Reverse(ids)
	return slices.CompactFunc(ids, func(a, b int32) bool { return a == m.unknown && b == m.unknown })
}

func (*unigram) readable(piece string) string {
	return strings.ReplaceAll(piece, string(wordMark), " ")
}
