package backbones

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/gomlx/compute"
	. "github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/sentizoo/sentizoo/registry"
)

// MSDA is the marginalised stacked denoising autoencoder of Chen et al. (2012). Each layer is the linear
// map that best restores its input from copies with features dropped, then a tanh. Its value is all the
// layers' outputs, side by side.
type MSDA struct {
	Features
	Layers int     `doc:"Autoencoders in the stack." min:"1" max:"10" learned:""`
	Noise  float64 `doc:"The chance that a feature is dropped." min:"0" below:"1"`
	Ridge  float64 `doc:"The L2 penalty on each map." min:"0"`
	Sample int     `doc:"The most texts, evenly spaced, that the layers after the first are fitted on. Their input is dense." min:"1"`
}

func init() {
	registry.Register(registry.Backbones, "msda", "Marginalised stacked denoising autoencoders over two domains' n-grams.",
		func() registry.Layer { return &MSDA{featureDefaults, 2, 0.7, 1e-3, 20000} })
}

// Forward applies the stack. A weight's last row is its bias.
func (m *MSDA) Forward(p registry.Pass, x registry.Value) registry.Value {
	d := len(m.Kept)
	layers := []*Node{Tanh(m.project(p, x, "layer_0", d))}
	for i := 1; i < m.Layers; i++ {
		below := Pad(layers[i-1], ScalarOne(p.Graph(), layers[0].DType()), compute.PadAxis{}, compute.PadAxis{End: 1})
		layers = append(layers, Tanh(p.Linear(below, p.Weight(fmt.Sprint("layer_", i), registry.Fill(0), d+1, d), nil)))
	}
	return registry.Vector(StopGradient(Concatenate(layers, -1)))
}

// Prepare solves for each layer in turn.
func (m *MSDA) Prepare(ctx context.Context, h registry.Host) error {
	if _, _, err := m.choose(h, ""); err != nil {
		return err
	}
	d, bags := len(m.Kept), m.training(h)
	s := scatter(bags, d+1)
	if all := bags; len(all) > m.Sample {
		bags = make([]registry.Bag, m.Sample)
		for i := range bags {
			bags[i] = all[i*len(all)/len(bags)]
		}
	}
	x := mat.NewDense(len(bags), d+1, nil) // the layer's input, with the constant feature
	for layer := 0; ; layer++ {
		w, err := m.denoiser(s)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if h.SetWeight(fmt.Sprint("layer_", layer), tensorOf(w)); layer == m.Layers-1 {
			return nil
		}
		y := mat.NewDense(len(bags), d, nil)
		if layer > 0 {
			multiply(y, x, w)
		} else { // where the input is sparse
			for i, bag := range bags {
				for _, feature := range bag.IDs {
					floats.Add(y.RawRowView(i), w.RawRowView(int(feature)))
				}
			}
		}
		x.Apply(func(i, j int, _ float64) float64 {
			if j == d {
				return 1
			}
			return math.Tanh(y.At(i, j))
		}, x)
		multiply(mat.NewDense(d+1, d+1, s.RawSymmetric().Data), x.T(), x)
	}
}

// denoiser returns W = E[Q]⁻¹E[P] for the scatter matrix S, where a feature survives with the chance q:
// E[Q]ᵢⱼ = Sᵢⱼqᵢqⱼ, but Sᵢᵢqᵢ on the diagonal, and E[P]ᵢⱼ = Sᵢⱼqᵢ. The constant feature always survives.
func (m *MSDA) denoiser(s *mat.SymDense) (*mat.Dense, error) {
	d := s.SymmetricDim() - 1
	survives := append(slices.Repeat([]float64{1 - m.Noise}, d), 1)
	q, p := mat.NewSymDense(d+1, nil), mat.NewDense(d+1, d, nil)
	p.Apply(func(i, j int, _ float64) float64 { return s.At(i, j) * survives[i] }, p)
	for i := range d + 1 {
		q.SetSym(i, i, s.At(i, i)*survives[i])
		for j := i + 1; j <= d; j++ {
			q.SetSym(i, j, s.At(i, j)*survives[i]*survives[j])
		}
	}
	return ridge(q, p, m.Ridge)
}
