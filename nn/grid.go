package nn

import (
	"fmt"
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
func Lanes(p registry.Pass, layout *registry.Layout) Grid {
	minWidth := 32
	if p.Learning() {
		minWidth = 128 // wide enough for most sentences, so that every batch of them has one shape
	}
	nodes := layout.Feed("lanes", func(lengths []int) []registry.Array {
		width := 16
		for width < max(slices.Max(lengths), min(minWidth, sum(lengths))) {
			width += 1 << (bits.Len(uint(width)) - 2) // 16, 24, 32, 48, 64, ...
		}
		var loads []int
		return arrange(lengths, width, func(n int) (cell, stride int) { // in the first lane with room
			lane := slices.IndexFunc(loads, func(load int) bool { return load+n <= width })
			if lane < 0 {
				lane, loads = len(loads), append(loads, 0)
			}
			loads[lane] += n
			return lane*width + loads[lane] - n, 1
		})
	})
	return Grid{nodes[0], nodes[1]}
}

// timeline arranges the tokens as [steps, lanes], with the lanes about equally full. There are as many
// lanes as the longest text allows without padding, up to the number that saturates a product.
func timeline(layout *registry.Layout, backwards bool) Grid {
	nodes := layout.Feed(fmt.Sprint("timeline ", backwards), func(lengths []int) []registry.Array {
		lanes := 1
		for lanes < 64 && 3*lanes*slices.Max(lengths) < 2*sum(lengths) {
			lanes *= 2
		}
		loads := make([]int, lanes)
		return arrange(lengths, lanes, func(n int) (cell, stride int) { // in the emptiest lane
			lane := slices.Index(loads, slices.Min(loads))
			if loads[lane] += n; backwards {
				return (loads[lane]-1)*lanes + lane, -lanes
			}
			return (loads[lane]-n)*lanes + lane, lanes
		})
	})
	return Grid{nodes[0], nodes[1]}
}

func sum(lengths []int) (total int) {
	for _, n := range lengths {
		total += n
	}
	return total
}

// arrange places the texts, longest first, and returns the two arrays of a Grid with the given columns.
func arrange(lengths []int, columns int, place func(length int) (cell, stride int)) []registry.Array {
	order, starts := make([]int, len(lengths)), make([]int, len(lengths)+1)
	for text, n := range lengths {
		order[text], starts[text+1] = text, starts[text]+n
	}
	slices.SortStableFunc(order, func(a, b int) int { return lengths[b] - lengths[a] })
	cells := make([]int32, starts[len(lengths)])
	for _, text := range order {
		cell, stride := place(lengths[text])
		for i := range lengths[text] {
			cells[starts[text]+i] = int32(cell + i*stride)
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

// Heads places states on lanes, split into heads: [tokens, dim] → [lanes, heads, width, dim/heads].
func (g Grid) Heads(x *Node, heads int) *Node { return Transpose(g.split(x, heads), 1, 2) }

// Merge undoes Heads.
func (g Grid) Merge(x *Node) *Node { return g.join(Transpose(x, 1, 2)) }

// split is Heads as [lanes, width, heads, dim/heads], and join undoes it.
func (g Grid) split(x *Node, heads int) *Node {
	return Reshape(g.Place(x), g.tokens.Shape().Dim(0), g.tokens.Shape().Dim(1), heads, -1)
}

func (g Grid) join(x *Node) *Node {
	return g.Collect(Reshape(x, g.tokens.Shape().Dim(0), g.tokens.Shape().Dim(1), -1))
}

// Apart is true for two cells of a lane that do not hold the same text: [lanes, 1, width, width].
func (g Grid) Apart(layout *registry.Layout) *Node {
	text := InsertAxes(g.Of(layout.Text()), 1)
	return NotEqual(InsertAxes(text, 3), InsertAxes(text, 2))
}
