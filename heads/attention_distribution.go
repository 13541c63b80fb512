package heads

import (
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

// AttentionDistribution is SDA's distribution loss. With s_c a class's attention over a text:
//
//	separate: −Σ_c KL(s_c ‖ the mean of the other classes' s), in both domains (Xi et al., 2020)
//	align:     Σ_c KL(s_c under the source's memory ‖ s_c under the target's), on the target's texts
type AttentionDistribution struct {
	Of      registry.Ref  `doc:"The category_attention layer."`
	Against registry.Role `doc:"The other domain's role."`
	Mode    string        `doc:"separate pushes the classes' attention apart. align draws the target memory's towards the source memory's." enum:"separate,align"`
}

func init() {
	registry.Register(registry.Losses, "attention_distribution", "SDA's distribution loss on category attention. Needs no labels.",
		func() registry.Loss { return &AttentionDistribution{Of: "can", Against: "target", Mode: "separate"} })
}

// Loss is a scalar.
func (a *AttentionDistribution) Loss(p registry.Pass) *Node {
	target := p.On(a.Against)
	if a.Mode == "align" {
		attention := target.Get(a.Of + ".attention")
		return divergence(target, attention.Layout, StopGradient(target.Get(a.Of+".source_attention").States()), attention.States())
	}
	apart := func(q registry.Pass) *Node {
		attention := q.Get(a.Of + ".attention")
		s := attention.States() // [tokens, classes]
		return divergence(q, attention.Layout, s, DivScalar(nn.Relu(Sub(ReduceAndKeep(s, ReduceSum, -1), s)), s.Shape().Dim(1)-1))
	}
	return Neg(Add(apart(p), apart(target)))
}

// divergence is Σ_c KL(s_c ‖ t_c), averaged over the texts. The floor bounds it, and keeps padding finite.
func divergence(p registry.Pass, layout *registry.Layout, s, t *Node) *Node {
	const floor = 1e-4
	return ReduceAllSum(nn.MeanOverTexts(p, layout.Sum(Mul(s, Sub(Log(AddScalar(s, floor)), Log(AddScalar(t, floor)))))))
}
