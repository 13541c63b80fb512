package backbones

import (
	"cmp"
	"errors"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/sentizoo/sentizoo/internal/kernel"
	"github.com/sentizoo/sentizoo/internal/parallel"
	"github.com/sentizoo/sentizoo/registry"
)

// This is the linear algebra of the layers that are fitted in closed form.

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
	const block = 64 // columns, which stay in the cache
	solution := mat.DenseCopyOf(p)
	rows, columns := solution.Dims()
	failures := make([]error, (columns+block-1)/block)
	parallel.For(len(failures), 0, func(i int) {
		part, solved := solution.Slice(0, rows, i*block, min((i+1)*block, columns)).(*mat.Dense), &mat.Dense{}
		failures[i] = factors.SolveTo(solved, part)
		part.Copy(solved)
	})
	return solution, cmp.Or(failures...)
}

// multiply sets to to a·b. Vector code does that in float32, many times faster.
func multiply(to *mat.Dense, a, b mat.Matrix) {
	if !kernel.Available {
		to.Mul(a, b)
		return
	}
	right := tensorOf(b)
	m, rows := kernel.Pack(right.Values, right.Dims[0], right.Dims[1], right.Dims[1], 1), to.RawMatrix().Rows
	product := make([]float32, rows*m.Stride)
	m.Affine(product, tensorOf(a).Values, make([]float32, m.Stride), parallel.Worth(rows*len(right.Values)))
	to.Apply(func(i, j int, _ float64) float64 { return float64(product[i*m.Stride+j]) }, to)
}

func tensorOf(m mat.Matrix) registry.Tensor {
	rows, columns := m.Dims()
	t := registry.Tensor{Dims: []int{rows, columns}, Values: make([]float32, rows*columns)}
	for i := range t.Values {
		t.Values[i] = float32(m.At(i/columns, i%columns))
	}
	return t
}
