package tokenize

import (
	"encoding/binary"
	"math/bits"
)

// Most tokens are a few ASCII letters. Those of up to 8 bytes fit a word of the machine, in which they are
// checked, lower-cased and compared at once: several times faster than in a map of strings.

const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

// load returns the 8 bytes at i, with zeros beyond the end.
func load(text string, i int) uint64 {
	var bytes [8]byte
	if len(text)-i >= 8 {
		copy(bytes[:], text[i:i+8]) // one instruction, since the length is known
	} else {
		copy(bytes[:], text[i:])
	}
	return binary.LittleEndian.Uint64(bytes[:])
}

// between sets the high bit of each byte that lies in an ASCII range.
func between(word, least, most uint64) uint64 {
	low := word &^ highBits
	return (low + (0x80-least)*eachByte) &^ (low + (0x7f-most)*eachByte) &^ word & highBits
}

// alphanumerics counts the ASCII letters and digits that a word starts with.
func alphanumerics(word uint64) int {
	return bits.TrailingZeros64(^(between(word|0x20*eachByte, 'a', 'z')|between(word, '0', '9'))&highBits) / 8
}

// isASCII reports whether all of a text is.
func isASCII(text string) bool {
	all := uint64(0)
	for i := 0; i < len(text); i += 8 {
		all |= load(text, i)
	}
	return all&highBits == 0
}

// shortKey packs a token of up to 8 printable ASCII characters, as the scanner would give it.
func shortKey(text string, start, end int, lowercase bool) (key uint64, ok bool) {
	used := ^uint64(0) >> uint(64-8*(end-start)) // none, for a longer token
	key = load(text, start) & used
	ok = used != 0 && between(key, ' ', '~') == used&highBits
	if lowercase {
		key |= between(key, 'A', 'Z') >> 2
	}
	return key, ok
}

// shortIDs is an open-addressed table of such tokens. An empty slot gives the unknown id.
type shortIDs []struct {
	key uint64
	id  int32
}

func newShortIDs(tokens int) shortIDs { return make(shortIDs, 1<<bits.Len(uint(tokens))) }

// slot returns where a key is, or would be put. The commonest tokens are put first, so their search is one step.
func (s shortIDs) slot(key uint64) int {
	i := int(key * 0x9e3779b97f4a7c15 >> (uint(bits.LeadingZeros64(uint64(len(s)-1))) & 63))
	for s[i].key != key && s[i].key != 0 {
		i = (i + 1) & (len(s) - 1)
	}
	return i
}
