// Command plugin is sentizoo with one more backbone. Copy it into a module of your own.
package main

import (
	"github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/cli"
	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

// Gated passes each token's state through a gated linear unit.
type Gated struct {
	Dim int `doc:"The width of the output." min:"1"`
}

// Forms says that it reads and gives a state for each token.
func (g *Gated) Forms() (reads, gives registry.Form) { return registry.States, registry.States }

// Forward maps [tokens, inputs] to [tokens, dim].
func (g *Gated) Forward(p registry.Pass, x registry.Value) registry.Value {
	value, gate := nn.Dense(p, "value", x.States(), g.Dim), nn.Dense(p, "gate", x.States(), g.Dim)
	return x.WithStates(graph.Mul(value, graph.Sigmoid(gate)))
}

func init() {
	registry.Register(registry.Backbones, "gated", "A gated linear unit on each token.",
		func() registry.Layer { return &Gated{Dim: 64} })
}

func main() { cli.Main() }
