package engine

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sort"
	"unicode"
)

// fingerprint identifies a text whatever its case, spacing and punctuation. It is FNV-1a over the
// text's letters and digits, and saved models depend on it.
func fingerprint(text string) uint64 {
	h := uint64(14695981039346656037)
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.Is(unicode.So, r) {
			h = (h ^ uint64(unicode.ToLower(r))) * 1099511628211
		}
	}
	return h
}

// A textSet holds fingerprints in order, as 8 big-endian bytes each. It is saved as it is.
type textSet []byte

func (s textSet) at(i int) uint64 { return binary.BigEndian.Uint64(s[8*i:]) }

func (s textSet) with(fingerprints []uint64) textSet {
	fingerprints = slices.Clone(fingerprints)
	for i := range len(s) / 8 {
		fingerprints = append(fingerprints, s.at(i))
	}
	slices.Sort(fingerprints)
	var merged textSet
	for _, f := range slices.Compact(fingerprints) {
		merged = binary.BigEndian.AppendUint64(merged, f)
	}
	return merged
}

func (s textSet) has(f uint64) bool {
	_, found := sort.Find(len(s)/8, func(i int) int { return cmp.Compare(f, s.at(i)) })
	return found
}

// Seen reports whether the model was trained or validated on a text.
func (m *Model) Seen(text string) bool { return m.seen.has(fingerprint(text)) }
