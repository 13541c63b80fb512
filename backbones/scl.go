package backbones

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/sentizoo/sentizoo/registry"
)

// SCL is structural correspondence learning (Blitzer et al., 2006 and 2007). Linear predictors learn each
// pivot, an n-gram that both domains use, from the other n-grams. A text's value is its projection on the
// predictors' main directions, in which words that behave alike in the two domains lie together.
type SCL struct {
	Features
	Pivots   int          `doc:"How many of the n-grams are pivots. At most half of them are." min:"1"`
	MinCount int          `doc:"The fewest texts of each domain that a pivot is in." min:"1"`
	Of       registry.Ref `doc:"A classifier. If set, pivots are chosen by mutual information with its classes (SCL-MI), and else by frequency."`
	Dim      int          `doc:"The directions that are kept." min:"1" learned:""`
	Ridge    float64      `doc:"The L2 penalty on the predictors." min:"0"`
}

func init() {
	registry.Register(registry.Backbones, "scl", "Structural correspondence learning: a projection learned from the n-grams that two domains share.",
		func() registry.Layer {
			return &SCL{Features: featureDefaults, Pivots: 200, MinCount: 5, Dim: 50, Ridge: 100}
		})
}

// Classifiers names the classifier that it reads.
func (s *SCL) Classifiers() []registry.Ref { return []registry.Ref{s.Of} }

// Forward is θx.
func (s *SCL) Forward(p registry.Pass, x registry.Value) registry.Value {
	return registry.Vector(s.project(p, x, "projection", s.Dim))
}

// Prepare finds θ, and scales it so that the mean text's value has about length 1.
func (s *SCL) Prepare(_ context.Context, h registry.Host) error {
	source, target, err := s.choose(h, s.Of)
	if err != nil {
		return err
	}
	score := func(bucket int32) float64 { return min(source.frequency(bucket), target.frequency(bucket)) }
	shared := slices.DeleteFunc(slices.Clone(s.Kept), func(bucket int32) bool { return score(bucket) < float64(s.MinCount) })
	if s.Of != "" {
		score = source.information
	}
	pivots := best(shared, min(s.Pivots, len(s.Kept)/2), score)
	if len(pivots) == 0 {
		return errors.New("no n-gram is common enough in both domains to be a pivot; lower min_count")
	}
	bags := s.training(h)
	counts := scatter(bags, len(s.Kept)+1)
	w, err := s.predictors(counts, pivots)
	if err != nil {
		return err
	}
	var svd mat.SVD
	if !svd.Factorize(w, mat.SVDThinU) {
		return errors.New("the predictors have no singular value decomposition")
	}
	u := &mat.Dense{}
	svd.UTo(u)
	s.Dim = min(s.Dim, len(pivots))
	theta := u.Slice(0, len(s.Kept)+1, 0, s.Dim).(*mat.Dense)
	var squares mat.Dense
	squares.Product(theta.T(), counts, theta)
	theta.Scale(math.Sqrt(float64(len(bags))/max(mat.Trace(&squares), 1e-12)), theta)
	h.SetWeight("projection", tensorOf(theta))
	return nil
}

// predictors returns a column of least-squares weights for each pivot. Pivots and the constant get none.
func (s *SCL) predictors(counts *mat.SymDense, pivots []int32) (*mat.Dense, error) {
	n := counts.SymmetricDim()
	q, p := mat.NewSymDense(n, nil), mat.NewDense(n, len(pivots), nil)
	q.CopySym(counts)
	rows := make([]int, len(pivots))
	for j, pivot := range pivots {
		rows[j], _ = slices.BinarySearch(s.Kept, pivot)
		p.SetCol(j, mat.Col(nil, rows[j], counts))
	}
	none := make([]float64, len(pivots))
	for _, row := range rows {
		p.SetRow(row, none)
		for i := range n {
			q.SetSym(row, i, 0)
		}
		q.SetSym(row, row, 1)
	}
	w, err := ridge(q, p, s.Ridge)
	if err == nil {
		w.SetRow(n-1, none)
	}
	return w, err
}
