package subword

import (
	"slices"
	"unicode"
)

// addedToken is a string, such as [MASK], that is one token wherever it stands.
type addedToken struct {
	ID         int    `json:"id"`
	Content    string `json:"content"`
	WholeWord  bool   `json:"single_word"`
	StripLeft  bool   `json:"lstrip"` // it swallows the white space before it
	StripRight bool   `json:"rstrip"`
	Normalised bool   `json:"normalized"` // it is looked for in the normalised text

	pattern []rune
}

// addedTokens finds added tokens in a text.
type addedTokens struct {
	byFirst  map[rune][]addedToken // longest first
	mayStart [256]bool             // by a character's low byte
}

func (a *addedTokens) insert(token addedToken, pattern []rune) {
	if len(pattern) == 0 {
		return
	}
	if a.byFirst == nil {
		a.byFirst = map[rune][]addedToken{}
	}
	token.pattern = pattern
	peers := a.byFirst[pattern[0]]
	at, _ := slices.BinarySearchFunc(peers, len(pattern), func(peer addedToken, n int) int { return n - len(peer.pattern) })
	a.byFirst[pattern[0]] = slices.Insert(peers, at, token)
	a.mayStart[byte(pattern[0])] = true
}

// longest returns the longest token that text begins with, or nil.
func (a *addedTokens) longest(text []char) *addedToken {
	tokens := a.byFirst[text[0].r]
	for i := range tokens {
		if hasPrefix(text, tokens[i].pattern) {
			return &tokens[i]
		}
	}
	return nil
}

// cut goes through text in order, and reports the tokens and the stretches between them.
func (a *addedTokens) cut(text []char, found func(Span, ...int32), between func([]char)) {
	done := 0
	for at := 0; at < len(text); at++ {
		if !a.mayStart[byte(text[at].r)] {
			continue
		}
		token := a.longest(text[at:])
		if token == nil {
			continue
		}
		start, end := at, at+len(token.pattern)
		at = end - 1
		if token.WholeWord && (isInWord(text, start-1) || isInWord(text, end)) {
			continue
		}
		span := spanOf(text[start:end])
		for token.StripLeft && start > done && unicode.IsSpace(text[start-1].r) {
			start--
		}
		if start > done {
			between(text[done:start])
		}
		found(span, int32(token.ID))
		if done = end; token.StripRight {
			done += leading(text[end:], unicode.IsSpace)
		}
	}
	if done < len(text) {
		between(text[done:])
	}
}

func isInWord(text []char, at int) bool {
	return 0 <= at && at < len(text) && unicode.In(text[at].r, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc)
}
