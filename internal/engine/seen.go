package engine

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sort"

	"github.com/sentizoo/sentizoo/internal/split"
)

// A textSet holds fingerprints in order, as 8 big-endian bytes each. It is saved as it is.
type textSet []byte

func (s textSet) at(i int) uint64 { return binary.BigEndian.Uint64(s[8*i:]) }

func (s textSet) all() (fingerprints []uint64) {
	for i := range len(s) / 8 {
		fingerprints = append(fingerprints, s.at(i))
	}
	return fingerprints
}

func (s textSet) with(fingerprints []uint64) textSet {
	fingerprints = append(s.all(), fingerprints...)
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

// Seen reports whether the model or its teacher was trained or validated on a text.
func (m *Model) Seen(text string) bool { return m.seen.has(split.Fingerprint(text)) }
