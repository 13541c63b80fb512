package backbones

import (
	"fmt"
	"math/rand/v2"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

// Recurrent is what the recurrent backbones have in common: a stack of layers, in one direction or both.
type Recurrent struct {
	Dim           int     `doc:"The width of a state, in each direction." min:"1"`
	Layers        int     `doc:"Layers in the stack." min:"1" max:"64"`
	Bidirectional bool    `doc:"Also reads each text backwards, and joins the two states."`
	Dropout       float64 `doc:"Between layers." min:"0" below:"1"`
	Pool          string  `doc:"How the states become one vector." enum:"mean,max"`
}

var recurrentDefaults = Recurrent{Dim: 300, Layers: 1, Pool: "mean"}

// Forms reads and gives states.
func (r *Recurrent) Forms() (reads, gives registry.Form) { return registry.States, registry.States }

// Batching asks for enough texts to fill many lanes. A narrow layer has room for more, of which fewer tokens are distinct.
func (r *Recurrent) Batching() registry.Batching {
	if r.Dim <= 128 {
		return registry.Batching{Tokens: 1 << 14}
	}
	return registry.Batching{Tokens: 1 << 13}
}

// stack applies a layer, which returns [tokens, dim], in each direction and at each depth.
func (r *Recurrent) stack(p registry.Pass, x registry.Value, layer func(p registry.Pass, x registry.Value, backwards bool) *Node) registry.Value {
	for i := range r.Layers {
		name, depth := fmt.Sprint("layer_", i), r.Layers-1-i
		direction := func(name string, backwards bool) registry.Value {
			h := layer(p.Block(name, depth), x, backwards)
			if depth > 0 {
				h = nn.Dropout(p, name, h, r.Dropout)
			}
			return x.WithStates(h)
		}
		directions := []registry.Value{direction(name, false)}
		if r.Bidirectional {
			directions = append(directions, direction(name+"_backwards", true))
		}
		x = registry.Join(directions...)
	}
	if r.Pool == "max" {
		return x.WithPooled(func() *Node { return x.Layout.Max(x.States()) })
	}
	return x
}

// scan runs a cell with four gates, the second of which forgets. It starts inclined to remember.
func (r *Recurrent) scan(cell nn.Cell) func(p registry.Pass, x registry.Value, backwards bool) *Node {
	remember := func(_ *rand.Rand, t registry.Tensor) {
		for i := range r.Dim {
			t.Values[r.Dim+i] = 1
		}
	}
	return func(p registry.Pass, x registry.Value, backwards bool) *Node {
		input, bias := p.Weight("input", registry.FanIn(x.Dim()), x.Dim(), 4*r.Dim), p.Weight("bias", remember, 4*r.Dim)
		return nn.Scan(p, x, cell, input, bias, p.Weight("recurrent", registry.FanIn(r.Dim), r.Dim, 4*r.Dim), backwards)
	}
}
