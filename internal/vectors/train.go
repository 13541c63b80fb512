package vectors

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"runtime"
	"slices"

	"github.com/sentizoo/sentizoo/internal/parallel"
	"github.com/sentizoo/sentizoo/internal/suggest"
)

// A Corpus is texts as word ids.
type Corpus struct {
	Texts   [][]int32
	Classes []int32 // of each text, or -1; for the sentiment method
	Words   int     // the number of ids
}

// Methods lists the ways to train vectors.
var Methods = []string{"cbow", "skipgram", "glove", "sentiment"}

// Options say how vectors are trained.
type Options struct {
	Method   string
	Dim      int
	Window   int // words on each side
	Epochs   int
	Negative int     // noise words for each real one
	Sample   float64 // words with a larger share of the corpus than this are thinned out; 0 keeps all
	Rate     float64 // the first learning rate; 0 is the method's usual one
	Alpha    float64 // the word loss's share in the sentiment method
	Seed     uint64
	// Workers share the vectors without locks, so only a single one repeats exactly. 0 uses every core.
	Workers int
}

// Defaults are word2vec's usual settings.
var Defaults = Options{Method: "cbow", Dim: 100, Window: 5, Epochs: 5, Negative: 5, Sample: 1e-3, Alpha: 0.9, Seed: 1}

// Check says what is wrong with the options.
func (o Options) Check() error {
	switch {
	case !slices.Contains(Methods, o.Method):
		return suggest.Unknown("method", o.Method, Methods)
	case min(o.Dim, o.Window, o.Epochs, o.Negative) < 1 || o.Dim > maxDim:
		return errors.New("dim, window, epochs and negative must be at least 1, and dim at most 32768")
	case !(min(o.Sample, o.Rate, o.Alpha) >= 0 && o.Alpha <= 1) || o.Workers < 0:
		return errors.New("sample, rate and workers cannot be negative, and alpha lies between 0 and 1")
	}
	return nil
}

// Train returns a vector for each id, one after the other.
func Train(ctx context.Context, c Corpus, o Options) ([]float32, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(c.Texts, func(text []int32) bool { return len(text) > 1 }) {
		return nil, errors.New("no text has two words that are common enough to learn from")
	}
	o.Workers = cmp.Or(o.Workers, runtime.GOMAXPROCS(0))
	train := word2vec
	if o.Method == "glove" {
		train = glove
	}
	values := train(ctx, c, o)
	if slices.ContainsFunc(values, func(v float32) bool { return !isFinite(float64(v)) }) {
		return nil, errors.New("the vectors are not finite; try a lower rate")
	}
	return values, ctx.Err()
}

// A matrix is rows of equal length.
type matrix struct {
	values []float32
	dim    int
}

func (m matrix) row(i int32) []float32 { return m.values[int(i)*m.dim:][:m.dim] }

// newMatrix draws its values from ±reach.
func newMatrix(rows, dim int, reach float32, r *rand.Rand) matrix {
	m := matrix{make([]float32, rows*dim), dim}
	for i := range m.values {
		m.values[i] = reach * (2*r.Float32() - 1)
	}
	return m
}

// inShards has the workers go through n items, epoch after epoch, a shard at a time. A call gets the
// share of the training that came before it.
func inShards(ctx context.Context, n, shard int, o Options, do func(from, to int, progress float32, r *rand.Rand)) {
	shards := (n + shard - 1) / shard
	parallel.For(shards*o.Epochs, o.Workers, func(i int) {
		if from := i % shards * shard; ctx.Err() == nil {
			do(from, min(from+shard, n), float32(i)/float32(shards*o.Epochs), rand.New(rand.NewPCG(o.Seed, uint64(i)+1)))
		}
	})
}
