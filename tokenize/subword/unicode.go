package subword

import (
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/rangetable"
)

// The reference takes its character classes from libraries of different ages,
// and to each of them a later character is in no class.
var (
	knownToBERT       = assignedIn("8.0.0")
	knownToNormaliser = assignedIn("9.0.0")
)

func assignedIn(version string) func(rune) bool {
	table := sync.OnceValue(func() *unicode.RangeTable { return rangetable.Assigned(version) })
	return func(r rune) bool { return unicode.Is(table(), r) }
}

// isStable is a quick test for common characters that are neither marks nor
// changed by any normal form.
func isStable(r rune) bool { return r < utf8.RuneSelf || isCommonHan(r) }

func isCommonHan(r rune) bool { return 0x4E00 <= r && r <= 0x9FD5 }

// isSimple is a quick test for common characters of which no two combine.
func isSimple(r rune) bool {
	return isStable(r) && r != '\r' || 0x3041 <= r && r <= 0x3096 || 0x30A1 <= r && r <= 0x30FC || // kana
		0xFF01 <= r && r <= 0xFF5E || r == '、' || r == '。'
}

func isMark(r rune) bool { return !isStable(r) && unicode.IsMark(r) && knownToNormaliser(r) }

func isNonspacingMark(r rune) bool {
	return !isStable(r) && unicode.Is(unicode.Mn, r) && knownToBERT(r)
}

// isJunk reports whether BERT's cleaning removes r.
func isJunk(r rune) bool {
	if isStable(r) {
		return unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r'
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co) && knownToBERT(r)
}

// isPunctuation counts ASCII's symbols too, as BERT does.
func isPunctuation(r rune) bool {
	if isStable(r) {
		return r < utf8.RuneSelf && (unicode.IsPunct(r) || unicode.IsSymbol(r))
	}
	return unicode.IsPunct(r) && knownToBERT(r)
}

// isChinese reports whether BERT makes a word of r alone.
func isChinese(r rune) bool { return r >= 0x3400 && unicode.Is(chinese, r) }

var chinese = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x3400, Hi: 0x4DBF, Stride: 1},
		{Lo: 0x4E00, Hi: 0x9FFF, Stride: 1},
		{Lo: 0xF900, Hi: 0xFAFF, Stride: 1},
	},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2A6DF, Stride: 1},
		{Lo: 0x2A700, Hi: 0x2B81F, Stride: 1},
		{Lo: 0x2B920, Hi: 0x2CEAF, Stride: 1}, // the block starts at 2B820, but not for the reference
		{Lo: 0x2F800, Hi: 0x2FA1F, Stride: 1},
	},
}
