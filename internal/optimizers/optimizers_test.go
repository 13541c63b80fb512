package optimizers_test

import (
	"math"
	"testing"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/internal/optimizers"
	"github.com/sentizoo/sentizoo/internal/runtime"
	"github.com/sentizoo/sentizoo/registry"
)

// Each optimiser takes five steps down w³/3, beside its formula in float64.
func TestAgainstTheFormulas(t *testing.T) {
	const rate = 0.1
	for name, c := range map[string]struct {
		optimizer registry.Optimizer
		step      func(w, g, t float64, s *[2]float64) float64
	}{
		"sgd": {&optimizers.SGD{}, func(w, g, _ float64, _ *[2]float64) float64 { return w - rate*g }},
		"momentum": {&optimizers.SGD{Momentum: 0.9, WeightDecay: 0.1}, func(w, g, _ float64, s *[2]float64) float64 {
			s[0] = 0.9*s[0] + g + 0.1*w
			return w - rate*s[0]
		}},
		"adamw": {&optimizers.AdamW{Beta1: 0.9, Beta2: 0.999, Epsilon: 1e-8, WeightDecay: 0.2, L2: 0.3}, func(w, g, t float64, s *[2]float64) float64 {
			g += 0.3 * w
			s[0], s[1] = 0.9*s[0]+0.1*g, 0.999*s[1]+0.001*g*g
			return w*(1-rate*0.2) - rate*(s[0]/(1-math.Pow(0.9, t)))/(math.Sqrt(s[1]/(1-math.Pow(0.999, t)))+1e-8)
		}},
	} {
		for _, backendName := range check.Backends() {
			b := check.Must(runtime.Open(backendName))
			kernel := b.Kernel(func(x []*graph.Node) []*graph.Node {
				return c.optimizer.Apply(registry.Update{
					Step: x[0], Weight: x[1], Slots: x[2:], Gradient: graph.Square(x[1]), Rate: graph.Const(x[0].Graph(), float32(rate)),
				})
			})
			arrays, want, slots := []runtime.Buffer{b.Upload([]float32{1.5}, 1, 1)}, 1.5, [2]float64{}
			for range c.optimizer.Slots() {
				arrays = append(arrays, b.Upload([]float32{0}, 1, 1))
			}
			for step := 1.0; step <= 5; step++ {
				arrays = kernel.Call(append([]runtime.Buffer{b.Upload([]float32{float32(step)})}, arrays...)...)
				want = c.step(want, want*want, step, &slots)
			}
			check.Close(t, name+" on "+backendName, b.Download(arrays[0]), []float64{want}, 1e-5)
		}
	}
}
