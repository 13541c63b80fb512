package backbones

import (
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

// LSTM is the network of Hochreiter and Schmidhuber (1997), with a forget gate.
type LSTM struct{ Recurrent }

func init() {
	registry.Register(registry.Backbones, "lstm", "Long short-term memory.", func() registry.Layer { return &LSTM{recurrentDefaults} })
}

// Forward gives h for each token.
func (l *LSTM) Forward(p registry.Pass, x registry.Value) registry.Value {
	return l.stack(p, x, l.scan(lstmCell))
}

var lstmCell = nn.Cell{
	Start: []float64{0, 0}, // h, c
	Step: func(g, states []*Node) []*Node {
		i, f, z, o := Sigmoid(g[0]), Sigmoid(g[1]), Tanh(g[2]), Sigmoid(g[3])
		c := Add(Mul(f, states[1]), Mul(i, z))
		return []*Node{Mul(o, Tanh(c)), c}
	},
}
