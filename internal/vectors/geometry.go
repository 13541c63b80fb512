package vectors

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/sentizoo/sentizoo/nn"
)

// A Neighbour is a row of a table, and its cosine with some vector.
type Neighbour struct {
	Row    int
	Cosine float64
}

// Nearest returns the n rows with the highest cosine, best first.
func (t *Table) Nearest(vector []float32, n int) (nearest []Neighbour) {
	square := float64(nn.Inner(vector, vector))
	for i := range len(t.Values) / t.Dim {
		row := t.Vector(i)
		found := Neighbour{i, float64(nn.Inner(row, vector)) / math.Sqrt(square*float64(nn.Inner(row, row))+1e-30)}
		if at, _ := slices.BinarySearchFunc(nearest, found, func(a, b Neighbour) int {
			return cmp.Or(cmp.Compare(b.Cosine, a.Cosine), a.Row-b.Row)
		}); at < n {
			nearest = slices.Insert(nearest, at, found)[:min(len(nearest)+1, n)]
		}
	}
	return nearest
}

// Reduce replaces each vector by its first principal components.
func (t *Table) Reduce(dim int) error {
	rows := len(t.Values) / t.Dim
	if dim > t.Dim || rows < 2 {
		return errors.New("there are too few vectors, or they have too few dimensions, for that many principal components")
	}
	x := mat.NewDense(rows, t.Dim, nil)
	x.Apply(func(i, j int, _ float64) float64 { return float64(t.Values[i*t.Dim+j]) }, x)
	means := make([]float64, t.Dim)
	for j := range means {
		means[j] = stat.Mean(mat.Col(nil, j, x), nil)
	}
	x.Apply(func(_, j int, v float64) float64 { return v - means[j] }, x)
	var (
		scatter      mat.SymDense
		eigen        mat.EigenSym
		axes, scores mat.Dense
	)
	if scatter.SymOuterK(1, x.T()); !eigen.Factorize(&scatter, true) {
		return errors.New("the vectors have no principal components")
	}
	eigen.VectorsTo(&axes) // in rising order
	scores.Mul(x, axes.Slice(0, t.Dim, t.Dim-dim, t.Dim))
	t.Dim, t.Values = dim, t.Values[:rows*dim]
	for i := range t.Values {
		t.Values[i] = float32(scores.At(i/dim, dim-1-i%dim))
	}
	return nil
}
