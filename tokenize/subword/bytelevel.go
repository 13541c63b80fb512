package subword

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sugarme/tokenizer/model/bpe"
	"github.com/sugarme/tokenizer/pretokenizer"
)

// byteLevel is RoBERTa's model: byte-pair encoding over the bytes of each word.
type byteLevel struct {
	byteIDs     [256]int // -1 for a byte that the vocabulary lacks
	merges      bpe.Merges
	prefixSpace bool
}

func newByteLevel(s *modelSpec, prefixSpace bool) (model, error) {
	if s.Prefix != "" || s.Suffix != "" || s.IgnoreMerges {
		return nil, errors.New("BPE with affixes or ignore_merges is not supported")
	}
	lines := make([]string, len(s.Merges))
	for i, merge := range s.Merges {
		lines[i] = string(merge)
	}
	merges, err := bpe.CreateMerges(s.ids, lines)
	if err != nil {
		return nil, fmt.Errorf("merges: %w", err)
	}
	m := &byteLevel{merges: *merges, prefixSpace: prefixSpace}
	for b := range m.byteIDs {
		id, ok := s.ids[pretokenizer.BytesChar[byte(b)]]
		if !ok {
			id = -1
		}
		m.byteIDs[b] = id
	}
	return m, nil
}

func (m *byteLevel) split(text []char, emit func([]char)) {
	if m.prefixSpace && text[0].r != ' ' {
		text = slices.Concat([]char{{' ', text[0].from}}, text)
	}
	for len(text) > 0 {
		n := wordLength(text)
		emit(text[:n])
		text = text[n:]
	}
}

var contractions = [][]rune{{'s'}, {'t'}, {'r', 'e'}, {'v', 'e'}, {'m'}, {'l', 'l'}, {'d'}}

// wordLength matches GPT-2's pattern, whose look-ahead package regexp lacks:
//
//	's|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+
func wordLength(text []char) int {
	if text[0].r == '\'' {
		for _, ending := range contractions {
			if hasPrefix(text[1:], ending) {
				return 1 + len(ending)
			}
		}
	}
	start := 0
	if text[0].r == ' ' && len(text) > 1 {
		start = 1
	}
	kind := classOf(text[start].r)
	n := start + leading(text[start:], func(r rune) bool { return classOf(r) == kind })
	if kind == space && 1 < n && n < len(text) {
		return n - 1 // the last goes with what follows
	}
	return n
}

type class int

const (
	letter class = iota
	number
	space
	other
)

func classOf(r rune) class {
	switch {
	case isCommonHan(r) || unicode.IsLetter(r):
		return letter
	case unicode.IsSpace(r):
		return space
	case unicode.IsNumber(r):
		return number
	}
	return other
}

func (m *byteLevel) encode(word string) []int32 {
	symbols := make([]symbol, 0, len(word))
	for _, b := range []byte(word) {
		if id := m.byteIDs[b]; id >= 0 {
			symbols = append(symbols, symbol{id: id, previous: len(symbols) - 1, next: len(symbols) + 1})
		}
	}
	return mergeAll(symbols, m.merges)
}

func (*byteLevel) readable(piece string) string {
	var raw []byte
	for _, r := range piece {
		b, ok := pretokenizer.CharBytes[string(r)]
		if !ok {
			return piece
		}
		raw = append(raw, b)
	}
	var text strings.Builder
	for len(raw) > 0 {
		r, size := utf8.DecodeRune(raw)
		if r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&text, "<0x%02X>", raw[0])
		} else {
			text.WriteRune(r)
		}
		raw = raw[size:]
	}
	return text.String()
}
