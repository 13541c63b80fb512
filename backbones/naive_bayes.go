package backbones

import (
	"context"
	"fmt"
	"math"

	"github.com/sentizoo/sentizoo/registry"
)

// NaiveBayes is multinomial naive Bayes on whether a text holds each n-gram. It fills a bag's table with
// log P(n-gram | class), and has the classifier that reads it add log P(class).
type NaiveBayes struct {
	Of        registry.Ref `doc:"The classifier."`
	Bag       registry.Ref `doc:"The ngrams layer that it reads, with weighting none and without normalize."`
	Smoothing float64      `doc:"Added to every count." min:"1e-9"`
}

func init() {
	registry.Register(registry.Steps, "naive_bayes", "Sets a bag of n-grams and its classifier to multinomial naive Bayes.",
		func() registry.Step { return &NaiveBayes{Of: "label", Bag: "bag", Smoothing: 1} })
}

// Supervises names the classifier.
func (nb *NaiveBayes) Supervises() registry.Ref { return nb.Of }

// Run counts. N-grams that no training text holds say nothing.
func (nb *NaiveBayes) Run(_ context.Context, h registry.Host) error {
	bag, ok := h.Layer(nb.Bag).(*NGrams)
	if !ok || bag.Normalize || bag.Weighting != "none" {
		return fmt.Errorf("%s must be an ngrams layer with weighting none and normalize false", nb.Bag)
	}
	c, kept, err := bag.count(h, nb.Bag, "", nb.Of)
	if err != nil {
		return err
	}
	classes := len(c.counts)
	table, identity, priors := make([]float32, bag.Buckets*classes), make([]float32, classes*classes), make([]float32, classes)
	for class, counts := range c.counts {
		total := 0.0
		for _, bucket := range kept {
			total += float64(counts[bucket]) + nb.Smoothing
		}
		for _, bucket := range kept {
			// Times the number of n-grams, which no class gains by, the values stay near 0.
			table[int(bucket)*classes+class] = float32(math.Log((float64(counts[bucket]) + nb.Smoothing) / total * float64(len(kept))))
		}
		identity[class*classes+class], priors[class] = 1, float32(math.Log(max(c.texts[class], 0.5)/c.size()))
	}
	bag.Dim = classes
	h.SetWeight(string(nb.Bag)+"/table", registry.Tensor{Dims: []int{bag.Buckets, classes}, Values: table})
	h.SetWeight(string(nb.Of)+"/logits/weight", registry.Tensor{Dims: []int{classes, classes}, Values: identity})
	h.SetWeight(string(nb.Of)+"/logits/bias", registry.Tensor{Dims: []int{classes}, Values: priors})
	return nil
}
