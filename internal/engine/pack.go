package engine

import (
	"fmt"
	"slices"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/registry"
)

// On a GPU, each buffer that goes into or out of a graph costs more than the arithmetic on it. So for
// the length of a stage, weights that the optimiser treats alike are packed into one. To updates,
// averages and checkpoints, a pack is a weight like any other.

// A member is the place of a weight in its pack.
type member struct {
	pack     string
	from, to int
	dims     []int
}

// pack replaces the whole weights that a trace trains by packs.
func (s *store) pack(t *trace) {
	packs := map[string][]float32{}
	s.members = map[string]member{}
	for _, l := range t.leaves {
		if l.feed != nil || t.lookups[l.name] != nil {
			continue
		}
		w := s.get(l.name).tensor()
		name := fmt.Sprintf("%s%v/%d", packPrefix, l.rate, min(len(w.Dims), 2))
		s.members[l.name] = member{name, len(packs[name]), len(packs[name]) + len(w.Values), w.Dims}
		packs[name] = append(packs[name], w.Values...)
	}
	s.remove(func(name string) bool { return s.members[name].pack != "" })
	for _, m := range s.members {
		if values := packs[m.pack]; m.from == 0 { // an optimiser tells biases by their rank
			s.set(m.pack, registry.Tensor{Dims: []int{1, len(values)}[2-min(len(m.dims), 2):], Values: values})
		}
	}
}

// packPrefix starts the name of a pack. No layer can have such a name.
const packPrefix = "pack:"

// unpack undoes pack.
func (s *store) unpack() {
	packs := map[string]bool{}
	for name, m := range s.members {
		s.set(name, registry.Tensor{Dims: m.dims, Values: slices.Clone(s.get(m.pack).onHost()[m.from:m.to])})
		packs[m.pack] = true
	}
	s.remove(func(name string) bool { return packs[name] })
	s.members = nil
}

// A place is a member of a pack, or of a pack's moving average.
type place struct {
	pack *weight
	from int
}

// member returns the node of a weight in a pack, and whether this is its first use.
func (t *trace) member(pack *weight, m member) (node *Node, first bool) {
	at := place{pack, m.from}
	if first = t.members[at] == nil; first {
		whole, _ := t.weight(pack)
		t.members[at] = Reshape(Slice(Reshape(whole, -1), AxisRange(m.from, m.to)), m.dims...)
	}
	return t.members[at], first
}

// packGradients joins the gradients of each pack's members, which leaves the trace one leaf for the pack.
func (t *trace) packGradients(gradients []*Node) (packed []*Node) {
	weights, parts := t.model.weights, map[string][]*Node{}
	for i, l := range t.leaves {
		if m, ok := weights.members[l.name]; ok {
			parts[m.pack] = append(parts[m.pack], Reshape(gradients[i], -1))
		}
	}
	var leaves []leaf
	for i, l := range t.leaves {
		switch m, ok := weights.members[l.name]; {
		case !ok:
			leaves, packed = append(leaves, l), append(packed, gradients[i])
		case m.from == 0:
			leaves = append(leaves, leaf{name: m.pack, rate: l.rate})
			packed = append(packed, Reshape(Concatenate(parts[m.pack], 0), weights.get(m.pack).dims...))
		}
	}
	t.leaves = leaves
	return packed
}
