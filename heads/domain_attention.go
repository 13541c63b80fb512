package heads

import (
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

// DomainAttention pools states with weights that depend on the text's domain: equations 12 to 15 of
// the DAMA paper. Its extra "attention" has each token's weight.
type DomainAttention struct {
	Query registry.Ref `doc:"The layer whose pooled value stands for the domain. If left out, the states are scored alone."`
}

func init() {
	registry.Register(registry.Heads, "domain_attention", "Pools states by attention, with a domain's vector as the query.",
		func() registry.Layer { return &DomainAttention{} })
}

// Forms reads states and gives one vector per text.
func (d *DomainAttention) Forms() (reads, gives registry.Form) {
	return registry.States, registry.Pooled
}

// Attends marks it for explanations.
func (d *DomainAttention) Attends() {}

// Batching leaves the size to the layers below.
func (d *DomainAttention) Batching() registry.Batching { return registry.Batching{Tokens: 1 << 17} }

// Forward returns the weighted sum of the states.
func (d *DomainAttention) Forward(p registry.Pass, x registry.Value) registry.Value {
	// Wᵀ·concat(V_d, H_s) is a term for the token plus a term for its text. (12)
	// The bias starts above 0, where the ReLU has a gradient.
	scores := nn.AddBias(x.Project(p.Weight("state", registry.FanIn(x.Dim()), x.Dim(), 1)), p.Weight("bias", registry.Fill(1), 1))
	if d.Query != "" {
		query := p.Get(d.Query).Pooled()
		dim := query.Shape().Dim(1)
		scores = Add(scores, x.Layout.Spread(MatMul(query, p.Weight("query", registry.FanIn(dim), dim, 1))))
	}
	attention := x.Layout.Softmax(nn.Relu(scores))     // (13), (14): [tokens, 1]
	pooled := x.Layout.Sum(Mul(attention, x.States())) // (15)
	return registry.Vector(pooled).WithExtra("attention", x.WithStates(attention))
}
