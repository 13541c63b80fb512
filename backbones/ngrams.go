package backbones

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/blas/blas32"

	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

// NGrams is a bag of hashed n-grams, as in fastText (Joulin et al., 2017). Each n-gram counts once,
// however often it occurs.
type NGrams struct {
	Order     int           `doc:"The longest n-gram." min:"1" max:"8"`
	Buckets   int           `doc:"Rows of the table that n-grams are hashed to." min:"1" max:"268435456" learned:""`
	Dim       int           `doc:"The width of a row." min:"1"`
	Weighting string        `doc:"How much an n-gram counts. tfidf: by its rarity. nb: by how well it tells the classes apart (Wang and Manning, 2012)." enum:"none,tfidf,nb" learned:""`
	Select    int           `doc:"Keeps only this many n-grams: those with the most mutual information with the class. 0 keeps all." min:"0" learned:""`
	Normalize bool          `doc:"Scales each bag's weights to length 1."`
	Of        registry.Ref  `doc:"For nb and select, the classifier whose classes are meant."`
	Data      registry.Role `doc:"The role that the weighting is counted on."`
}

func init() {
	registry.Register(registry.Backbones, "ngrams", "A fastText-like bag of hashed n-grams, with optional NB or TF-IDF weighting.",
		func() registry.Layer {
			return &NGrams{Order: 2, Buckets: 1 << 20, Dim: 8, Weighting: "none", Normalize: true, Data: "train"}
		})
}

func (n *NGrams) supervised() bool { return n.Weighting == "nb" || n.Select > 0 }
func (n *NGrams) weighted() bool   { return n.Weighting != "none" || n.Select > 0 }

// Validate needs a classifier to count classes.
func (n *NGrams) Validate() error {
	if n.supervised() && n.Of == "" {
		return errors.New("weighting nb and select need `of`, the classifier whose classes they count")
	}
	return nil
}

// Classifiers names the classifier that it reads.
func (n *NGrams) Classifiers() []registry.Ref { return []registry.Ref{n.Of} }

// Forms reads ids and gives one vector per text.
func (n *NGrams) Forms() (reads, gives registry.Form) { return registry.IDs, registry.Pooled }

// Batching keeps the bags in the cache.
func (n *NGrams) Batching() registry.Batching { return registry.Batching{Tokens: 1 << 15} }

// Forward sums each bag on the host. The table starts at zero, so an n-gram that training never saw
// says nothing.
func (n *NGrams) Forward(p registry.Pass, x registry.Value) registry.Value {
	var importance []float32
	if n.weighted() {
		if importance = p.Constant("importance"); len(importance) != n.Buckets {
			panic(errors.New("the weight importance does not have a value for each bucket"))
		}
	}
	encoder := p.Encoder(x.Input)
	table := registry.Table{Name: "table", Init: registry.Fill(0), Rows: n.Buckets, Dim: n.Dim}
	return registry.Vector(p.Sum(table, func(b *registry.Batch) []registry.Bag {
		return bagsOf(b.Tokens[x.Input], newGrams(n.Order, n.Buckets, encoder), func(buckets []int32) registry.Bag {
			return weigh(buckets, importance, n.Normalize)
		})
	}))
}

// weigh gives each bucket its importance, or 1 if there is none.
func weigh(buckets []int32, importance []float32, normalize bool) registry.Bag {
	weights := make([]float32, len(buckets))
	if importance == nil {
		for i := range weights {
			weights[i] = 1
		}
	} else {
		for i, bucket := range buckets {
			weights[i] = importance[bucket]
		}
	}
	if normalize {
		blas32.Scal(float32(1/math.Sqrt(float64(nn.Inner(weights, weights)+1e-12))), blas32.Vector{N: len(weights), Inc: 1, Data: weights})
	}
	return registry.Bag{IDs: buckets, Weights: weights}
}

// Prepare keeps each bucket's importance. That of a bucket which no text holds is 0.
func (n *NGrams) Prepare(_ context.Context, h registry.Host) error {
	if !n.weighted() {
		return nil
	}
	var classifier registry.Ref
	if n.supervised() {
		classifier = n.Of
	}
	c, kept, err := n.count(h, h.Self(), n.Data, classifier)
	if err != nil {
		return err
	}
	importance := make([]float32, n.Buckets)
	for _, bucket := range kept {
		switch importance[bucket] = 1; n.Weighting {
		case "nb":
			importance[bucket] = float32(c.logCountRatio(bucket))
		case "tfidf":
			importance[bucket] = float32(1 + math.Log((1+c.size())/(1+c.frequency(bucket))))
		}
	}
	h.SetWeight("importance", registry.Tensor{Dims: []int{n.Buckets}, Values: importance})
	return nil
}

// count takes a census of a role, and returns it with the buckets that are kept.
func (n *NGrams) count(h registry.Host, self registry.Ref, role registry.Role, classifier registry.Ref) (*census, []int32, error) {
	_, encoder := h.Source(self)
	c, err := newGrams(n.Order, n.Buckets, encoder).census(h, self, role, classifier)
	if err != nil {
		return nil, nil, err
	}
	if n.Select > 0 {
		return c, best(c.occupied(), n.Select, c.information), nil
	}
	return c, c.occupied(), nil
}
