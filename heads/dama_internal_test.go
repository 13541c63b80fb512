package heads

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/registry"
)

func TestAlgorithm1(t *testing.T) {
	const worse, same, better = 0.7, 0.8, 0.9
	s := &ScaleLambda{Alpha: 1.5, Beta: 2, Window: 3, Rounds: 4, Limit: 500}
	for name, c := range map[string]struct {
		trials []trial
		lambda float64
		done   bool
	}{
		"better: keep it":                     {[]trial{{90, better, 1}}, 90, true},
		"worse: divide by α":                  {[]trial{{-90, worse, 1}}, -60, false},
		"worse after level: the first level":  {[]trial{{30, same, 2}, {60, same, 1}, {120, worse, 1}}, 30, true},
		"level: multiply by β":                {[]trial{{90, same, 1}}, 180, false},
		"level after worse: multiply by β":    {[]trial{{135, worse, 1}, {90, worse, 1}, {60, same, 1}}, 120, false},
		"level t times: the lowest loss":      {[]trial{{10, same, 3}, {20, same, 1}, {40, same, 2}}, 20, true},
		"level t times with one loss: first":  {[]trial{{10, same, 1}, {20, same, 1}, {40, same, 1}}, 10, true},
		"level, but β would pass the limit":   {[]trial{{-300, same, 1}}, -300, true},
		"still worse after N_T rounds: λ = 0": {slices.Repeat([]trial{{9, worse, 1}}, 5), 0, true},
	} {
		if lambda, done := s.next(same, c.trials); lambda != c.lambda || done != c.done {
			t.Errorf("%s: got %v, %v; want %v, %v", name, lambda, done, c.lambda, c.done)
		}
	}
}

// Mix sees only dot products. Here the projections are done on the vectors themselves.
func TestPCGrad(t *testing.T) {
	gradients := [][]float64{{1, 0, 0.5}, {-1, 1, 0}, {0.2, -2, 1}, {1, 1, 1}}
	dots, want, r := make([][]float64, len(gradients)), make([]float64, 3), rand.New(rand.NewPCG(1, 2))
	for i, g := range gradients {
		projected := slices.Clone(g)
		for _, j := range r.Perm(len(gradients)) {
			if dot := floats.Dot(projected, gradients[j]); j != i && dot < 0 {
				floats.AddScaled(projected, -dot/floats.Dot(gradients[j], gradients[j]), gradients[j])
			}
		}
		floats.Add(want, projected)
		for _, h := range gradients {
			dots[i] = append(dots[i], floats.Dot(g, h))
		}
	}
	got := make([]float64, 3)
	for i, share := range (&PCGrad{}).Mix(dots, rand.New(rand.NewPCG(1, 2))) {
		floats.AddScaled(got, share, gradients[i])
	}
	check.Close(t, "the combined gradient", got, want, 1e-12)

	b := &registry.Batch{Classes: map[registry.Ref][]int32{"domain": {2, 0, 2}}}
	check.Equal(t, "by domain", (&PCGrad{Per: "domain"}).Tasks(b, nil), []registry.Task{{Rows: []int{1}}, {Rows: []int{0, 2}}})
	check.Equal(t, "by loss", (&PCGrad{}).Tasks(b, []string{"a", "b"}), []registry.Task{{Losses: []string{"a"}}, {Losses: []string{"b"}}})
}
