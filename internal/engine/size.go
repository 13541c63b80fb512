package engine

import (
	"math"
	"math/bits"
)

// XLA compiles a graph for each set of shapes, which takes seconds. So a batch is padded to fit a
// graph that exists whenever that wastes little, and a new graph is made with some room to spare.
const (
	tolerance  = 1.25 // how much larger than its batch a graph may be
	headroom   = 1.05 // how much larger a new one is made
	fewTokens  = 512  // up to here, sizes are powers of two
	manyGraphs = 24   // and so are all sizes after this many graphs, which bounds their number
)

// An extent is the size of one fed array.
type extent struct {
	Rows, Width int
	Tokens      int // for each row; 0 if padding is cheap
}

// roomy returns the rows that a new graph would get for the array.
func (e extent) roomy(coarse bool) int {
	tokens := e.Rows * e.Tokens
	switch {
	case e.Tokens == 0:
		return powerOfTwo(e.Rows)
	case coarse || tokens <= fewTokens:
		return max(1, powerOfTwo(max(tokens, 16))/e.Tokens, e.Rows)
	}
	unit := max(1, 32/e.Tokens)
	return max(e.Rows, unit*int(math.Round(headroom*float64(e.Rows)/float64(unit))))
}

// fits reports whether arrays of the needed sizes should run on a graph of the given ones.
func fits(need, have []extent, coarse bool) bool {
	for i, n := range need {
		h := have[i]
		if h.Width != n.Width || h.Rows < n.Rows {
			return false
		}
		if n.Tokens > 0 && h.Rows > max(n.roomy(coarse), int(tolerance*float64(n.Rows))) {
			return false
		}
	}
	return true
}

func powerOfTwo(n int) int { return 1 << bits.Len(uint(max(n, 1)-1)) }
