package transformer

import (
	"context"
	"fmt"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/registry"
)

// Embedding is the word table under a transformer. It is a layer of its own so that a regulariser
// can perturb it. Its extra "table" is the whole table, to which masked_lm ties its decoder.
type Embedding struct {
	Dim   int `doc:"The width of a vector. A checkpoint sets it." min:"1" learned:""`
	Rows  int `doc:"Rows of the table, if not one for each token. A checkpoint sets it." min:"0" learned:""`
	Depth int `doc:"The blocks above it, for depth_decay and top_layers. A checkpoint sets it." min:"0" learned:""`
}

func init() {
	registry.Register(registry.Backbones, "transformer_embedding", "A transformer's word table, from the config's checkpoint or at random.",
		func() registry.Layer { return &Embedding{Dim: 128} })
}

// Forms reads ids and gives states.
func (e *Embedding) Forms() (reads, gives registry.Form) { return registry.IDs, registry.States }

// Forward looks up every token. Its place is added next, so there is no gain in finding distinct ones.
func (e *Embedding) Forward(p registry.Pass, x registry.Value) registry.Value {
	p = p.Block("", e.Depth)
	table := registry.Table{Name: "table", Init: initial, Rows: max(e.Rows, p.Encoder(x.Input).Size()), Dim: e.Dim}
	whole := registry.Value{}.WithPooled(func() *Node { return p.Weight(table.Name, table.Init, table.Rows, table.Dim) })
	return x.WithStates(p.Rows(table, func(b *registry.Batch) []int32 { return b.IDs(x.Input) })).WithExtra("table", whole)
}

// Prepare takes the checkpoint's table.
func (e *Embedding) Prepare(ctx context.Context, h registry.Host) error {
	c, err := h.Checkpoint(ctx)
	if c == nil {
		return err
	}
	if input, encoder := h.Source(h.Inputs()[0]); encoder.Size() > c.Shape.Vocabulary {
		return fmt.Errorf("input %s has %d tokens, but the checkpoint has only %d", input, encoder.Size(), c.Shape.Vocabulary)
	}
	e.Dim, e.Rows, e.Depth = c.Shape.EmbeddingDim, c.Shape.Vocabulary, c.Shape.Layers
	c.Give(h, "words", "table")
	return nil
}
