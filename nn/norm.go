package nn

import (
	"fmt"
	"math"

	fused "github.com/gomlx/gomlx/ml/nn"

	. "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/ml/layers/activation"

	"github.com/sentizoo/sentizoo/registry"
)

// LayerNorm brings the last axis to mean 0 and variance 1, then applies the gain and bias kept under name.
func LayerNorm(p registry.Pass, name string, x *Node, epsilon float64) *Node {
	dim := x.Shape().Dim(-1)
	gain, bias := p.Weight(name+"/gain", registry.Fill(1), dim), p.Weight(name+"/bias", registry.Fill(0), dim)
	return fused.LayerNorm(x, []int{x.Rank() - 1}, epsilon, gain, bias, nil)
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
	case "gelu_tanh":
		return activation.GeluApproximate(x)
	}
	panic(fmt.Errorf("unknown activation %q", name))
}
