package subword

import (
	"iter"
	"unicode/utf8"
)

// char is a character, and the part of the original text that it came from.
type char struct {
	r    rune
	from Span
}

func appendChars(to []char, text string) []char {
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		to = append(to, char{r, Span{int32(at), int32(at + size)}})
		at += size
	}
	return to
}

// appendFrom appends text as the replacement of a part of the original.
func appendFrom(to []char, text string, from Span) []char {
	for _, r := range text {
		to = append(to, char{r, from})
	}
	return to
}

func appendUTF8(to []byte, text []char) []byte {
	for _, c := range text {
		to = utf8.AppendRune(to, c.r)
	}
	return to
}

// spanOf returns where a text that is not empty came from.
func spanOf(text []char) Span {
	return Span{text[0].from.Start, text[len(text)-1].from.End}
}

func hasPrefix(text []char, prefix []rune) bool {
	for i, r := range prefix {
		if i == len(text) || text[i].r != r {
			return false
		}
	}
	return true
}

// leading counts the characters at the start of text that pass a test.
func leading(text []char, test func(rune) bool) int {
	n := 0
	for n < len(text) && test(text[n].r) {
		n++
	}
	return n
}

// runs cuts text between every two simple characters, so that the costly rules
// of Unicode are needed only for what is left in runs.
func runs(text []char) iter.Seq[[]char] {
	return func(yield func([]char) bool) {
		start := 0
		for end := 1; end <= len(text); end++ {
			if end == len(text) || isSimple(text[end-1].r) && isSimple(text[end].r) {
				if !yield(text[start:end]) {
					return
				}
				start = end
			}
		}
	}
}
