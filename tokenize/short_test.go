package tokenize

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sentizoo/sentizoo/internal/check"
)

func TestWordsOfTheMachineAgreeWithBytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := string(rapid.SliceOfN(rapid.OneOf(rapid.Byte(), rapid.SampledFrom([]byte("/09:@AZ[`az{ ~\x7f"))), 1, 12).Draw(t, "text"))
		letters := len(text) - len(strings.TrimLeft(text, "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"))
		printable := !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
		key, ok := shortKey(text+"trailing", 0, len(text), true)
		if alphanumerics(load(text, 0)) != min(letters, 8) || ok != (printable && len(text) <= 8) || ok && key != load(strings.ToLower(text), 0) {
			t.Fatalf("%q gives %d letters, and the key %x (%v)", text, alphanumerics(load(text, 0)), key, ok)
		}
	})
}

func TestEveryFormOfATokenFindsItsID(t *testing.T) {
	v := check.Must(openVocabulary([]byte(reserved+"good\neightchr\nninechars\ncafé\n"), scanner{words, true}))
	check.Equal(t, "ids", v.Encode("GOOD ｇｏｏｄ EightChr NineChars CAFÉ goo good", "").IDs, []int32{3, 3, 4, 5, 6, 0, 3})
}
