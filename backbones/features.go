package backbones

import (
	"errors"
	"slices"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/internal/distinct"
	"github.com/sentizoo/sentizoo/registry"
)

// Features is what mSDA and SCL have in common: whether a text holds each of the commonest n-grams of
// two domains. Both learn their weights in closed form before training, and keep them.
type Features struct {
	Order   int           `doc:"The longest n-gram." min:"1" max:"8" learned:""`
	Size    int           `doc:"How many n-grams are kept. The time grows with the cube of this." min:"2" max:"20000"`
	Data    registry.Role `doc:"The source's role."`
	Against registry.Role `doc:"The other domain's role."`
	Kept    []int32       `doc:"The hashes of those n-grams, in order." min:"0" learned:""`
}

var featureDefaults = Features{Order: 2, Size: 2000, Data: "train", Against: "target"}

const featureBuckets = 1 << 22

// Forms reads ids and gives one vector per text.
func (f *Features) Forms() (reads, gives registry.Form) { return registry.IDs, registry.Pooled }

// choose keeps the commonest n-grams, and returns a census of each domain. That of the source tells a
// classifier's classes apart, if one is named.
func (f *Features) choose(h registry.Host, classifier registry.Ref) (source, target *census, err error) {
	_, encoder := h.Source(h.Self())
	grams := newGrams(f.Order, featureBuckets, encoder)
	if source, err = grams.census(h, h.Self(), f.Data, classifier); err != nil {
		return nil, nil, err
	}
	if target, err = grams.census(h, h.Self(), f.Against, ""); err != nil {
		return nil, nil, err
	}
	all := slices.Compact(slices.Sorted(slices.Values(append(source.occupied(), target.occupied()...))))
	f.Kept = best(all, f.Size, func(bucket int32) float64 { return source.frequency(bucket) + target.frequency(bucket) })
	if slices.Sort(f.Kept); len(f.Kept) < 2 {
		return nil, nil, errors.New("the texts have fewer than 2 different n-grams")
	}
	return source, target, nil
}

// bags returns a function that gives the features that each text has, then the constant one, whose number is len(Kept).
func (f *Features) bags(encoder registry.Encoder) func([]registry.Tokens) []registry.Bag {
	var kept distinct.Set
	kept.Grow(8 * len(f.Kept)) // so empty that most other n-grams are turned away at once
	for _, bucket := range f.Kept {
		kept.Add(bucket)
	}
	return func(texts []registry.Tokens) []registry.Bag {
		return bagsOf(texts, newGrams(f.Order, featureBuckets, encoder), func(buckets []int32) registry.Bag {
			held := buckets[:0]
			for _, bucket := range buckets {
				if feature := kept.Number(bucket); feature >= 0 {
					held = append(held, int32(feature))
				}
			}
			return weigh(append(slices.Clip(held), int32(len(f.Kept))), nil, false)
		})
	}
}

// training returns the bags of both domains' texts.
func (f *Features) training(h registry.Host) []registry.Bag {
	input, encoder := h.Source(h.Self())
	return f.bags(encoder)(slices.Concat(h.Training(f.Data).Tokens[input], h.Training(f.Against).Tokens[input]))
}

// project multiplies each text's features by a weight that is not trained: [texts, dim].
func (f *Features) project(p registry.Pass, x registry.Value, name string, dim int) *Node {
	table, bags := registry.Table{Name: name, Init: registry.Fill(0), Rows: len(f.Kept) + 1, Dim: dim}, f.bags(p.Encoder(x.Input))
	return StopGradient(p.Sum(table, func(b *registry.Batch) []registry.Bag { return bags(b.Tokens[x.Input]) }))
}
