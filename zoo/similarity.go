package zoo

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"

	"github.com/sentizoo/sentizoo/internal/vectors"
	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/tokenize"
)

// An Embedder gives each row a vector.
type Embedder func(ctx context.Context, rows []Row) ([][]float32, error)

// WordVectors embeds a text as the mean of its words' vectors in a GloVe, word2vec or fastText file.
func WordVectors(path string) Embedder {
	return func(ctx context.Context, rows []Row) ([][]float32, error) {
		texts := map[string][]int{} // the rows that hold each word, once for each time
		for i, row := range rows {
			for _, word := range tokenize.Fields(row.Text) {
				texts[word] = append(texts[word], i)
			}
		}
		table, err := vectors.Open(ctx, path, func(word string) bool { return texts[word] != nil }, nil)
		if err != nil {
			return nil, err
		}
		means, counts := make([][]float32, len(rows)), make([]float32, len(rows))
		for i := range means {
			means[i] = make([]float32, table.Dim)
		}
		for w, word := range table.Words {
			for _, i := range texts[word] {
				counts[i]++
				nn.AddScaled(means[i], table.Vector(w), 1)
			}
			delete(texts, word) // a file may repeat it
		}
		for i, sum := range means {
			for j := range sum {
				sum[j] /= max(counts[i], 1)
			}
		}
		return means, nil
	}
}

// Similarities returns, for each candidate, the mean cosine between its texts and the target's, which
// is how multi-step transfer chooses a related data set. It draws at most the given rows from each.
func Similarities(ctx context.Context, embed Embedder, rows int, target Data, candidates ...Data) ([]float64, error) {
	var all []Row
	var sizes []int
	for _, d := range append([]Data{target}, candidates...) {
		drawn, err := d.draw(ctx, rows)
		if err != nil {
			return nil, err
		}
		all, sizes = append(all, drawn...), append(sizes, len(drawn))
	}
	embedded, err := embed(ctx, all)
	if err != nil {
		return nil, err
	}
	// The mean of the cosines of all pairs is the dot product of the two mean directions.
	centre, embedded := meanDirection(embedded[:sizes[0]]), embedded[sizes[0]:]
	similarities := make([]float64, len(candidates))
	for i, size := range sizes[1:] {
		for j, v := range meanDirection(embedded[:size]) {
			similarities[i] += v * centre[j]
		}
		embedded = embedded[size:]
	}
	return similarities, nil
}

// draw returns the texts of up to n rows, chosen evenly from a stream of any length.
func (d Data) draw(ctx context.Context, n int) (drawn []Row, err error) {
	r, seen := rand.New(rand.NewPCG(1, 1)), 0
	for chunk, err := range d.Chunks(ctx) {
		if err != nil {
			return nil, err
		}
		for _, row := range chunk {
			row = Row{Text: row.Text, File: row.File, Line: row.Line}
			if seen++; len(drawn) < n {
				drawn = append(drawn, row)
			} else if i := r.IntN(seen); i < n {
				drawn[i] = row
			}
		}
	}
	if len(drawn) == 0 {
		return nil, errors.New("a data set to compare has no rows")
	}
	return drawn, nil
}

func meanDirection(vectors [][]float32) []float64 {
	mean := make([]float64, len(vectors[0]))
	for _, vector := range vectors {
		square := 1e-30
		for _, v := range vector {
			square += float64(v) * float64(v)
		}
		for j, v := range vector {
			mean[j] += float64(v) / math.Sqrt(square) / float64(len(vectors))
		}
	}
	return mean
}
