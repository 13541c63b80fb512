package backbones

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sentizoo/sentizoo/internal/vectors"
	"github.com/sentizoo/sentizoo/registry"
)

// Prepare fills the table with vectors that are read or trained. Tokens that they lack start at random.
func (e *Embedding) Prepare(ctx context.Context, h registry.Host) (err error) {
	_, encoder := h.Source(h.Self())
	var (
		known *vectors.Table
		ids   []int32 // of its rows
	)
	switch {
	case e.Vectors != "":
		known, ids, err = e.read(ctx, h, encoder)
	case e.Learn != "none":
		known, ids, err = e.learn(ctx, h)
	}
	if known == nil || err != nil {
		return err
	}
	if e.Reduce && known.Dim > e.Dim {
		if err := known.Reduce(e.Dim); err != nil {
			return err
		}
	}
	if e.Dim = known.Dim; e.Normalize {
		normalize(known.Values, e.Dim, e.Deviation*math.Sqrt(float64(e.Dim)))
	}
	table := registry.Tensor{Dims: []int{encoder.Size(), e.Dim}, Values: make([]float32, encoder.Size()*e.Dim)}
	registry.Normal(e.Deviation)(h.Rand(), table)
	for i, id := range ids {
		copy(table.Values[int(id)*e.Dim:], known.Vector(i))
	}
	h.SetWeight("table", table)
	_, err = fmt.Fprintf(h.Notes(), "vectors: %d dimensions, for %d of %d tokens\n", e.Dim, len(ids), encoder.Size())
	return err
}

// read returns the file's vector for each token that it has.
func (e *Embedding) read(ctx context.Context, h registry.Host, encoder registry.Encoder) (*vectors.Table, []int32, error) {
	idOf := make(map[string]int32, encoder.Size())
	for id := range int32(encoder.Size()) {
		idOf[encoder.Token(id)] = id
	}
	var ids []int32
	rows := map[int32]int{} // the last that was read for each id
	file, err := vectors.Open(ctx, e.Vectors, func(word string) bool {
		id, wanted := idOf[word]
		if !wanted { // "Paris" serves for "paris" only until that turns up
			id, wanted = idOf[strings.ToLower(word)]
			_, has := rows[id]
			wanted = wanted && !has
		}
		if wanted {
			rows[id], ids = len(ids), append(ids, id)
		}
		return wanted
	}, h.Notes())
	if err != nil {
		return nil, nil, err
	}
	if len(ids) == 0 {
		return nil, nil, fmt.Errorf("%s has none of the words in the training data", e.Vectors)
	}
	table, ids := rowsOf(file, ids, func(row int) bool { return rows[ids[row]] == row })
	return table, ids, nil
}

// learn trains vectors on the roles' texts. It uses one core, so that a seed gives one result.
func (e *Embedding) learn(ctx context.Context, h registry.Host) (*vectors.Table, []int32, error) {
	input, encoder := h.Source(h.Self())
	corpus, counts := vectors.Corpus{Words: encoder.Size()}, make([]int, encoder.Size())
	for _, role := range e.LearnOn {
		b := h.Training(role)
		corpus.Classes = append(corpus.Classes, b.Classes[e.Of]...)
		for _, t := range b.Tokens[input] {
			corpus.Texts = append(corpus.Texts, t.Body())
			for _, id := range t.Body() {
				counts[id]++
			}
		}
	}
	o := vectors.Defaults
	o.Method, o.Dim, o.Epochs, o.Seed, o.Workers = e.Learn, e.Dim, e.LearnEpochs, h.Rand().Uint64(), 1
	values, err := vectors.Train(ctx, corpus, o)
	if err != nil {
		return nil, nil, err
	}
	ids := make([]int32, len(counts))
	for id := range ids {
		ids[id] = int32(id)
	}
	table, ids := rowsOf(&vectors.Table{Dim: e.Dim, Values: values}, ids, func(id int) bool { return counts[id] > 0 })
	return table, ids, nil
}

// rowsOf keeps some rows of a table, and their ids.
func rowsOf(all *vectors.Table, ids []int32, keep func(row int) bool) (t *vectors.Table, kept []int32) {
	t = &vectors.Table{Dim: all.Dim}
	for row, id := range ids {
		if keep(row) {
			t.Values, kept = append(t.Values, all.Vector(row)...), append(kept, id)
		}
	}
	return t, kept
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
