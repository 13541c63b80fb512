package subword

import (
	"encoding/binary"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"github.com/sugarme/tokenizer/spm"
)

const (
	trieBlock      = 256 // a node's children all lie in one block of this many units
	maxCluster     = 5   // bytes of the longest cluster that the reference looks up whole
	maxReplacement = 256 // bytes; the usual table's longest has 33
)

var errCharsmap = errors.New("the precompiled character map is damaged")

// charsmap is SentencePiece's table of rewrites: a trie of offsets into a block
// of replacements, each ended by a zero byte.
type charsmap struct {
	trie         *spm.DoubleArray
	replacements string
	keeps        [utf8.RuneSelf]bool // the ASCII characters that have no rewrite
}

// newCharsmap checks the bounds that spm takes on trust.
func newCharsmap(data []byte) (*charsmap, error) {
	if len(data) < 4 {
		return nil, errCharsmap
	}
	if size := int64(binary.LittleEndian.Uint32(data)); size == 0 || size%(4*trieBlock) != 0 || size > int64(len(data)-4) {
		return nil, errCharsmap
	}
	replacements, units := spm.Parse(data)
	for i, unit := range units {
		if isNode := i == 0 || unit.Label() < trieBlock; isNode && uint(i)^unit.Offset() >= uint(len(units)) {
			return nil, errCharsmap
		}
	}
	m := &charsmap{trie: spm.NewDoubleArrayFrom(units), replacements: string(replacements)}
	for r := range m.keeps {
		_, rewritten := m.lookUp([]char{{r: rune(r)}})
		m.keeps[r] = !rewritten
	}
	return m, nil
}

// lookUp returns the replacement for the shortest rule that begins text.
func (m *charsmap) lookUp(text []char) (string, bool) {
	found := m.trie.CommonPrefixSearch(appendUTF8(make([]byte, 0, 2*utf8.UTFMax), text))
	if len(found) == 0 || found[0] > len(m.replacements) {
		return "", false
	}
	rest := m.replacements[found[0]:]
	replacement, _, _ := strings.Cut(rest[:min(len(rest), maxReplacement)], "\x00")
	return replacement, true
}

// rewrite is a step. Like the reference, it looks up a short grapheme cluster
// whole, and failing that each of its characters.
func (m *charsmap) rewrite(to, text []char) []char {
	for run := range runs(text) {
		if len(run) == 1 {
			to = m.rewriteChar(to, run[0])
			continue
		}
		for rest, state := string(appendUTF8(nil, run)), -1; rest != ""; {
			var cluster string
			cluster, rest, _, state = uniseg.FirstGraphemeClusterInString(rest, state)
			n := utf8.RuneCountInString(cluster)
			to, run = m.rewriteCluster(to, run[:n], len(cluster)), run[n:]
		}
	}
	return to
}

func (m *charsmap) rewriteCluster(to, cluster []char, bytes int) []char {
	if len(cluster) > 1 && bytes <= maxCluster {
		if replacement, ok := m.lookUp(cluster); ok {
			return appendFrom(to, replacement, spanOf(cluster))
		}
	}
	for _, c := range cluster {
		to = m.rewriteChar(to, c)
	}
	return to
}

func (m *charsmap) rewriteChar(to []char, c char) []char {
	if c.r >= utf8.RuneSelf || !m.keeps[c.r] {
		if replacement, ok := m.lookUp([]char{c}); ok {
			return appendFrom(to, replacement, c.from)
		}
	}
	return append(to, c)
}
