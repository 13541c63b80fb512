package tokenize

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A splitter calls emit with the bounds of each token. Saved models depend on these rules.
type splitter func(text string, emit func(start, end int))

type class uint8

const (
	space  class = iota
	letter       // joins its neighbours
	alone        // a token by itself: punctuation, a symbol, or a letter of a script without spaces
	attach       // belongs to what comes before: an accent, or something invisible
)

var unspaced = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar}

var asciiClasses = func() (classes [utf8.RuneSelf]class) {
	for r := range classes {
		classes[r] = classOf(rune(r))
	}
	return classes
}()

func classOf(r rune) class {
	switch {
	case unicode.IsSpace(r), unicode.IsControl(r), r == '\u200b':
		return space
	case unicode.IsMark(r), unicode.Is(unicode.Cf, r), r == 'ﾞ', r == 'ﾟ':
		return attach
	case unicode.In(r, unspaced...), r == 'ー', r == 'ｰ':
		return alone
	case unicode.IsLetter(r), unicode.IsNumber(r):
		return letter
	}
	return alone
}

// classAt returns the class and the size of the character at i. The end of the text is a space.
func classAt(text string, i int) (class, int) {
	if i == len(text) {
		return space, 0
	}
	if b := text[i]; b < utf8.RuneSelf {
		return asciiClasses[b], 1
	}
	r, size := utf8.DecodeRuneInString(text[i:])
	return classOf(r), size
}

// extend returns where a token that has reached i ends. Letters continue it if joining is set.
func extend(text string, i int, joining bool) int {
	for {
		if joining {
			i += alphanumerics(load(text, i))
		}
		c, size := classAt(text, i)
		if c != attach && (c != letter || !joining) {
			return i
		}
		i += size
	}
}

func characters(text string, emit func(start, end int)) {
	for i := 0; i < len(text); {
		c, size := classAt(text, i)
		end := extend(text, i+size, false)
		if c != attach && (c != space || i == 0 || text[i-1] != ' ') {
			emit(i, end)
		}
		i = end
	}
}

// words follows the Penn Treebank for English clitics, so that "don't" and "do n't" read alike.
// It skips HTML line breaks, which scraped reviews are full of.
func words(text string, emit func(start, end int)) {
	for i := 0; i < len(text); {
		if word := load(text, i); i+8 < len(text) { // the usual case: a short word or a mark, then a space
			if n := max(alphanumerics(word), 1); text[i+n] == ' ' && between(word, '!', '~')&0x80 != 0 {
				emit(i, i+n)
				i += n + 1
				continue
			}
		}
		c, size := classAt(text, i)
		end := i + size
		switch c {
		case letter:
			end = extend(text, end, true)
			if n := clitic(text, end); n > 0 && text[end-1]|0x20 == 'n' && text[end+n-1]|0x20 == 't' {
				if end-1 > i {
					emit(i, end-1)
				}
				i, end = end-1, end+n
			}
			emit(i, end)
		case alone:
			if n := lineBreak(text[i:]); n > 0 {
				end = i + n
				break
			}
			end = max(extend(text, end, false), i+clitic(text, i))
			emit(i, end)
		case space, attach:
		}
		i = end
	}
}

// clitic returns the length of the 's, 't, 'll or the like at i, or 0.
func clitic(text string, i int) int {
	start := i + 1
	if strings.HasPrefix(text[i:], "’") {
		start = i + len("’")
	} else if !strings.HasPrefix(text[i:], "'") {
		return 0
	}
	end := extend(text, start, true)
	for _, suffix := range [...]string{"s", "t", "m", "d", "re", "ve", "ll"} {
		if strings.EqualFold(text[start:end], suffix) {
			return end - i
		}
	}
	return 0
}

// lineBreak returns the length of the <br> that the text starts with, or 0.
func lineBreak(text string) int {
	for _, tag := range [...]string{"<br>", "<br/>", "<br />"} {
		if len(text) >= len(tag) && text[0] == '<' && strings.EqualFold(text[:len(tag)], tag) {
			return len(tag)
		}
	}
	return 0
}

// A scanner splits a text, and brings each token into the form that the vocabulary holds.
type scanner struct {
	split     splitter
	lowercase bool
}

// scan calls emit for each token, which is valid only during the call.
func (s scanner) scan(text string, emit func(token []byte)) {
	token := make([]byte, 0, 64)
	s.split(text, func(start, end int) {
		token = s.form(token[:0], text[start:end])
		emit(token)
	})
}

// form puts a token into an empty buffer, as the vocabulary holds it.
func (s scanner) form(buffer []byte, token string) []byte {
	buffer = append(buffer, token...)
	for i, b := range buffer {
		if b >= utf8.RuneSelf || b < ' ' {
			return append(buffer[:0], s.normalize(token)...)
		}
		if s.lowercase && 'A' <= b && b <= 'Z' {
			buffer[i] = b | 0x20
		}
	}
	return buffer
}

// normalize folds full-width forms and the like, straightens quotes and drops what is invisible.
func (s scanner) normalize(token string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case classOf(r) == space:
			return ' '
		case unicode.In(r, unicode.Cf, unicode.Variation_Selector):
			return -1
		case r == '’', r == '‘':
			return '\''
		case r == '“', r == '”':
			return '"'
		case s.lowercase:
			return unicode.ToLower(r)
		}
		return r
	}, norm.NFKC.String(token))
}
