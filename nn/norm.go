package nn

import (
	"fmt"
	"math"
	"slices"

	fused "github.com/gomlx/gomlx/ml/nn"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/internal/kernel"
	"github.com/sentizoo/sentizoo/internal/parallel"
	"github.com/sentizoo/sentizoo/registry"
)

// LayerNorm brings the last axis to mean 0 and variance 1, then applies the gain and bias kept under name.
func LayerNorm(p registry.Pass, name string, x *Node, epsilon float64) *Node {
	dim := x.Shape().Dim(-1)
	gain, bias := p.Weight(name+"/gain", registry.Fill(1), dim), p.Weight(name+"/bias", registry.Fill(0), dim)
	if x.Rank() == 2 && p.Direct(x) {
		return normOnHost(p, x, gain, bias, epsilon)
	}
	return fused.LayerNorm(x, []int{x.Rank() - 1}, epsilon, gain, bias, nil)
}

// normOnHost is LayerNorm as a Direct call.
func normOnHost(p registry.Pass, x, gain, bias *Node, epsilon float64) *Node {
	dim := x.Shape().Dim(1)
	ones := slices.Repeat([]float32{1}, dim)
	affine := kernel.Translate(p.Graph().Backend(), 0, 3, []int{dim}, func(x []*Node) []*Node { return []*Node{Add(Mul(x[0], x[1]), x[2])} })
	run := func(_ *registry.Batch, in []registry.Operand, out [][]float32) int {
		rows := len(in[0].Floats()) / dim
		parallel.Shares(rows, dim*kernel.CopyCost, func(from, to int) {
			m, scaled := affine.Machine(dim), make([]float32, dim)
			for i := from; i < to; i++ {
				y := row(out[0], i, dim)
				copy(y, row(in[0].Floats(), i, dim))
				AddScaled(y, ones, -Inner(y, ones)/float32(dim))
				clear(scaled)
				AddScaled(scaled, in[1].Floats(), float32(1/math.Sqrt(float64(Inner(y, y))/float64(dim)+epsilon)))
				point(m.In, dim, y, scaled, in[2].Floats())
				m.Run()
				copy(y, m.Out[0])
			}
		})
		return rows
	}
	return p.Call(registry.Call{Inputs: []*Node{x, gain, bias}, Outputs: [][]int{x.Shape().Dimensions}, Run: run})[0]
}

// Activate applies "relu", "tanh", "gelu", or "gelu_tanh", which is GELU's approximation.
func Activate(name string, x *Node) *Node {
	switch name {
	case "relu":
		return Relu(x)
	case "tanh":
		return Tanh(x)
	case "gelu":
		// The pure-Go backend's fused GELU is an approximation, which moves BERT's states by 2e-4.
		return Mul(MulScalar(x, 0.5), OnePlus(Erf(MulScalar(x, math.Sqrt2/2))))
	case "gelu_tanh": // written out, since a formula cannot hold GoMLX's fused one
		return Mul(MulScalar(x, 0.5), OnePlus(Tanh(Mul(MulScalar(x, math.Sqrt(2/math.Pi)), OnePlus(MulScalar(Square(x), 0.044715))))))
	}
	panic(fmt.Errorf("unknown activation %q", name))
}
