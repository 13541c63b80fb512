// Package kernel is vector code for what a graph runs badly on a CPU: products with a matrix that stays packed, chains
// of elementwise operations, pooled look-ups and attention without padding. It is assembly for x86-64 with AVX2 or
// AVX-512, so a plain build has it too. Elsewhere Available is false, and callers keep to their graphs.
package kernel

// An instructionSet is the routines of vector.h for one width of vector.
type instructionSet struct {
	columns int // four vectors: the width of a panel
	rows    int // the most that tile takes

	tile      func(c *float32, cStride int, a *float32, aStride, aStep int, panel *float32, depth, rows int, addends *[]float32, column int)
	pool      func(top, products *float32, tapStride int, index *int32, places, taps int)
	execute   func(slots *[]float32, steps *step, count, values int)
	weigh     func(scores *float32, rows int, scale float32, sums *float32)
	addScaled func(to, from *float32, n int, scale float32)
	inner     func(a, b *float32, n int) float32

	// These are nil without VNNI.
	round    func(bytes, values *float32, n int, ranges *float32)
	tileInt8 func(c *float32, cStride int, bytes *float32, fours int, panel *int8, rows int, ranges, scales, sums, bias *float32)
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
