package heads

import (
	"errors"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

func init() {
	pair := Alignment{Against: "target"}
	registry.Register(registry.Losses, "mmd", "The maximum mean discrepancy between two domains' features.",
		func() registry.Loss {
			return &MMD{Alignment: pair, Kernel: "linear", Scales: []float64{0.25, 0.5, 1, 2, 4}}
		})
	registry.Register(registry.Losses, "kl_alignment", "The symmetric KL divergence between two domains' softmaxed mean features.",
		func() registry.Loss { return &KLAlignment{pair} })
	registry.Register(registry.Losses, "adversary", "A domain classifier that the features are trained to fool, through gradient reversal.",
		func() registry.Loss { return &Adversary{Alignment: pair, Hidden: 100, Reversal: 1, Ramp: 10} })
}

// Alignment is what losses that draw two domains together have in common.
type Alignment struct {
	Of      []registry.Ref `doc:"The layers whose pooled values, joined, are the features."`
	Against registry.Role  `doc:"The other domain's role."`
}

// Validate needs features.
func (a *Alignment) Validate() error {
	if len(a.Of) == 0 {
		return errors.New("of must list the layers whose features are aligned")
	}
	return nil
}

// features returns the other domain's pass, and both domains' features, each [texts, dim].
func (a *Alignment) features(p registry.Pass) (other registry.Pass, source, target *Node) {
	other = p.On(a.Against)
	return other, registry.Joined(p, a.Of).Pooled(), registry.Joined(other, a.Of).Pooled()
}

// KLAlignment is the domain term of the multi-step transfer paper's unsupervised method.
type KLAlignment struct{ Alignment }

// Loss is a scalar.
func (k *KLAlignment) Loss(p registry.Pass) *Node {
	other, source, target := k.features(p)
	return nn.SymmetricKL(nn.MeanOverTexts(p, source), nn.MeanOverTexts(other, target))
}

// Adversary is the domain classifier of DANN (Ganin et al., 2016).
type Adversary struct {
	Alignment
	Hidden   int     `doc:"The width of the domain classifier's hidden layer." min:"1"`
	Reversal float64 `doc:"λ: the features get the classifier's gradient times −λ." min:"0"`
	Ramp     float64 `doc:"γ: over the stage, λ grows as tanh(γ·progress/2). 0 keeps it constant." min:"0"`
}

// Loss is the cross-entropy of telling the domains apart, with the two weighted alike.
func (a *Adversary) Loss(p registry.Pass) *Node {
	other, source, target := a.features(p)
	lambda := Scalar(p.Graph(), source.DType(), a.Reversal)
	if a.Ramp > 0 {
		lambda = Mul(lambda, Tanh(MulScalar(p.Progress(), a.Ramp/2)))
	}
	logit := func(features *Node) *Node { // of the target domain: [texts, 1]
		reversed := IdentityWithCustomGradient(features, func(_, gradient *Node) *Node { return Mul(gradient, Neg(lambda)) })
		return nn.Dense(p, "logit", nn.Relu(nn.Dense(p, "hidden", reversed, a.Hidden)), 1)
	}
	likelihood := Add(nn.MeanOverTexts(p, nn.LogSigmoid(Neg(logit(source)))), nn.MeanOverTexts(other, nn.LogSigmoid(logit(target))))
	return MulScalar(Reshape(likelihood), -0.5)
}
