// Package kernel is vector code for the loops that a graph runs badly on a CPU: small products with a packed
// matrix, chains of elementwise operations, and pooled look-ups. It is assembly for x86-64 with AVX2 or
// AVX-512, so a plain build has it too. Elsewhere Available is false, and callers keep to their graphs.
package kernel

// An instructionSet is the three routines of vector.h for one width of vector.
type instructionSet struct {
	columns int // four vectors: the width of a panel
	rows    int // the most that tile takes

	tile    func(c *float32, cStride int, a *float32, aStride int, panel *float32, depth, rows int, addends *[]float32, column int)
	pool    func(top, products *float32, tapStride int, index *int32, places, taps int)
	execute func(slots *[]float32, steps *step, count, values int)
}

// best is the widest of the sets that this processor has.
var best instructionSet

// Available reports whether the rest of the package can be used. Tests turn it off to reach the graphs.
var Available = len(supported) > 0

func init() {
	if Available {
		best = supported[0]
	}
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }
