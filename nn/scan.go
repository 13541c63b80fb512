package nn

import (
	"slices"

	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/registry"
)

// A Cell is one step of a recurrent network.
type Cell struct {
	// Start is the value of each state before a text's first token. The first state is the output, h.
	Start []float64
	// Step returns the new states, given the old ones and the parts of gates = x + h·recurrent. Each is [lanes, dim].
	// It must use no other node, and is fastest if all that it does is elementwise.
	Step func(gates, states []*Node) []*Node
}

// Scan runs a cell over each text, forwards or backwards, and returns h for each token: [tokens, dim].
// The inputs' share of the gates is x·input + bias, and recurrent is [dim, gates].
func Scan(p registry.Pass, x registry.Value, cell Cell, input, bias, recurrent *Node, backwards bool) *Node {
	if h := scanOnHost(p, x, cell, input, bias, recurrent, backwards); h != nil {
		return h
	}
	return scanInGraph(x, cell, input, bias, recurrent, backwards)
}

// gradient returns that of a step's gates and of its old states, given that of the new states, and of h as an output.
func (c Cell) gradient(gates, states, dNext []*Node, dh *Node) (dGates, dStates []*Node) {
	// The step is computed again. Σ next·dNext has the gradient that is wanted.
	next := c.Step(gates, states)
	total := ReduceAllSum(Mul(next[0], Add(dNext[0], dh)))
	for i := 1; i < len(next); i++ {
		total = Add(total, ReduceAllSum(Mul(next[i], dNext[i])))
	}
	d := autodiff.Gradient(total, slices.Concat(gates, states)...)
	return d[:len(gates)], d[len(gates):]
}
