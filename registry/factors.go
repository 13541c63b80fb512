package registry

import (
	"github.com/gomlx/compute/shapes"
	. "github.com/gomlx/gomlx/core/graph"
)

// Factors are states in which token i has Rows[Index[i]]. A nil Index stands for Rows[i].
type Factors struct{ Rows, Index *Node }

// Tokens is the length of the states, with their padding.
func (f Factors) Tokens() int {
	if f.Index == nil {
		return f.Rows.Shape().Dim(0)
	}
	return f.Index.Shape().Dim(0)
}

// expand gives each token what its row has: [rows, dim] → [tokens, dim].
func (f Factors) expand(x *Node) *Node {
	if f.Index == nil {
		return x
	}
	return Take(x, f.Index)
}

// Contract sums, for each row, what its tokens have: [tokens, dim] → [rows, dim].
func (f Factors) Contract(x *Node) *Node {
	if f.Index == nil {
		return x
	}
	return scatterRows(ScatterSum, x, f.Index, f.Rows.Shape().Dim(0), 0)
}

// Take returns rows[index], with zeros where the index is negative.
func Take(rows, index *Node) *Node {
	taken := Gather(rows, InsertAxes(MaxScalar(index, 0), -1))
	return Where(IsNonNegative(index), taken, ZerosLike(taken))
}

type scatter func(to, index, from *Node, sorted, unique bool) *Node

// scatterRows sends each row of x to the row of n that the index names, and those of -1 to a spare one.
func scatterRows(combine scatter, x, index *Node, n int, start float64) *Node {
	to := FillScalar(x.Graph(), shapes.Make(x.DType(), n+1, x.Shape().Dim(1)), start)
	return Slice(combine(to, InsertAxes(OnePlus(index), -1), x, false, false), AxisRangeToEnd(1))
}
