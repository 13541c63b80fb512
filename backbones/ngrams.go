package backbones

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/sentizoo/sentizoo/internal/parallel"
	"github.com/sentizoo/sentizoo/registry"
)

// NGrams is a bag of hashed n-grams, as in fastText (Joulin et al., 2017). Each n-gram counts once,
// however often it occurs, and the bag's weights have length 1.
type NGrams struct {
	Order     int           `doc:"The longest n-gram." min:"1" max:"8"`
	Buckets   int           `doc:"Rows of the table that n-grams are hashed to." min:"1" max:"268435456" learned:""`
	Dim       int           `doc:"The width of a row." min:"1"`
	Weighting string        `doc:"How much an n-gram counts. tfidf: by its rarity. nb: by how well it tells the classes apart (Wang and Manning, 2012)." enum:"none,tfidf,nb" learned:""`
	Of        registry.Ref  `doc:"For nb, the classifier whose classes are meant."`
	Data      registry.Role `doc:"The role that the weighting is counted on."`
}

func init() {
	registry.Register(registry.Backbones, "ngrams", "A fastText-like bag of hashed n-grams, with optional NB or TF-IDF weighting.",
		func() registry.Layer {
			return &NGrams{Order: 2, Buckets: 1 << 20, Dim: 8, Weighting: "none", Data: "train"}
		})
}

// Validate needs a classifier for NB weights.
func (n *NGrams) Validate() error {
	if n.Weighting == "nb" && n.Of == "" {
		return errors.New("weighting nb needs `of`, the classifier whose classes it counts")
	}
	return nil
}

// Classifiers names the classifier that it reads.
func (n *NGrams) Classifiers() []registry.Ref { return []registry.Ref{n.Of} }

// Forms reads ids and gives one vector per text.
func (n *NGrams) Forms() (reads, gives registry.Form) { return registry.IDs, registry.Pooled }

// Forward sums each bag on the host. The table starts at zero, so an n-gram that training never saw
// says nothing.
func (n *NGrams) Forward(p registry.Pass, x registry.Value) registry.Value {
	var importance []float32
	if n.Weighting != "none" {
		importance = p.Constant("importance")
	}
	unknown := unknownOf(p.Encoder(x.Input))
	table := registry.Table{Name: "table", Init: registry.Fill(0), Rows: n.Buckets, Dim: n.Dim}
	return registry.Vector(p.Sum(table, func(b *registry.Batch) []registry.Bag {
		bags, set := make([]registry.Bag, b.Size), bucketSet{}
		for i, t := range b.Tokens[x.Input] {
			bags[i] = weigh(n.buckets(t.IDs, unknown, &set), importance)
		}
		return bags
	}))
}

func unknownOf(encoder registry.Encoder) int32 {
	if id, ok := encoder.Special("unknown"); ok {
		return id
	}
	return -1
}

// buckets returns the distinct buckets of a text's n-grams, leaving out those with an unknown token.
// Saved models depend on this hash.
func (n *NGrams) buckets(ids []int32, unknown int32, seen *bucketSet) []int32 {
	buckets := make([]int32, 0, len(ids)*n.Order)
	seen.reset(cap(buckets))
	for start := range ids {
		hash := uint64(0)
		for _, id := range ids[start:min(start+n.Order, len(ids))] {
			if id == unknown {
				break
			}
			hash = (bits.RotateLeft64(hash, 29) + uint64(id) + 1) * 0x9e3779b97f4a7c15
			if bucket := int32((hash >> 32) * uint64(n.Buckets) >> 32); seen.add(bucket) {
				buckets = append(buckets, bucket)
			}
		}
	}
	return buckets
}

// weigh gives each bucket its importance, or 1 if there is none, and scales the bag to length 1.
func weigh(buckets []int32, importance []float32) registry.Bag {
	weights, square := make([]float32, len(buckets)), float32(1e-12)
	for i, bucket := range buckets {
		if weights[i] = 1; importance != nil {
			weights[i] = importance[bucket]
		}
		square += weights[i] * weights[i]
	}
	scale := float32(1 / math.Sqrt(float64(square)))
	for i := range weights {
		weights[i] *= scale
	}
	return registry.Bag{IDs: buckets, Weights: weights}
}

// Prepare counts the texts that hold each bucket, and keeps its importance. That of a bucket which
// no text holds is 0.
func (n *NGrams) Prepare(_ context.Context, h registry.Host) error {
	if n.Weighting == "none" {
		return nil
	}
	input, encoder := h.Source(h.Inputs()[0])
	b := h.Training(n.Data)
	classes := make([]int32, b.Size)
	if n.Weighting == "nb" {
		if classes = b.Classes[n.Of]; len(classes) == 0 || slices.Contains(classes, -1) {
			return fmt.Errorf("weighting nb: no stage trains %s on the %s data", n.Of, n.Data)
		}
	}
	counts := make([][]float32, slices.Max(classes)+1) // [class][bucket]
	totals := make([]float64, len(counts))
	parallel.For(len(counts), 0, func(class int) {
		counts[class], totals[class] = make([]float32, n.Buckets), 1
		set := bucketSet{}
		for i, t := range b.Tokens[input] {
			if classes[i] == int32(class) {
				for _, bucket := range n.buckets(t.IDs, unknownOf(encoder), &set) {
					counts[class][bucket]++
					totals[class]++
				}
			}
		}
	})
	importance := make([]float32, n.Buckets)
	for bucket := range importance {
		if n.Weighting == "nb" {
			importance[bucket] = logCountRatio(counts, totals, bucket)
		} else if texts := counts[0][bucket]; texts > 0 {
			importance[bucket] = float32(1 + math.Log(float64(1+b.Size)/float64(1+texts)))
		}
	}
	h.SetWeight("importance", registry.Tensor{Dims: []int{n.Buckets}, Values: importance})
	return nil
}

// logCountRatio compares the classes in which a bucket is most and least common, with add-one smoothing.
func logCountRatio(counts [][]float32, totals []float64, bucket int) float32 {
	least, most, largest := math.Inf(1), 0.0, slices.Max(totals)
	for class := range counts {
		rate := 1 + float64(counts[class][bucket])*largest/totals[class]
		least, most = min(least, rate), max(most, rate)
	}
	return float32(math.Log(most / least))
}

// A bucketSet is an open-addressed set, several times faster than a map for this job.
type bucketSet struct{ slots []int32 }

func (s *bucketSet) reset(size int) {
	size = 2 << bits.Len(uint(size))
	s.slots = slices.Grow(s.slots[:0], size)[:size]
	clear(s.slots)
}

// add reports whether the bucket is new.
func (s *bucketSet) add(bucket int32) bool {
	for i := int(bucket); ; i++ {
		slot := &s.slots[i&(len(s.slots)-1)]
		if *slot == bucket+1 {
			return false
		}
		if *slot == 0 {
			*slot = bucket + 1
			return true
		}
	}
}
