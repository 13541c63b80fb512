package engine

import (
	"math"
	"math/bits"
	"slices"
)

// XLA compiles a graph for each set of shapes, which takes seconds. So a batch is padded to fit a
// graph that exists whenever that wastes little, and a new graph is made with some room to spare.
const (
	snug       = 1.25 // how much larger than its batch a graph may be
	loose      = 2    // or this much, until the waste would have paid for compiling,
	looseRuns  = 16   // which is after about this many runs
	headroom   = 1.05 // how much larger a new graph is made
	fewTokens  = 512  // up to here, sizes are powers of two
	manyGraphs = 24   // and so are all sizes after this many graphs, which bounds their number

	looseOnGPU    = 64
	headroomOnGPU = 1.12
)

// sizes are those of a program's graphs. The choice among them depends only on the batches that came
// before, and is kept in checkpoints, so a run that is repeated or resumed pads every batch alike.
type sizes struct {
	Graphs [][]extent // for each graph, the size of each fed array
	Loose  int        // runs on a loose graph since the last new one
}

// choose returns the index of a graph for arrays of the needed sizes. It may be a new one.
func (s *sizes) choose(need []extent, gpu bool) int {
	coarse := len(s.Graphs) >= manyGraphs
	find := func(tolerance float64) int {
		return slices.IndexFunc(s.Graphs, func(have []extent) bool { return fits(need, have, tolerance, coarse) })
	}
	if i := find(snug); i >= 0 {
		return i
	}
	room := headroom
	if gpu {
		if i := find(looseOnGPU); i >= 0 {
			return i
		}
		room = headroomOnGPU
	} else if i := find(loose); i >= 0 && s.Loose < looseRuns {
		s.Loose++
		return i
	}
	var made []extent
	for _, n := range need {
		made = append(made, extent{n.roomy(room, coarse), n.Width, n.Tokens})
	}
	s.Graphs, s.Loose = append(s.Graphs, made), 0
	return len(s.Graphs) - 1
}

// An extent is the size of one fed array.
type extent struct {
	Rows, Width int
	Tokens      int // for each row; 0 if padding is cheap
}

// roomy returns the rows that a new graph would get for the array.
func (e extent) roomy(room float64, coarse bool) int {
	tokens := e.Rows * e.Tokens
	switch {
	case e.Tokens == 0:
		return powerOfTwo(e.Rows)
	case coarse || tokens <= fewTokens:
		return max(1, powerOfTwo(max(tokens, 16))/e.Tokens, e.Rows)
	}
	unit := max(1, 32/e.Tokens)
	return max(e.Rows, unit*int(math.Round(room*float64(e.Rows)/float64(unit))))
}

// fits reports whether arrays of the needed sizes should run on a graph of the given ones.
func fits(need, have []extent, tolerance float64, coarse bool) bool {
	for i, n := range need {
		h := have[i]
		if h.Width != n.Width || h.Rows < n.Rows {
			return false
		}
		if n.Tokens > 0 && h.Rows > max(n.roomy(headroom, coarse), int(tolerance*float64(n.Rows))) {
			return false
		}
	}
	return true
}

func powerOfTwo(n int) int { return 1 << bits.Len(uint(max(n, 1)-1)) }
