package heads

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

// A lastLayer is a classifier's last product, on the host.
type lastLayer struct {
	weight []float32 // [features, classes]
	bias   []float32
}

func readLastLayer(h registry.Host, classifier registry.Ref) (lastLayer, error) {
	weight, ok := h.Weight(string(classifier) + "/logits/weight")
	bias, _ := h.Weight(string(classifier) + "/logits/bias")
	if !ok {
		return lastLayer{}, fmt.Errorf("%s must be a layer of type classifier that has been trained", classifier)
	}
	return lastLayer{weight.Values, bias.Values}, nil
}

func (l lastLayer) write(h registry.Host, classifier registry.Ref) {
	classes := len(l.bias)
	h.SetWeight(string(classifier)+"/logits/weight", registry.Tensor{Dims: []int{len(l.weight) / classes, classes}, Values: l.weight})
	h.SetWeight(string(classifier)+"/logits/bias", registry.Tensor{Dims: []int{classes}, Values: l.bias})
}

func (l lastLayer) logits(features []float32) []float32 {
	logits := slices.Clone(l.bias)
	for j, x := range features {
		nn.AddScaled(logits, l.weight[j*len(logits):], x)
	}
	return logits
}

// An example is a text's features and its class.
type example struct {
	features []float32
	class    int
}

func (l lastLayer) right(examples []example) (n int) {
	for _, e := range examples {
		if nn.Best(l.logits(e.features)) == e.class {
			n++
		}
	}
	return n
}

// standardise returns the examples with features of mean 0, each scaled so that all have about the same
// spread and a text's have about length 1. One learning rate then suits any model.
func standardise(examples []example) (standard []example, means, scales []float32) {
	dim, n := len(examples[0].features), float32(len(examples))
	means, scales = make([]float32, dim), make([]float32, dim)
	for _, e := range examples {
		nn.AddScaled(means, e.features, 1/n)
	}
	total := float32(1e-12)
	for _, e := range examples {
		for j, x := range e.features {
			square := (x - means[j]) * (x - means[j]) / n
			scales[j], total = scales[j]+square, total+square
		}
	}
	for j, variance := range scales { // the mean variance keeps a feature that hardly varies from being blown up
		scales[j] = float32(1 / math.Sqrt(float64(variance*float32(dim)*0.9+total*0.1)))
	}
	for _, e := range examples {
		z := make([]float32, dim)
		for j, x := range e.features {
			z[j] = (x - means[j]) * scales[j]
		}
		standard = append(standard, example{z, e.class})
	}
	return standard, means, scales
}

// tuned returns the layer after stochastic gradient descent on the examples' cross-entropy. What is
// trained is a·(the old logits) + Δ·z + b, where z is the standardised features, from a = 1 and Δ = 0.
// Only Δ decays.
func (l lastLayer) tuned(examples []example, epochs int, rate, decay float64, r *rand.Rand) lastLayer {
	standard, means, scales := standardise(examples)
	classes, dim := len(l.bias), len(means)
	old, spread := make([][]float32, len(examples)), 1.0
	for i, e := range examples {
		old[i] = l.logits(e.features)
		spread += math.Pow(float64(slices.Max(old[i])-slices.Min(old[i])), 2) / float64(len(examples))
	}
	a, b, delta := float32(1), make([]float32, classes), make([]float32, classes*dim) // [classes, dim]
	logits := make([]float32, classes)
	for epoch := range epochs {
		step := float32(rate * (1 - float64(epoch)/float64(epochs)))
		for _, i := range r.Perm(len(examples)) {
			z := standard[i].features
			for c := range logits {
				logits[c] = a*old[i][c] + b[c] + nn.Inner(delta[c*dim:][:dim], z)
			}
			errors := nn.Probabilities(logits)
			errors[examples[i].class]--
			for c, e := range errors {
				change := -step * float32(e)
				nn.AddScaled(delta[c*dim:][:dim], z, change)
				a, b[c] = a+change*old[i][c]/float32(spread), b[c]+change/4
			}
		}
		nn.AddScaled(delta, delta, float32(math.Expm1(-float64(step)*decay)))
	}
	tuned := lastLayer{make([]float32, len(l.weight)), b}
	nn.AddScaled(tuned.weight, l.weight, a)
	nn.AddScaled(tuned.bias, l.bias, a)
	for i, d := range delta {
		c, j := i/dim, i%dim
		tuned.weight[j*classes+c] += d * scales[j]
		tuned.bias[c] -= d * scales[j] * means[j]
	}
	return tuned
}
