package backbones

import (
	"errors"
	"slices"

	. "github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/mat"

	"github.com/sentizoo/sentizoo/internal/distinct"
	"github.com/sentizoo/sentizoo/internal/parallel"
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

// scatter is XᵀX, where X has a row for each bag. It sorts the bags, and counts one row of the upper half at a time
// from some thousand of them, so that both are in the cache.
func scatter(bags []registry.Bag, features int) *mat.SymDense {
	values := make([]float64, features*features)
	parallel.For(len(bags), 0, func(i int) { slices.Sort(bags[i].IDs) })
	tails := make([][][]int32, features) // for each feature, the bags that hold it, from there on
	for some := range slices.Chunk(bags, 4096) {
		for _, bag := range some {
			for j, feature := range bag.IDs {
				tails[feature] = append(tails[feature], bag.IDs[j:])
			}
		}
		parallel.For(features, 0, func(i int) {
			row := values[i*features:][:features]
			for _, tail := range tails[i] {
				for _, j := range tail {
					row[j]++
				}
			}
			tails[i] = tails[i][:0]
		})
	}
	return mat.NewSymDense(features, values)
}

// ridge returns (q + λI)⁻¹p, and changes q.
func ridge(q *mat.SymDense, p mat.Matrix, lambda float64) (*mat.Dense, error) {
	for i := range q.SymmetricDim() {
		q.SetSym(i, i, q.At(i, i)+lambda)
	}
	var factors mat.Cholesky
	if !factors.Factorize(q) {
		return nil, errors.New("the features are too much alike; raise ridge")
	}
	solution := &mat.Dense{}
	return solution, factors.SolveTo(solution, p)
}

func tensorOf(m mat.Matrix) registry.Tensor {
	rows, columns := m.Dims()
	t := registry.Tensor{Dims: []int{rows, columns}, Values: make([]float32, rows*columns)}
	for i := range t.Values {
		t.Values[i] = float32(m.At(i/columns, i%columns))
	}
	return t
}
