package backbones

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/sentizoo/sentizoo/internal/kernel"
	"github.com/sentizoo/sentizoo/internal/parallel"
	"github.com/sentizoo/sentizoo/registry"
)

// grams finds the hashed n-grams of texts. It is not safe for concurrent use.
type grams struct {
	order, buckets int
	unknown        int32
	seen           []int32 // an open-addressed set, several times faster than a map for this job
}

func newGrams(order, buckets int, encoder registry.Encoder) *grams {
	g := &grams{order: order, buckets: buckets, unknown: -1}
	if id, ok := encoder.Special("unknown"); ok {
		g.unknown = id
	}
	return g
}

// of returns the distinct buckets of a text's n-grams, leaving out those with an unknown token.
// Saved models depend on this hash.
func (g *grams) of(ids []int32) []int32 {
	buckets, n := make([]int32, len(ids)*g.order), 0
	size := 4 << bits.Len(uint(len(buckets))) // so empty that a search seldom takes a second step
	g.seen = slices.Grow(g.seen[:0], size)[:size]
	seen, scale, unknown := g.seen, uint64(g.buckets), g.unknown
	clear(seen)
	for start := range ids {
		hash := uint64(0)
		for _, id := range ids[start:min(start+g.order, len(ids))] {
			if id == unknown {
				break
			}
			hash = (bits.RotateLeft64(hash, 29) + uint64(id) + 1) * 0x9e3779b97f4a7c15
			mark := int32((hash>>32)*scale>>32) + 1 // the bucket, counted from 1
			slot := int(mark) & (len(seen) - 1)
			for min(uint32(seen[slot]), uint32(seen[slot]^mark)) != 0 { // neither empty nor this one
				slot = (slot + 1) & (len(seen) - 1)
			}
			// Whether an n-gram is new cannot be predicted, so there is no branch on it.
			buckets[n], n, seen[slot] = mark-1, n+int(uint32(seen[slot]-1)>>31), mark
		}
	}
	return buckets[:n]
}

// bagsOf makes a bag of each text's buckets.
func bagsOf(texts []registry.Tokens, g *grams, bag func(buckets []int32) registry.Bag) []registry.Bag {
	bags, tokens := make([]registry.Bag, len(texts)), 0
	for _, t := range texts {
		tokens += len(t.IDs)
	}
	parallel.Shares(len(texts), (tokens/max(len(texts), 1)+1)*g.order*kernel.CopyCost, func(from, to int) {
		own := *g
		for i := from; i < to; i++ {
			bags[i] = bag(own.of(texts[i].IDs))
		}
	})
	return bags
}

// A census counts, for each class, the texts that hold each bucket.
type census struct {
	counts        [][]float32 // [class][bucket]
	texts, totals []float64   // of each class: its texts, and 1 + the sum of its counts
}

// census counts a role's training texts for a layer. With no classifier, they are all of one class.
func (g grams) census(h registry.Host, layer registry.Ref, role registry.Role, classifier registry.Ref) (*census, error) {
	input, _ := h.Source(layer)
	b := h.Training(role)
	classes, n := make([]int32, b.Size), 1
	if classifier != "" {
		_, names := h.Layer(classifier).(registry.Classifier).Labels()
		if classes, n = b.Classes[classifier], len(names); slices.Contains(classes, -1) {
			return nil, fmt.Errorf("no stage trains %s on the %s data, so its classes cannot be counted", classifier, role)
		}
	}
	c := &census{make([][]float32, n), make([]float64, n), make([]float64, n)}
	parallel.For(n, 0, func(class int) {
		own := grams{order: g.order, buckets: g.buckets, unknown: g.unknown}
		counts, texts, total := make([]float32, g.buckets), 0, 1
		for i, t := range b.Tokens[input] {
			if classes[i] == int32(class) {
				buckets := own.of(t.IDs)
				for _, bucket := range buckets {
					counts[bucket]++
				}
				texts, total = texts+1, total+len(buckets)
			}
		}
		c.counts[class], c.texts[class], c.totals[class] = counts, float64(texts), float64(total)
	})
	return c, nil
}

// frequency is the number of texts that hold a bucket.
func (c *census) frequency(bucket int32) (texts float64) {
	for _, counts := range c.counts {
		texts += float64(counts[bucket])
	}
	return texts
}

func (c *census) size() (texts float64) {
	for _, n := range c.texts {
		texts += n
	}
	return texts
}

// logCountRatio compares the classes in which a bucket is most and least common, with add-one smoothing.
func (c *census) logCountRatio(bucket int32) float64 {
	least, most, largest := math.Inf(1), 0.0, slices.Max(c.totals)
	for class, counts := range c.counts {
		rate := 1 + float64(counts[bucket])*largest/c.totals[class]
		least, most = min(least, rate), max(most, rate)
	}
	return math.Log(most / least)
}

// information is the mutual information between a text's class and whether it holds a bucket.
func (c *census) information(bucket int32) (nats float64) {
	n, holding := c.size(), c.frequency(bucket)
	term := func(joint, margin, class float64) float64 {
		if joint == 0 {
			return 0
		}
		return joint / n * math.Log(joint*n/(margin*class))
	}
	for class, texts := range c.texts {
		count := float64(c.counts[class][bucket])
		nats += term(count, holding, texts) + term(texts-count, n-holding, texts)
	}
	return nats
}

// occupied lists the buckets that some text holds.
func (c *census) occupied() (buckets []int32) {
	for bucket := range int32(len(c.counts[0])) {
		if c.frequency(bucket) > 0 {
			buckets = append(buckets, bucket)
		}
	}
	return buckets
}

// best returns the n buckets with the highest scores, best first.
func best(buckets []int32, n int, score func(bucket int32) float64) []int32 {
	type scored struct {
		bucket int32
		score  float64
	}
	all := make([]scored, len(buckets))
	for i, bucket := range buckets {
		all[i] = scored{bucket, score(bucket)}
	}
	slices.SortFunc(all, func(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.bucket, b.bucket)) })
	top := make([]int32, min(n, len(all)))
	for i := range top {
		top[i] = all[i].bucket
	}
	return top
}
