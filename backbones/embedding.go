// Package backbones holds the built-in layers that turn tokens into features.
package backbones

import (
	"errors"
	"slices"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/internal/distinct"
	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

// Embedding gives each token its row of a table.
type Embedding struct {
	Dim         int             `doc:"The width of a vector. A file of vectors sets it." min:"1" learned:""`
	Deviation   float64         `doc:"The standard deviation of the values that start at random." min:"0"`
	Vectors     string          `doc:"A GloVe, word2vec or fastText file to start from, or the name of pretrained vectors, such as glove.6B.300d." file:""`
	Reduce      bool            `doc:"Cuts those vectors to dim by PCA, and does not let them set it."`
	Learn       string          `doc:"With no file, the method that trains the vectors to start from." enum:"none,cbow,skipgram,glove,sentiment"`
	LearnOn     []registry.Role `doc:"The roles whose texts they are trained on."`
	LearnEpochs int             `doc:"Passes over those texts." min:"1"`
	Of          registry.Ref    `doc:"For sentiment, the classifier whose classes are meant."`
	Normalize   bool            `doc:"Centres the vectors, and scales each to the length that a random one has."`
	Frozen      bool            `doc:"Leaves the table as it starts."`
	Dropout     float64         `doc:"The share of values that training drops. A word loses the same ones throughout a batch." min:"0" below:"1"`
}

func init() {
	registry.Register(registry.Backbones, "embedding", "A vector for each token, random, from a file, or trained on the data first.",
		func() registry.Layer {
			return &Embedding{Dim: 300, Deviation: 0.1, Learn: "none", LearnEpochs: 20, Normalize: true}
		})
}

// Validate needs texts to learn from.
func (e *Embedding) Validate() error {
	if e.Learn != "none" && len(e.LearnOn) == 0 || e.Learn == "sentiment" && e.Of == "" {
		return errors.New("learn needs learn_on, such as [train, target]; sentiment also needs `of`, the classifier")
	}
	return nil
}

// Classifiers names the classifier that it reads.
func (e *Embedding) Classifiers() []registry.Ref { return []registry.Ref{e.Of} }

// Forms reads ids and gives states.
func (e *Embedding) Forms() (reads, gives registry.Form) { return registry.IDs, registry.States }

// Forward looks up each distinct token once, so that later layers can project it once.
func (e *Embedding) Forward(p registry.Pass, x registry.Value) registry.Value {
	table := registry.Table{Name: "table", Init: registry.Normal(e.Deviation), Rows: p.Encoder(x.Input).Size(), Dim: e.Dim}
	kept := func(rows *Node) *Node {
		if e.Frozen {
			return StopGradient(rows)
		}
		return rows
	}
	x = x.WithRows(func() (rows, index *Node) {
		rows = p.Rows(table, func(b *registry.Batch) []int32 { return distinct.Renumber(b.IDs(x.Input)).IDs })
		index = p.Feed("index", func(b *registry.Batch) []registry.Array {
			index := b.IDs(x.Input)
			distinct.Renumber(index)
			return []registry.Array{registry.PerToken(index, -1)}
		})[0]
		return nn.Dropout(p, "rows", kept(rows), e.Dropout), index // [distinct, dim], [tokens]
	})
	if e.Dropout > 0 && p.Training() || !p.Callable() {
		return x
	}
	return x.WithPooled(func() *Node { // on a CPU, the mean is a bag
		return kept(p.Sum(table, func(b *registry.Batch) []registry.Bag {
			bags := make([]registry.Bag, b.Size)
			for i, t := range b.Tokens[x.Input] {
				bags[i] = registry.Bag{IDs: t.IDs, Weights: slices.Repeat([]float32{1 / float32(len(t.IDs))}, len(t.IDs))}
			}
			return bags
		}))
	})
}
