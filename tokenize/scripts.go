package tokenize

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// writingSystems are told apart. Chinese and Japanese share characters, but only Japanese has kana.
var writingSystems = [...][]*unicode.RangeTable{
	{unicode.Latin}, {unicode.Han}, {unicode.Hiragana, unicode.Katakana}, {unicode.Hangul}, {unicode.Cyrillic},
	{unicode.Greek}, {unicode.Arabic}, {unicode.Hebrew}, {unicode.Devanagari}, {unicode.Thai},
	{unicode.Letter}, // all others
}

// scripts says which writing systems a vocabulary can read.
type scripts [len(writingSystems)]bool

// systemOf returns the writing system of a letter, or -1.
func systemOf(r rune) int {
	if r < utf8.RuneSelf {
		if lower := r | 0x20; 'a' <= lower && lower <= 'z' {
			return 0
		}
		return -1
	}
	for i, system := range writingSystems {
		if unicode.In(r, system...) {
			return i
		}
	}
	return -1
}

// scriptsOf finds the writing systems that have many of a vocabulary's tokens, or a real share of its core.
// An English vocabulary may hold some hundred stray characters of others, and a Chinese one as many brand names.
func scriptsOf(tokens []string, core, many int) (s scripts) {
	core = min(core, len(tokens))
	var all, inCore [len(s)]int
	for i, token := range tokens {
		for _, r := range token {
			if system := systemOf(r); system >= 0 {
				if all[system]++; i < core {
					inCore[system]++
				}
				break
			}
		}
	}
	for i := range s {
		s[i] = all[i] >= many || 100*inCore[i] >= 3*core
	}
	return s
}

// cover reports whether most of a text is in writing systems that can be read. It goes by bytes, so
// that a Han character counts for three Latin letters.
func (s scripts) cover(text string) bool {
	if s[0] && isASCII(text) {
		return true
	}
	balance := 0
	for _, r := range text {
		if system := systemOf(r); system >= 0 && s[system] {
			balance += utf8.RuneLen(r)
		} else if system >= 0 {
			balance -= utf8.RuneLen(r)
		}
	}
	return balance >= 0
}

// meaningful reports whether text has more than punctuation: a letter, a digit or a pictograph.
func meaningful(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Number, unicode.So) })
}
