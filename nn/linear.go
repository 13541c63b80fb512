package nn

import (
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/internal/kernel"
	"github.com/sentizoo/sentizoo/registry"
)

// LinearOnHost is Linear of [rows, inputs] as a Direct call. If round is set, it multiplies in int8 where it can.
func LinearOnHost(p registry.Pass, x, weight, bias *Node, round bool) *Node {
	inputs, outputs := weight.Shape().Dim(0), weight.Shape().Dim(1)
	run := func(_ *registry.Batch, in []registry.Operand, out [][]float32) int {
		var m *kernel.Matrix
		if round {
			m = registry.Derive(in[1], "int8", func() *kernel.Matrix { return kernel.PackInt8(in[1].Floats(), inputs, outputs) })
		}
		if m == nil {
			m = packed(in[1], 0, inputs, outputs)
		}
		rows, shift := in[0].Floats(), []float32(nil)
		if len(in) > 2 {
			shift = in[2].Floats()
		}
		if len(shift) == m.Stride {
			m.Affine(out[0], rows, shift, coresFor(m, rows))
			return len(rows) / inputs
		}
		y := project(rows, m, shift)
		defer kernel.Return(y.products)
		for i := range len(rows) / inputs {
			copy(row(out[0], i, outputs), y.rows[1+i])
		}
		return len(rows) / inputs
	}
	call := registry.Call{Inputs: []*Node{x, weight}, Outputs: [][]int{{x.Shape().Dim(0), outputs}}, Run: run}
	if bias != nil {
		call.Inputs = append(call.Inputs, bias)
	}
	return p.Call(call)[0]
}
