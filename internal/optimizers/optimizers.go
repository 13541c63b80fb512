// Package optimizers holds the built-in optimisers. None of them decays a bias or a gain.
package optimizers

import (
	"math"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/registry"
)

func init() {
	adam := func(lazy bool) func() registry.Optimizer {
		return func() registry.Optimizer { return &AdamW{Beta1: 0.9, Beta2: 0.999, Epsilon: 1e-8, lazy: lazy} }
	}
	registry.Register(registry.Optimizers, "adamw", "Adam with decoupled weight decay.", adam(false))
	registry.Register(registry.Optimizers, "lazy_adamw", "AdamW that updates only the rows of a table that the step used. Much faster for embeddings.", adam(true))
	registry.Register(registry.Optimizers, "sgd", "Stochastic gradient descent, with optional momentum.",
		func() registry.Optimizer { return &SGD{} })
}

// AdamW is the optimiser of Loshchilov and Hutter (2019).
type AdamW struct {
	Beta1       float64 `doc:"The decay of the gradient's moving average." min:"0" below:"1"`
	Beta2       float64 `doc:"The decay of the squared gradient's moving average." min:"0" below:"1"`
	Epsilon     float64 `doc:"Keeps the division finite." min:"1e-30"`
	WeightDecay float64 `doc:"Shrinks weights by this times the learning rate." min:"0"`
	L2          float64 `doc:"Adds this times the weight to the gradient, as the original Adam does." min:"0"`

	lazy bool
}

// Slots holds the two moving averages.
func (a *AdamW) Slots() int { return 2 }

// Lazy is true of lazy_adamw.
func (a *AdamW) Lazy() bool { return a.lazy }

// Apply takes one step.
func (a *AdamW) Apply(u registry.Update) []*Node {
	average := func(old, fresh *Node, beta float64) *Node { return Add(MulScalar(old, beta), MulScalar(fresh, 1-beta)) }
	unbiased := func(x *Node, beta float64) *Node { // x / (1 − βᵗ)
		return Mul(x, Reciprocal(Neg(Expm1(MulScalar(u.Step, math.Log(beta))))))
	}
	gradient := plusDecay(u.Gradient, u.Weight, a.L2)
	m, v := average(u.Slots[0], gradient, a.Beta1), average(u.Slots[1], Square(gradient), a.Beta2)
	direction := Div(unbiased(m, a.Beta1), AddScalar(Sqrt(unbiased(v, a.Beta2)), a.Epsilon))
	return []*Node{Sub(u.Weight, Mul(plusDecay(direction, u.Weight, a.WeightDecay), u.Rate)), m, v}
}

// SGD is stochastic gradient descent.
type SGD struct {
	Momentum    float64 `doc:"The share of the last step that carries over." min:"0" below:"1"`
	WeightDecay float64 `doc:"Adds this times the weight to the gradient." min:"0"`
}

// Slots holds the velocity, if there is momentum.
func (s *SGD) Slots() int {
	if s.Momentum > 0 {
		return 1
	}
	return 0
}

// Lazy is true when it makes no difference: without a gradient, a row would not move.
func (s *SGD) Lazy() bool { return s.Momentum == 0 && s.WeightDecay == 0 }

// Apply takes one step.
func (s *SGD) Apply(u registry.Update) []*Node {
	direction := plusDecay(u.Gradient, u.Weight, s.WeightDecay)
	if s.Momentum == 0 {
		return []*Node{Sub(u.Weight, Mul(direction, u.Rate))}
	}
	velocity := Add(MulScalar(u.Slots[0], s.Momentum), direction)
	return []*Node{Sub(u.Weight, Mul(velocity, u.Rate)), velocity}
}

func plusDecay(x, weight *Node, decay float64) *Node {
	if decay == 0 || weight.Rank() < 2 {
		return x
	}
	return Add(x, MulScalar(weight, decay))
}
