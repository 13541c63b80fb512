package checkpoint

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const problemsShown = 4

// oldNames are the names of layer-norm weights in checkpoints converted from TensorFlow.
var oldNames = strings.NewReplacer("LayerNorm.gamma", "LayerNorm.weight", "LayerNorm.beta", "LayerNorm.bias")

// importer moves tensors from their original names to ours, and notes what does not fit.
type importer struct {
	left, taken tensors
	problems    []string
	scratch     []float32 // lets a weight be transposed in its own memory
}

func newImporter(original tensors, prefix string) *importer {
	im := &importer{left: tensors{}, taken: tensors{}}
	for name, t := range original {
		name = oldNames.Replace(strings.TrimPrefix(name, prefix))
		if _, twice := im.left[name]; twice {
			im.note("tensor %q is there under two names", name)
		}
		im.left[name] = t
	}
	return im
}

func (im *importer) note(format string, args ...any) {
	im.problems = append(im.problems, fmt.Sprintf(format, args...))
}

// move renames a tensor of the given shape, and reports whether there was one.
func (im *importer) move(to, from string, dims ...int) bool {
	t, ok := im.left[from]
	delete(im.left, from)
	switch {
	case !ok:
		im.note("tensor %q is missing", from)
	case !slices.Equal(t.Dims, dims):
		im.note("tensor %q has shape %v where config.json implies %v", from, t.Dims, dims)
	default:
		im.taken[to] = t
		return true
	}
	return false
}

func (im *importer) dense(to, from string, in, out int) {
	if im.move(to+"/weight", from+".weight", out, in) {
		t := im.taken[to+"/weight"]
		im.scratch = append(im.scratch[:0], t.Values...)
		transpose(t.Values, im.scratch, out, in)
		slices.Reverse(t.Dims)
	}
	im.move(to+"/bias", from+".bias", out)
}

// has reports whether a tensor is left whose name has one of the beginnings.
func (im *importer) has(beginnings ...string) bool {
	for name := range im.left {
		if begins(name, beginnings) {
			return true
		}
	}
	return false
}

// drop forgets the tensors whose names have one of the beginnings.
func (im *importer) drop(beginnings ...string) {
	for name := range im.left {
		if begins(name, beginnings) {
			delete(im.left, name)
		}
	}
}

func begins(name string, beginnings []string) bool {
	return slices.ContainsFunc(beginnings, func(b string) bool { return strings.HasPrefix(name, b) })
}

// finish returns the renamed tensors, if all fitted and none is left.
func (im *importer) finish() (tensors, error) {
	for _, name := range slices.Sorted(maps.Keys(im.left)) {
		im.note("tensor %q is unexpected", name)
	}
	if more := len(im.problems) - problemsShown; more > 0 {
		im.problems = im.problems[:problemsShown]
		im.note("and %d more", more)
	}
	if len(im.problems) > 0 {
		return nil, errors.New(strings.Join(im.problems, "; "))
	}
	return im.taken, nil
}

// transpose writes the transpose of a matrix, a band of rows at a time to stay in cache.
func transpose(to, from []float32, rows, columns int) {
	const band = 8
	for top := 0; top < rows; top += band {
		for column := range columns {
			for row := top; row < min(top+band, rows); row++ {
				to[column*rows+row] = from[row*columns+column]
			}
		}
	}
}
