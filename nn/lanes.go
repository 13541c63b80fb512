package nn

import (
	"math/bits"
	"slices"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/registry"
)

// A Grid is a second arrangement of a batch's tokens: several texts, one after the other, in each of
// some lanes. Attention and recurrence need one, and it has little padding whatever the lengths.
type Grid struct {
	tokens *Node // [rows, columns]: the token in each cell, or -1
	cells  *Node // [tokens]: the cell of each token, or -1
}

// Lanes arranges the tokens as [lanes, width], with a width from a short list that fits every text.
func Lanes(layout *registry.Layout, minWidth int) Grid {
	nodes := layout.Feed("lanes", func(lengths []int) []registry.Array {
		width, total := 16, 0
		for _, n := range lengths {
			total += n
		}
		for width < max(slices.Max(lengths), min(minWidth, total)) {
			width += 1 << (bits.Len(uint(width)) - 2) // 16, 24, 32, 48, 64, ...
		}
		var loads []int
		return arrange(lengths, func(n int) (lane, at int) { // the first lane with room
			if lane = slices.IndexFunc(loads, func(load int) bool { return load+n <= width }); lane < 0 {
				lane, loads = len(loads), append(loads, 0)
			}
			loads[lane] += n
			return lane, loads[lane] - n
		}, width, func(lane, at int) int { return lane*width + at })
	})
	return Grid{nodes[0], nodes[1]}
}

// arrange places the texts, longest first, and returns the two arrays of a Grid with the given columns.
func arrange(lengths []int, place func(length int) (lane, at int), columns int, cell func(lane, at int) int) []registry.Array {
	order, starts := make([]int, len(lengths)), make([]int, len(lengths)+1)
	for text, n := range lengths {
		order[text], starts[text+1] = text, starts[text]+n
	}
	slices.SortStableFunc(order, func(a, b int) int { return lengths[b] - lengths[a] })
	cells := make([]int32, starts[len(lengths)])
	for _, text := range order {
		lane, at := place(lengths[text])
		for i := range lengths[text] {
			cells[starts[text]+i] = int32(cell(lane, at+i))
		}
	}
	tokens := slices.Repeat([]int32{-1}, (int(slices.Max(cells))/columns+1)*columns)
	for token, c := range cells {
		tokens[c] = int32(token)
	}
	return []registry.Array{registry.Grid(tokens, -1, columns), registry.PerToken(cells, -1)}
}

// Place lays states out on the grid, with zeros in the empty cells: [tokens, dim] → [rows, columns, dim].
func (g Grid) Place(x *Node) *Node {
	return WithGradient(registry.Take(x, g.tokens), []*Node{x}, func(dy *Node) []*Node { return []*Node{g.collect(dy)} })
}

// Collect undoes Place. Each is the other's gradient, which saves a scatter.
func (g Grid) Collect(x *Node) *Node {
	return WithGradient(g.collect(x), []*Node{x}, func(dy *Node) []*Node { return []*Node{registry.Take(dy, g.tokens)} })
}

func (g Grid) collect(x *Node) *Node {
	return registry.Take(Reshape(x, -1, x.Shape().Dim(-1)), g.cells)
}

// Of lays out a number for each token, such as its text or its position, with -1 in the empty cells.
func (g Grid) Of(numbers *Node) *Node { return MinusOne(registry.Take(OnePlus(numbers), g.tokens)) }
