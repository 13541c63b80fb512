package heads

import (
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

// Hinge is the squared hinge loss of a linear SVM, each class against the rest, as in LIBLINEAR.
type Hinge struct {
	Of registry.Ref `doc:"The classifier."`
}

func init() {
	registry.Register(registry.Losses, "hinge", "The squared hinge loss of a linear SVM.", func() registry.Loss { return &Hinge{Of: "label"} })
}

// Supervises names the classifier.
func (h *Hinge) Supervises() registry.Ref { return h.Of }

// Loss is Σ_c max(0, 1 − y_c·logit_c)² for each text, where y_c is 1 for its class and −1 for the others.
func (h *Hinge) Loss(p registry.Pass) *Node {
	logits := p.Get(h.Of).Pooled()
	signs := MinusOne(MulScalar(nn.Indicator(registry.Classes(p, h.Of), logits.Shape().Dim(1)), 2))
	return ReduceSum(Square(nn.Relu(OneMinus(Mul(signs, logits)))), -1)
}
