// Package backbones holds the built-in layers that turn tokens into features.
package backbones

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/internal/vectors"
	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

// Embedding gives each token its row of a table.
type Embedding struct {
	Dim       int     `doc:"The width of a vector. A file of vectors sets it." min:"1" learned:""`
	Deviation float64 `doc:"The standard deviation of the values that start at random." min:"0"`
	Vectors   string  `doc:"A GloVe, word2vec or fastText file to start from."`
	Normalize bool    `doc:"Centres the file's vectors, and scales each to the length that a random one has."`
	Frozen    bool    `doc:"Leaves the table as it starts."`
	Dropout   float64 `doc:"The share of values that training drops. A word loses the same ones throughout a batch." min:"0" below:"1"`
}

func init() {
	registry.Register(registry.Backbones, "embedding", "A vector for each token, random or from a file.",
		func() registry.Layer { return &Embedding{Dim: 300, Deviation: 0.1, Normalize: true} })
}

// Forms reads ids and gives states.
func (e *Embedding) Forms() (reads, gives registry.Form) { return registry.IDs, registry.States }

// Forward looks up each distinct token once, so that later layers can project it once.
func (e *Embedding) Forward(p registry.Pass, x registry.Value) registry.Value {
	table := registry.Table{Name: "table", Init: registry.Normal(e.Deviation), Rows: p.Encoder(x.Input).Size(), Dim: e.Dim}
	return x.WithRows(func() (rows, index *Node) {
		rows = p.Rows(table, func(b *registry.Batch) []int32 {
			ids, _ := distinct(b.IDs(x.Input), table.Rows)
			return ids
		})
		index = p.Feed("index", func(b *registry.Batch) []registry.Array {
			_, index := distinct(b.IDs(x.Input), table.Rows)
			return []registry.Array{registry.PerToken(index, -1)}
		})[0]
		if e.Frozen {
			rows = StopGradient(rows)
		}
		return nn.Dropout(p, "rows", rows, e.Dropout), index // [distinct, dim], [tokens]
	})
}

// distinct returns the ids that occur, and where each token's id is among them. It reuses tokens.
func distinct(tokens []int32, vocabulary int) (ids, index []int32) {
	places := make([]int32, vocabulary) // counted from 1
	for i, id := range tokens {
		if places[id] == 0 {
			ids = append(ids, id)
			places[id] = int32(len(ids))
		}
		tokens[i] = places[id] - 1
	}
	return ids, tokens
}

// Prepare fills the table from the file of vectors. Tokens that it lacks start at random.
func (e *Embedding) Prepare(_ context.Context, h registry.Host) error {
	if e.Vectors == "" {
		return nil
	}
	_, encoder := h.Source(h.Inputs()[0])
	ids := make(map[string]int, encoder.Size())
	for id := range encoder.Size() {
		ids[encoder.Token(int32(id))] = id
	}
	idOf := func(word string) (id int, exact, ok bool) {
		if id, exact = ids[word]; exact {
			return id, true, true
		}
		id, ok = ids[strings.ToLower(word)]
		return id, false, ok
	}
	file, err := vectors.Read(e.Vectors, func(word string) bool {
		_, _, ok := idOf(word)
		return ok
	})
	if err != nil {
		return err
	}
	if len(file.Words) == 0 {
		return fmt.Errorf("%s has none of the words in the training data", e.Vectors)
	}
	if e.Dim = file.Dim; e.Normalize {
		normalize(file.Values, e.Dim, e.Deviation*math.Sqrt(float64(e.Dim)))
	}
	table := registry.Tensor{Dims: []int{encoder.Size(), e.Dim}, Values: make([]float32, encoder.Size()*e.Dim)}
	registry.Normal(e.Deviation)(h.Rand(), table)
	found := map[int]bool{}
	for i, word := range file.Words {
		if id, exact, _ := idOf(word); exact || !found[id] { // "Paris" serves for "paris" only until that turns up
			copy(table.Values[id*e.Dim:][:e.Dim], file.Values[i*e.Dim:])
			found[id] = true
		}
	}
	h.SetWeight("table", table)
	_, err = fmt.Fprintf(h.Notes(), "vectors: %d dimensions, for %d of %d tokens\n", e.Dim, len(found), encoder.Size())
	return err
}

// normalize subtracts the mean row, then scales each row to the given length.
func normalize(rows []float32, dim int, length float64) {
	mean := make([]float64, dim)
	for i, v := range rows {
		mean[i%dim] += float64(v) / float64(len(rows)/dim)
	}
	for row := range slices.Chunk(rows, dim) {
		square := 1e-12
		for j := range row {
			row[j] -= float32(mean[j])
			square += float64(row[j] * row[j])
		}
		for j := range row {
			row[j] *= float32(length / math.Sqrt(square))
		}
	}
}
