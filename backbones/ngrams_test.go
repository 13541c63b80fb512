package backbones_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/fixture"
	"github.com/sentizoo/sentizoo/registry"
)

// With a table of ones, a text's value is the sum of its n-grams' weights over their length. That can
// be worked out from the n-grams themselves, with no hashing.
func TestNGramWeights(t *testing.T) {
	for weighting, importance := range map[string]func(texts [2]float64, totals [2]float64) float64{
		"none":  func(_, _ [2]float64) float64 { return 1 },
		"tfidf": func(texts, _ [2]float64) float64 { return 1 + math.Log(6/(1+texts[0]+texts[1])) },
		"nb": func(texts, totals [2]float64) float64 {
			most := max(totals[0], totals[1])
			return math.Abs(math.Log((1 + texts[0]*most/totals[0]) / (1 + texts[1]*most/totals[1])))
		},
	} {
		const buckets = 1 << 20
		p := fixture.Probe(t, check.Must(config.Load("ngrams", "data.train.validation=0",
			fmt.Sprintf("model.bag={order: 2, dim: 1, buckets: %d, weighting: %s}", buckets, weighting))), "go")
		p.SetWeight("bag/table", registry.Tensor{Dims: []int{buckets, 1}, Values: slices.Repeat([]float32{1}, buckets)})

		b := p.Training("")
		grams, counts, totals := make([]map[string]bool, b.Size), map[string][2]float64{}, [2]float64{1, 1}
		for i, tokens := range b.Tokens["words"] {
			grams[i] = map[string]bool{}
			for at := range tokens.IDs {
				grams[i][fmt.Sprint(tokens.IDs[at:at+1])] = true
				grams[i][fmt.Sprint(tokens.IDs[at:min(at+2, len(tokens.IDs))])] = true
			}
			for gram := range grams[i] {
				count := counts[gram]
				count[b.Classes["label"][i]]++
				totals[b.Classes["label"][i]]++
				counts[gram] = count
			}
		}
		for i, got := range check.Must(p.Evaluate(t.Context(), b, "bag")) {
			sum, square := 0.0, 0.0
			for gram := range grams[i] {
				weight := importance(counts[gram], totals)
				sum, square = sum+weight, square+weight*weight
			}
			check.Close(t, weighting, got, []float64{sum / math.Sqrt(square)}, 1e-5)
		}
	}
}
