package heads

import (
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

// DomainModulation adds δ = λ·∇ₓL to the embeddings, where L is the domain classifier's loss and each
// domain has its own λ: equation 19 of the DAMA paper. Its extra "domain" is that classifier's logits
// before modulation.
type DomainModulation struct {
	Domain registry.Ref `doc:"The classifier of domains, which reads this layer."`
	Bound  float64      `doc:"b. Training learns u in [−1, 1], and λ = b·u." min:"0"`
}

func init() {
	registry.Register(registry.Heads, "domain_modulation", "Moves embeddings along the gradient of the domain loss, by a learned step for each domain.",
		func() registry.Layer { return &DomainModulation{Domain: "domain", Bound: 300} })
}

// Forms gives states of the shape that it reads.
func (d *DomainModulation) Forms() (reads, gives registry.Form) {
	return registry.States, registry.States
}

// Classifiers names the classifier that it reads.
func (d *DomainModulation) Classifiers() []registry.Ref { return []registry.Ref{d.Domain} }

// Batching leaves the size to the other layers.
func (d *DomainModulation) Batching() registry.Batching { return registry.Batching{Tokens: 1 << 17} }

// Forward sums the loss over the texts, so that a text's δ does not depend on its batch.
func (d *DomainModulation) Forward(p registry.Pass, x registry.Value) registry.Value {
	states := nn.Variable(x.States())
	logits := p.With(p.Self(), x.WithDense(states)).Get(d.Domain).Pooled() // [texts, domains]
	domains := domainsOf(p, d.Domain, logits)
	loss := ReduceAllSum(Mul(nn.CrossEntropy(logits, domains), p.Texts()))
	gradient := StopGradient(autodiff.Gradient(loss, states)[0])

	n := logits.Shape().Dim(1)
	lambda := MulScalar(ClipScalar(p.Weight("u", registry.Fill(0), n), -1, 1), d.Bound)
	lambda = Mul(lambda, StopGradient(p.Weight("scale", registry.Fill(1), n))) // Algorithm 1 sets the scale
	steps := x.Layout.Spread(InsertAxes(registry.Take(lambda, domains), -1))   // [tokens, 1]
	return x.WithDense(Add(states, Mul(steps, gradient))).WithExtra("domain", registry.Vector(logits))
}

// domainsOf returns each text's domain: the one that was given, or else the one that logits predict.
func domainsOf(p registry.Pass, classifier registry.Ref, logits *Node) *Node {
	given := registry.Classes(p, classifier)
	return Where(IsNonNegative(given), given, ArgMax(StopGradient(logits), -1, dtypes.Int32))
}
