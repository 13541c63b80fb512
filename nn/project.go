package nn

import (
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/internal/kernel"
	"github.com/sentizoo/sentizoo/internal/parallel"
	"github.com/sentizoo/sentizoo/registry"
)

// LinearOnHost is Linear of [rows, inputs] as a Direct call.
func LinearOnHost(p registry.Pass, x, weight, bias *Node) *Node {
	inputs, outputs := weight.Shape().Dim(0), weight.Shape().Dim(1)
	return p.Call(registry.Call{
		Inputs: []*Node{x, weight, bias}, Outputs: [][]int{{x.Shape().Dim(0), outputs}},
		Run: func(_ *registry.Batch, in []registry.Operand, out [][]float32) {
			y := project(in[0].Floats(), nil, packed(in[1], 0, inputs, outputs), in[2].Floats())
			defer kernel.Return(y.products)
			for i := range len(in[0].Floats()) / inputs {
				copy(row(out[0], i, outputs), y.of(i))
			}
		},
	})[0]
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
	n := len(rows) / m.Rows
	products := kernel.Borrow((1 + n) * m.Stride)
	clear(products[copy(products, bias):m.Stride])
	parallel.Shares(n, m.Rows*m.Stride, func(from, to int) {
		m.Affine(products[(1+from)*m.Stride:], rows[from*m.Rows:to*m.Rows], products[:m.Stride])
	})
	return projection{products, m.Stride, index}
}

// of returns a token's row, with the padding of its matrix.
func (p projection) of(token int) []float32 {
	if p.index != nil {
		token = int(p.index[token])
	}
	return row(p.products, 1+token, p.stride)
}
