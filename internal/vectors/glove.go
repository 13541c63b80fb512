package vectors

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sentizoo/sentizoo/internal/parallel"
	"github.com/sentizoo/sentizoo/nn"
)

// A pair is two words, and how often they stand near each other: 1/distance for each time.
type pair struct {
	word, context int32
	count         float32
}

// cooccurrences counts the pairs. Each worker takes some of the words, so that none needs a lock.
func cooccurrences(c Corpus, o Options) []pair {
	type place struct{ text, at int32 }
	places := make([][]place, c.Words)
	for i, text := range c.Texts {
		for at, id := range text {
			places[id] = append(places[id], place{int32(i), int32(at)})
		}
	}
	shares := make([][]pair, o.Workers)
	parallel.For(o.Workers, o.Workers, func(worker int) {
		counts, met := make([]float32, c.Words), []int32{}
		for word := worker; word < c.Words; word += o.Workers {
			for _, p := range places[word] {
				text, at := c.Texts[p.text], int(p.at)
				for i := max(0, at-o.Window); i < min(at+o.Window+1, len(text)); i++ {
					if i == at {
						continue
					}
					if counts[text[i]] == 0 {
						met = append(met, text[i])
					}
					counts[text[i]] += 1 / float32(max(i-at, at-i))
				}
			}
			for _, context := range met {
				shares[worker], counts[context] = append(shares[worker], pair{int32(word), context, counts[context]}), 0
			}
			met = met[:0]
		}
	})
	return slices.Concat(shares...)
}

// glove fits wᵢ·w̃ⱼ + bᵢ + b̃ⱼ to log Xᵢⱼ, weighted by min(Xᵢⱼ/10, 1)^¾ (Pennington et al., 2014), and
// returns w + w̃. It uses AdaGrad with one sum of squares for each vector.
func glove(ctx context.Context, c Corpus, o Options) []float32 {
	r, pairs := rand.New(rand.NewPCG(o.Seed, 0)), cooccurrences(c, o)
	r.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
	vectors, rate := newMatrix(2*c.Words, o.Dim, 0.5/float32(o.Dim), r), float32(cmp.Or(o.Rate, 0.05))
	states := slices.Repeat([]struct{ bias, biasSquares, squares float32 }{{0, 1, 1}}, 2*c.Words)
	root := func(x float32) float32 { return float32(math.Sqrt(float64(x))) }
	inShards(ctx, len(pairs), 1<<14, o, func(from, to int, _ float32, _ *rand.Rand) {
		old := make([]float32, o.Dim)
		for _, p := range pairs[from:to] {
			rows := [2]int32{p.word, int32(c.Words) + p.context}
			word, context := vectors.row(rows[0]), vectors.row(rows[1])
			miss := nn.Inner(word, context) + states[rows[0]].bias + states[rows[1]].bias - float32(math.Log(float64(p.count)))
			x := min(p.count/10, 1)
			gradient := root(x*root(x)) * miss
			copy(old, word)
			for side, other := range [2][]float32{context, old} {
				s := &states[rows[side]]
				nn.AddScaled(vectors.row(rows[side]), other, -rate*gradient/root(s.squares))
				s.bias -= rate * gradient / root(s.biasSquares)
				s.squares += gradient * gradient * nn.Inner(other, other) / float32(o.Dim)
				s.biasSquares += gradient * gradient
			}
		}
	})
	words := vectors.values[:c.Words*o.Dim]
	nn.AddScaled(words, vectors.values[len(words):], 1)
	return words
}
