// Package transformer is one encoder for BERT, RoBERTa, XLM-RoBERTa, ALBERT, DistilBERT and MiniLM.
package transformer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

// Encoder is the post-norm transformer of Devlin et al. (2019). Its states are the last block's, its
// pooled value is the pooler's output for the first token, and its extra "mean" is the mean state.
type Encoder struct {
	Dropout          float64 `doc:"On the embeddings and on each sub-layer's output." min:"0" below:"1"`
	AttentionDropout float64 `doc:"On the attention weights." min:"0" below:"1"`
	Lora             int     `doc:"If not 0, freezes the encoder and trains updates of this rank to its queries and values." min:"0"`
	LoraScale        float64 `doc:"Multiplies those updates: α / rank." min:"0"`

	// A checkpoint sets all of these.
	Dim            int     `doc:"The width of the states." min:"1" learned:""`
	Layers         int     `doc:"Blocks in the stack." min:"1" max:"256" learned:""`
	Heads          int     `doc:"Attention heads." min:"1" learned:""`
	Inner          int     `doc:"The width inside the feed-forward sub-layer." min:"1" learned:""`
	Positions      int     `doc:"Rows of the table of positions." min:"1" learned:""`
	PositionOffset int     `doc:"The row of the first position." min:"0" learned:""`
	Segments       int     `doc:"Rows of the table of segments." min:"0" learned:""`
	Project        bool    `doc:"Projects the embeddings even if they already have the width of the states." learned:""`
	Shared         bool    `doc:"Uses one block's weights for all, as ALBERT does." learned:""`
	Activation     string  `doc:"In the feed-forward sub-layer." enum:"gelu,gelu_tanh,relu" learned:""`
	Pooler         string  `doc:"The activation of the pooler." enum:"tanh,relu" learned:""`
	Epsilon        float64 `doc:"Of layer normalisation." min:"0" learned:""`
}

func init() {
	registry.Register(registry.Backbones, "transformer", "A BERT-like encoder, from the config's checkpoint or at random.",
		func() registry.Layer {
			return &Encoder{
				Dropout: 0.1, AttentionDropout: 0.1, LoraScale: 2,
				Dim: 128, Layers: 2, Heads: 4, Inner: 512, Positions: 512, Segments: 2, Activation: "gelu", Pooler: "tanh", Epsilon: 1e-12,
			}
		})
}

var initial = registry.Normal(0.02)

// Validate needs heads of equal width.
func (e *Encoder) Validate() error {
	if e.Dim%e.Heads != 0 {
		return errors.New("dim must be a multiple of heads")
	}
	return nil
}

// Forms reads and gives states.
func (e *Encoder) Forms() (reads, gives registry.Form) { return registry.States, registry.States }

// Batching keeps attention narrow, and a batch's activations in the cache.
func (e *Encoder) Batching() registry.Batching { return registry.Batching{Tokens: 1024, Sorted: true} }

// Forward runs the stack. For the pooled value, the last block computes only the first position.
func (e *Encoder) Forward(p registry.Pass, x registry.Value) registry.Value {
	below := sync.OnceValue(func() *Node { // [tokens, dim]
		h := e.embed(p.Block("", e.Layers), x)
		for i := range e.Layers - 1 {
			h = e.block(p, i, x.Layout, h, false)
		}
		return h
	})
	out := x.WithRows(func() (rows, index *Node) { return e.block(p, e.Layers-1, x.Layout, below(), false), nil })
	return out.WithExtra("mean", out).WithPooled(func() *Node {
		first := e.block(p, e.Layers-1, x.Layout, below(), true) // [texts, dim]
		return nn.Activate(e.Pooler, linear(p, "pooler", first, e.Dim))
	})
}

// embed adds each token's position and segment to its word vector.
func (e *Encoder) embed(p registry.Pass, x registry.Value) *Node {
	places := p.Feed("places", func(b *registry.Batch) []registry.Array {
		var positions, segments []int32
		for _, t := range b.Tokens[x.Input] {
			if most := e.Positions - e.PositionOffset; len(t.IDs) > most {
				panic(fmt.Errorf("the encoder reads at most %d tokens; set inputs.%s.max_len to that or less", most, x.Layout.Input))
			}
			for i := range t.IDs {
				positions = append(positions, int32(e.PositionOffset+i))
			}
			segments = append(append(segments, make([]int32, len(t.IDs)-t.Second)...), slices.Repeat([]int32{1}, t.Second)...)
		}
		return []registry.Array{registry.PerToken(positions, -1), registry.PerToken(segments, -1)}
	})
	base := e.base(p)
	h := Add(x.States(), registry.Take(base.Weight("positions", initial, e.Positions, x.Dim()), places[0]))
	if e.Segments > 0 {
		h = Add(h, registry.Take(base.Weight("segments", initial, e.Segments, x.Dim()), MinScalar(places[1], e.Segments-1)))
	}
	h = nn.Dropout(p, "embeddings", nn.LayerNorm(base, "norm", h, e.Epsilon), e.Dropout)
	if e.Project || x.Dim() != e.Dim {
		h = linear(base, "project", h, e.Dim)
	}
	return h
}

// block is self-attention and a feed-forward sub-layer, each added to its input and normalised.
func (e *Encoder) block(top registry.Pass, i int, layout *registry.Layout, h *Node, onlyFirst bool) *Node {
	noise := top.Block(fmt.Sprint("layer_", i), e.Layers-1-i)
	p := noise
	if e.Shared {
		p = top.Block("layer_0", 0)
	}
	base := e.base(p)
	attention := nn.Attention{Pass: noise, Layout: layout, Heads: e.Heads, Dropout: e.AttentionDropout}
	attend, key, value := attention.All, linear(base, "key", h, e.Dim), e.adapted(p, "value", h)
	if onlyFirst {
		attend, h = attention.One, layout.First(h)
	}
	mixed := linear(base, "output", attend(e.adapted(p, "query", h), key, value), e.Dim)
	h = nn.LayerNorm(base, "attention_norm", Add(h, nn.Dropout(noise, "output", mixed, e.Dropout)), e.Epsilon)
	fed := linear(base, "contract", nn.Activate(e.Activation, linear(base, "expand", h, e.Inner)), e.Dim)
	return nn.LayerNorm(base, "output_norm", Add(h, nn.Dropout(noise, "contract", fed, e.Dropout)), e.Epsilon)
}

func linear(p registry.Pass, name string, x *Node, outputs int) *Node {
	return p.Linear(x, p.Weight(name+"/weight", initial, x.Shape().Dim(-1), outputs), p.Weight(name+"/bias", registry.Fill(0), outputs))
}

// Prepare takes the checkpoint's shape and weights.
func (e *Encoder) Prepare(ctx context.Context, h registry.Host) error {
	c, err := h.Checkpoint(ctx)
	if c == nil {
		return err
	}
	s := c.Shape
	e.Dim, e.Layers, e.Heads, e.Inner, e.Shared = s.Dim, s.Layers, s.Heads, s.Inner, s.SharedLayers
	e.Positions, e.PositionOffset, e.Segments = s.Positions, s.PositionOffset, s.Segments
	e.Activation, e.Pooler, e.Epsilon = s.Activation, s.PoolerActivation, s.Epsilon
	_, e.Project = c.Weights["encoder/project/weight"]
	c.Give(h, "encoder/", "")
	return nil
}
