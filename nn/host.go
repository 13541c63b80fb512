package nn

import (
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/sentizoo/sentizoo/internal/kernel"
)

// These work on vectors on the host.

// long is the length from which vector code pays for its call. The order in which gonum sums depends on a
// slice's alignment, which differs from run to run only for a shorter one.
const long = 16

// AddScaled adds scale·from to to.
func AddScaled(to, from []float32, scale float32) {
	switch {
	case len(to) < long:
		for i, v := range from[:len(to)] {
			to[i] += scale * v
		}
	case kernel.Available:
		kernel.AddScaled(to, from, scale)
	default:
		gonum.Implementation{}.Saxpy(len(to), scale, from, 1, to, 1)
	}
}

// Inner is the dot product of two vectors of one length.
func Inner(a, b []float32) (sum float32) {
	switch {
	case len(a) < long:
		for i, v := range b[:len(a)] {
			sum += a[i] * v
		}
		return sum
	case kernel.Available:
		return kernel.Inner(a, b)
	}
	return gonum.Implementation{}.Sdot(len(a), a, 1, b, 1)
}
