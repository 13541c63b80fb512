package heads

import (
	"errors"

	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

// GRAND is the regulariser of the AGTG paper, which is SMART (Jiang et al., 2020). With ℓ the
// symmetric KL divergence and x the embeddings:
//
//	smooth·ℓ(f(x + δ), f(x)) + proximal·ℓ(f(x; θ), f(x; θ̃))
//
// δ is the small change to x that moves the answer most, and θ̃ is the weights' moving average.
type GRAND struct {
	Of       registry.Ref   `doc:"The classifier."`
	Perturb  []registry.Ref `doc:"The layers whose values are perturbed."`
	Smooth   float64        `doc:"λ, the weight of the adversarial term." min:"0"`
	Proximal float64        `doc:"μ, the weight of the term that keeps the model near its moving average." min:"0"`
	Epsilon  float64        `doc:"ε, the most that a value is moved." min:"0"`
	Noise    float64        `doc:"σ, the standard deviation that δ starts with." min:"0"`
	StepSize float64        `doc:"η, the size of an ascent step." min:"0"`
	Steps    int            `doc:"T, the number of ascent steps." min:"0" max:"16"`
	Beta     float64        `doc:"β, the share of the moving average that each step keeps." min:"0.001" below:"1"`
}

func init() {
	registry.Register(registry.Losses, "grand", "Keeps answers steady under adversarial changes to the embeddings, and over training. Needs no labels.",
		func() registry.Loss {
			return &GRAND{
				Of: "label", Perturb: []registry.Ref{"embed"}, Smooth: 1, Proximal: 0.5,
				Epsilon: 0.02, Noise: 0.002, StepSize: 0.02, Steps: 1, Beta: 0.99,
			}
		})
}

// Validate needs something to do.
func (g *GRAND) Validate() error {
	if len(g.Perturb) == 0 || g.Smooth+g.Proximal == 0 {
		return errors.New("grand needs a layer to perturb, and a term whose weight is not 0")
	}
	return nil
}

// Loss returns a value for each text.
func (g *GRAND) Loss(p registry.Pass) *Node {
	clean := p.Get(g.Of).Pooled() // [texts, classes]
	loss := ZerosLike(p.Texts())
	if g.Smooth > 0 {
		loss = Add(loss, MulScalar(nn.SymmetricKL(g.perturbed(p, g.worst(p, clean)), clean), g.Smooth))
	}
	if g.Proximal > 0 {
		teacher := StopGradient(p.Averaged(g.Beta).Get(g.Of).Pooled())
		loss = Add(loss, MulScalar(nn.SymmetricKL(clean, teacher), g.Proximal))
	}
	return loss
}

// worst finds δ for each layer by projected ascent: δ ← clip(δ + η·g/‖g‖∞, ±ε), with a norm for each vector.
func (g *GRAND) worst(p registry.Pass, clean *Node) []*Node {
	deltas := make([]*Node, len(g.Perturb))
	for i, layer := range g.Perturb {
		deltas[i] = MulScalar(nn.Gaussian(p, string(layer), p.Get(layer).Dense().Shape().Dimensions...), g.Noise)
	}
	for range g.Steps {
		divergence := ReduceAllSum(Mul(nn.SymmetricKL(g.perturbed(p, deltas), StopGradient(clean)), p.Texts()))
		for i, gradient := range autodiff.Gradient(divergence, deltas...) {
			direction := Div(gradient, MaxScalar(ReduceAndKeep(Abs(gradient), ReduceMax, -1), 1e-30))
			next := ClipScalar(Add(deltas[i], MulScalar(direction, g.StepSize)), -g.Epsilon, g.Epsilon)
			deltas[i] = nn.Variable(StopGradient(next)) // a constant, which the next step can still differentiate by
		}
	}
	return deltas
}

func (g *GRAND) perturbed(p registry.Pass, deltas []*Node) *Node {
	for i, layer := range g.Perturb {
		v := p.Get(layer)
		p = p.With(layer, v.WithDense(Add(v.Dense(), deltas[i])))
	}
	return p.Get(g.Of).Pooled()
}
