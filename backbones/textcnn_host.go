package backbones

import (
	"math"
	"slices"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/internal/kernel"
	"github.com/sentizoo/sentizoo/internal/parallel"
	"github.com/sentizoo/sentizoo/registry"
)

// onHost is the TextCNN as a Direct call, whose inputs are rows, index, and each width's weight and bias. It takes one
// panel of filters at a time, so that their products stay in the cache, and it keeps no value for each token.
func (c *TextCNN) onHost(p registry.Pass, input registry.Ref, inputs []*Node) *Node {
	dim, features, panel, reach := inputs[0].Shape().Dim(1), len(c.Widths)*c.Filters, kernel.PanelWidth(), slices.Max(c.Widths)
	panels := (c.Filters + panel - 1) / panel // of each width
	run := func(b *registry.Batch, in []registry.Operand, out [][]float32) int {
		rows, lengths := in[0].Floats(), b.Lengths(input)
		index, distinct := apart(in[1].Ints(), lengths, reach), len(rows)/dim
		parallel.For(len(c.Widths)*panels, parallel.Worth((len(rows)+len(index))*features*reach), func(job int) {
			i, first := job/panels, job%panels*panel
			width, weight, bias := c.Widths[i], in[2+2*i], in[3+2*i].Floats()[first:min(first+panel, c.Filters)]
			products, top := kernel.Borrow(width*(1+distinct)*panel), kernel.Borrow(panel) // [tap, row, filter]
			defer kernel.Return(products)
			defer kernel.Return(top)
			for k := range width {
				column, tap := k*c.Filters+first, products[k*(1+distinct)*panel:]
				clear(tap[:panel])
				registry.Derive(weight, column, func() *kernel.Matrix {
					return kernel.Pack(weight.Floats()[column:], dim, len(bias), width*c.Filters, 1)
				}).Affine(tap[panel:], rows, tap, 1)
			}
			start := reach - (width-1)/2
			for text, n := range lengths {
				kernel.Fill(top, float32(math.Inf(-1)))
				kernel.MaxOfSums(top, products, width, index[start:start+n+width-1])
				for j, shift := range bias {
					out[0][text*features+i*c.Filters+first+j] = max(top[j]+shift, 0)
				}
				start += n + reach
			}
		})
		return len(lengths)
	}
	return p.Call(registry.Call{Inputs: inputs, Outputs: [][]int{{p.Texts().Shape().Dim(0), features}}, Run: run})[0]
}

// apart counts the rows of an index from 1, and puts so many zeros before, between and after the texts.
func apart(index []int32, lengths []int, gap int) []int32 {
	spaced := make([]int32, gap, len(index)+(len(lengths)+1)*gap)
	for _, n := range lengths {
		for _, row := range index[:n] {
			spaced = append(spaced, row+1)
		}
		spaced, index = spaced[:len(spaced)+gap], index[n:]
	}
	return spaced
}
