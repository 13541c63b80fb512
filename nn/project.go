package nn

import (
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/internal/kernel"
	"github.com/sentizoo/sentizoo/internal/parallel"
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
			m.Affine(out[0], rows, shift, parallel.Worth(len(rows)*outputs))
			return len(rows) / inputs
		}
		y := project(rows, nil, m, shift)
		defer kernel.Return(y.products)
		for i := range len(rows) / inputs {
			copy(row(out[0], i, outputs), y.of(i))
		}
		return len(rows) / inputs
	}
	call := registry.Call{Inputs: []*Node{x, weight}, Outputs: [][]int{{x.Shape().Dim(0), outputs}}, Run: run}
	if bias != nil {
		call.Inputs = append(call.Inputs, bias)
	}
	return p.Call(call)[0]
}

// packed returns some rows of a matrix, ready for products.
func packed(matrix registry.Operand, from, rows, columns int) *kernel.Matrix {
	return registry.Derive(matrix, [2]int{from, rows}, func() *kernel.Matrix {
		return kernel.Pack(matrix.Floats()[from*columns:], rows, columns, columns, 1)
	})
}

// A projection is factors times a matrix, plus a bias. Its products are borrowed.
type projection struct {
	products []float32 // of a row of zeros, then of each row
	stride   int
	index    []int32
}

func project(rows []float32, index []int32, m *kernel.Matrix, bias []float32) projection {
	products := kernel.Borrow((1 + len(rows)/m.Rows) * m.Stride)
	clear(products[copy(products, bias):m.Stride])
	m.Affine(products[m.Stride:], rows, products, parallel.Worth(len(rows)*m.Stride))
	return projection{products, m.Stride, index}
}

// of returns a token's row, with the padding of its matrix.
func (p projection) of(token int) []float32 {
	if p.index != nil {
		token = int(p.index[token])
	}
	return row(p.products, 1+token, p.stride)
}
