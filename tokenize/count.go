package tokenize

import (
	"encoding/binary"
	"maps"
	"math"
	"runtime"
	"slices"
	"strings"

	"github.com/sentizoo/sentizoo/internal/parallel"
)

// commonest returns the vocabulary file for some texts.
func commonest(texts []string, s scanner, size, minCount int) []byte {
	shards := make([]tally, runtime.GOMAXPROCS(0))
	parallel.For(len(shards), 0, func(shard int) {
		t := newTally(s)
		for i := shard; i < len(texts); i += len(shards) {
			s.split(texts[i], func(start, end int) { t.add(texts[i], start, end) })
		}
		shards[shard] = t
	})
	counts := map[string]int{}
	for _, shard := range shards {
		shard.addTo(counts)
	}
	maps.DeleteFunc(counts, func(_ string, n int) bool { return n < minCount })
	type counted struct {
		token string
		n     int
	}
	all := make([]counted, 0, len(counts))
	for token, n := range counts {
		all = append(all, counted{token, n})
	}
	slices.SortFunc(all, func(a, b counted) int {
		if a.n != b.n {
			return b.n - a.n
		}
		return strings.Compare(a.token, b.token)
	})
	file := []byte(reserved)
	for _, c := range all[:min(size, len(all))] {
		file = append(append(file, c.token...), '\n')
	}
	return file
}

// A tally counts tokens.
type tally struct {
	scanner
	short shortIDs // whose ids are counts
	used  int      // of its slots
	long  map[string]*int
}

func newTally(s scanner) tally { return tally{s, newShortIDs(1 << 10), 0, map[string]*int{}} }

func (t *tally) add(text string, start, end int) {
	key, ok := shortKey(text, start, end, t.lowercase)
	if !ok {
		var buffer [32]byte
		if token := t.form(buffer[:0], text[start:end]); t.long[string(token)] == nil {
			t.long[string(token)] = new(1)
		} else {
			*t.long[string(token)]++
		}
		return
	}
	slot := &t.short[t.short.slot(key)]
	if slot.id = min(slot.id+1, math.MaxInt32-1); slot.key != 0 {
		return
	}
	if slot.key, t.used = key, t.used+1; 2*t.used > len(t.short) {
		old := t.short
		t.short = newShortIDs(len(old))
		for _, slot := range old {
			t.short[t.short.slot(slot.key)] = slot
		}
	}
}

func (t *tally) addTo(counts map[string]int) {
	for token, n := range t.long {
		counts[token] += *n
	}
	for _, slot := range t.short {
		if slot.key != 0 {
			counts[strings.TrimRight(string(binary.LittleEndian.AppendUint64(nil, slot.key)), "\x00")] += int(slot.id)
		}
	}
}
