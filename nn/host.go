package nn

import "gonum.org/v1/gonum/blas/gonum"

// These work on vectors on the host.

// AddScaled adds scale·from to to.
func AddScaled(to, from []float32, scale float32) {
	if len(to) >= 16 { // where vector code pays for its call
		gonum.Implementation{}.Saxpy(len(to), scale, from, 1, to, 1)
		return
	}
	for i, v := range from[:len(to)] {
		to[i] += scale * v
	}
}

// Inner is the dot product of two vectors of one length.
func Inner(a, b []float32) float32 { return gonum.Implementation{}.Sdot(len(a), a, 1, b, 1) }
