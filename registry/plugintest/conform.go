package plugintest

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/data"
	"github.com/sentizoo/sentizoo/internal/engine"
	"github.com/sentizoo/sentizoo/internal/fixture"
	"github.com/sentizoo/sentizoo/internal/runtime"
	"github.com/sentizoo/sentizoo/internal/safetensors"
)

// tolerance is how far two ways of computing one number may differ.
const tolerance = 1e-4

func conform(t *testing.T, backbone, part Plugin) {
	start := func(backend string) *engine.Probe {
		c, err := compose(backbone, part)
		check.OK(t, err)
		return fixture.Probe(t, c, backend)
	}
	probe := start(runtime.Go)
	loss, gradients := probe.Gradient()
	trained := slices.DeleteFunc(probe.Trainable(), func(name string) bool { return backbone.Fixed && strings.HasPrefix(name, "backbone/") })
	checkFinite(t, trained, gradients)
	if !backbone.Surrogate && !part.Surrogate {
		checkFiniteDifferences(t, probe, trained, gradients)
	}

	model := probe.Model()
	defer model.Close()
	rows := append(fixture.Rows(), data.Row{Text: ""}, data.Row{Text: "good"}, data.Row{Text: "zzz yyy"})
	together := scores(t, model, rows...)
	var alone []float64
	for _, row := range rows {
		alone = append(alone, scores(t, model, row)...)
	}
	check.Close(t, "scores alone and in a batch", alone, together, tolerance)

	dir := filepath.Join(t.TempDir(), "model")
	check.OK(t, model.Save(dir, safetensors.Float32, false))
	for _, backend := range check.Backends() {
		loaded, err := engine.Load(os.DirFS(dir), backend)
		check.OK(t, err)
		check.Close(t, "scores after loading on "+backend, scores(t, loaded, rows...), together, tolerance)
		check.OK(t, loaded.Close())
		if backend != runtime.Go {
			other := start(backend)
			otherLoss, otherGradients := other.Gradient()
			check.Close(t, "loss on "+backend, []float64{otherLoss}, []float64{loss}, tolerance)
			for name, want := range gradients {
				check.Close(t, "gradient of "+name+" on "+backend, otherGradients[name], want, tolerance*(1+norm(want)))
			}
			check.OK(t, other.Model().Close())
		}
	}
}

func scores(t *testing.T, m *engine.Model, rows ...data.Row) (scores []float64) {
	predictions, err := m.Predict(t.Context(), rows)
	check.OK(t, err)
	for _, p := range predictions {
		scores = append(scores, p.Scores...)
	}
	return scores
}

// checkFinite wants every layer and loss with weights to get some gradient.
func checkFinite(t *testing.T, trained []string, gradients map[string][]float32) {
	byOwner := map[string]float64{}
	for _, name := range trained {
		owner, _, _ := strings.Cut(name, "/")
		byOwner[owner] += norm(gradients[name])
	}
	for _, owner := range config.Names(byOwner) {
		if size := byOwner[owner]; size == 0 || math.IsNaN(size) || math.IsInf(size, 0) {
			t.Errorf("the gradient of %s has the norm %v", owner, size)
		}
	}
}

// checkFiniteDifferences moves each weight in a direction that is half its gradient's and half random.
// A step may cross the kink of a ReLU or a maximum, so one size of step that agrees is enough.
func checkFiniteDifferences(t *testing.T, probe *engine.Probe, trained []string, gradients map[string][]float32) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, name := range trained {
		weight, _ := probe.Weight(name)
		gradient := make([]float32, len(weight.Values)) // zeros, if the loss never reached the weight
		copy(gradient, gradients[name])
		size, direction, want := norm(gradient), make([]float64, len(gradient)), 0.0
		for i, g := range gradient {
			direction[i] = float64(g)/max(size, 1e-6) + r.NormFloat64()/math.Sqrt(float64(len(gradient)))
			want += direction[i] * float64(g)
		}
		lossAt := func(step float64) float64 {
			moved := weight
			moved.Values = slices.Clone(weight.Values)
			for i := range moved.Values {
				moved.Values[i] += float32(step * direction[i])
			}
			probe.SetWeight(name, moved)
			loss, _ := probe.Gradient()
			return loss
		}
		var slopes []float64
		if !slices.ContainsFunc([]float64{1e-2, 2e-3, 4e-4}, func(step float64) bool {
			slopes = append(slopes, (lossAt(step)-lossAt(-step))/(2*step))
			return math.Abs(slopes[len(slopes)-1]-want) < 0.01*size+1e-6/step
		}) {
			t.Errorf("%s: the gradient gives the slope %.5g, but finite differences give %.5g", name, want, slopes)
		}
		probe.SetWeight(name, weight)
	}
}

func norm(values []float32) float64 {
	square := 0.0
	for _, v := range values {
		square += float64(v) * float64(v)
	}
	return math.Sqrt(square)
}
