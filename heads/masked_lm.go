package heads

import (
	"context"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

// MaskedLM is the masked language model of Devlin et al. (2019), with masks drawn afresh for every
// batch. Of the tokens chosen, 80% become the mask token, 10% a random one, and 10% stay.
type MaskedLM struct {
	Of   registry.Ref `doc:"The layer whose states predict the tokens."`
	Tie  registry.Ref `doc:"A table to use as the decoder, such as embed.table. If left out, the decoder has its own weights."`
	Rate float64      `doc:"The share of each text's tokens that is chosen." min:"0.001" max:"1"`

	activation string
	epsilon    float64
}

func init() {
	registry.Register(registry.Losses, "masked_lm", "Predicts masked tokens from a layer's states. Needs no labels.",
		func() registry.Loss { return &MaskedLM{Rate: 0.15, activation: "gelu", epsilon: 1e-12} })
}

// Needs asks for states.
func (m *MaskedLM) Needs() map[registry.Ref]registry.Form {
	return map[registry.Ref]registry.Form{m.Of: registry.States}
}

// Prepare takes the checkpoint's head for a decoder that is tied to its table.
func (m *MaskedLM) Prepare(ctx context.Context, h registry.Host) error {
	input, encoder := h.Source(m.Of)
	if _, ok := encoder.Special("mask"); !ok {
		return fmt.Errorf("input %s has no mask token", input)
	}
	if m.Tie == "" {
		return nil
	}
	c, err := h.Checkpoint(ctx)
	if c == nil {
		return err
	}
	if !c.Give(h, "masked_lm/", "") {
		return note(h, "the checkpoint has no masked-LM head, so a new one starts at random")
	}
	if m.epsilon = c.Shape.Epsilon; c.Shape.Family != "roberta" && c.Shape.Family != "xlm-roberta" {
		m.activation = c.Shape.Activation
	}
	return nil
}

// Loss is the mean cross-entropy over the chosen tokens. Only they reach the decoder.
func (m *MaskedLM) Loss(p registry.Pass) *Node {
	input := p.Source(m.Of)
	encoder := p.Encoder(input)
	states := p.Rewritten("masked", func(b *registry.Batch) *registry.Batch {
		masked, _, _ := m.mask(b, input, encoder)
		return masked
	}).Get(m.Of).States()
	chosen := p.Feed("chosen", func(b *registry.Batch) []registry.Array {
		_, tokens, answers := m.mask(b, input, encoder)
		return []registry.Array{registry.PerText(tokens, -1), registry.PerText(answers, -1)}
	})
	loss := nn.CrossEntropy(m.Logits(p, registry.Take(states, chosen[0]), encoder.Size()), chosen[1])
	return Div(ReduceAllSum(loss), MaxScalar(ReduceAllSum(ConvertDType(IsNonNegative(chosen[1]), loss.DType())), 1))
}

// Logits scores every token of the vocabulary: [rows, dim] → [rows, vocabulary].
func (m *MaskedLM) Logits(p registry.Pass, states *Node, vocabulary int) *Node {
	var decoder *Node // [vocabulary, width]
	if m.Tie != "" {
		decoder = p.Get(m.Tie).Pooled()
	} else {
		decoder = p.Weight("decoder", registry.Normal(0.02), vocabulary, states.Shape().Dim(1))
	}
	h := nn.Activate(m.activation, nn.Dense(p, "transform", states, decoder.Shape().Dim(1)))
	h = nn.LayerNorm(p, "norm", h, m.epsilon)
	return nn.AddBias(Einsum("rd,vd->rv", h, decoder), p.Weight("bias", registry.Fill(0), decoder.Shape().Dim(0)))
}

// mask returns the altered batch, the places of the chosen tokens in it, and their true ids.
func (m *MaskedLM) mask(b *registry.Batch, input registry.Ref, encoder registry.Encoder) (masked *registry.Batch, tokens, answers []int32) {
	r := rand.New(rand.NewPCG(b.Seed, 0))
	maskID, _ := encoder.Special("mask")
	texts, start := slices.Clone(b.Tokens[input]), 0
	for i, t := range texts {
		body := slices.Clone(t.Body())
		count := int(math.Floor(m.Rate*float64(len(body)) + r.Float64()))
		for _, j := range r.Perm(len(body))[:min(max(count, 1), len(body))] {
			tokens, answers = append(tokens, int32(start+t.Head+j)), append(answers, body[j])
			if luck := r.Float64(); luck < 0.8 {
				body[j] = maskID
			} else if luck < 0.9 {
				body[j] = r.Int32N(int32(encoder.Size()))
			}
		}
		texts[i], start = t.WithBody(body), start+len(t.IDs)
	}
	masked = new(*b)
	masked.Tokens = maps.Clone(b.Tokens)
	masked.Tokens[input] = texts
	return masked, tokens, answers
}
