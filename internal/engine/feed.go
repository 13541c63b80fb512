package engine

import (
	"slices"

	"github.com/sentizoo/sentizoo/internal/runtime"
	"github.com/sentizoo/sentizoo/registry"
)

// A step is the host's side of one run of a graph.
type step struct {
	batch    *registry.Batch
	other    func(registry.Role) *registry.Batch // the batch of another role, in training
	progress float32
	shares   []float32 // of each loss in the gradient

	views map[string]*registry.Batch
	meals map[string]*meal
}

func newStep(b *registry.Batch) *step {
	return &step{batch: b, views: map[string]*registry.Batch{}, meals: map[string]*meal{}}
}

// A view is a batch that a pass runs on: the step's own, another role's, or an altered copy.
type view struct {
	key  string
	role registry.Role // empty for the step's own
	make func(*step) *registry.Batch
}

var ownView = view{make: func(s *step) *registry.Batch { return s.batch }}

func (s *step) view(v view) *registry.Batch {
	if s.views[v.key] == nil {
		s.views[v.key] = v.make(s)
	}
	return s.views[v.key]
}

// A feed computes some of a graph's inputs on the host.
type feed struct {
	key     string
	view    view
	compute func(*registry.Batch) *meal
}

// A meal is what a feed gave for one batch.
type meal struct {
	arrays []registry.Array

	// These are for a look-up in a table on the host.
	finish func() registry.Array // makes the array from the table as it is by then
	ids    []int32               // if each row is one of a table that no longer changes
	usage  usage                 // if the table is being trained
}

// prepared returns a feed's meal as far as it does not depend on the weights.
func (s *step) prepared(f *feed) *meal {
	if s.meals[f.key] == nil {
		s.meals[f.key] = f.compute(s.view(f.view))
	}
	return s.meals[f.key]
}

func (s *step) meal(f *feed) *meal {
	m := s.prepared(f)
	if m.finish != nil && m.arrays == nil {
		m.arrays = []registry.Array{m.finish()}
	}
	return m
}

// widthOf is the number of values in a row of an array.
func widthOf(a registry.Array) int {
	width := 1
	for _, dim := range a.Dims {
		width *= dim
	}
	return width
}

func rowsOf(a registry.Array) int {
	if ints, ok := a.Values.([]int32); ok {
		return len(ints) / widthOf(a)
	}
	return len(a.Values.([]float32)) / widthOf(a)
}

// upload pads an array to the given rows, and copies it to the device.
func upload(b *runtime.Backend, a registry.Array, rows int) runtime.Buffer {
	dims := append([]int{rows}, a.Dims...)
	if ints, ok := a.Values.([]int32); ok {
		return b.Upload(padded(slices.Clip(ints), rows*widthOf(a), a.Pad), dims...)
	}
	return b.Upload(padded(slices.Clip(a.Values.([]float32)), rows*widthOf(a), a.Pad), dims...)
}

func padded[T int32 | float32](values []T, size, pad int) []T {
	values = slices.Grow(values, size-len(values))
	for len(values) < size {
		values = append(values, T(pad))
	}
	return values
}
