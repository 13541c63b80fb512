package heads_test

import (
	"testing"

	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/engine"
	"github.com/sentizoo/sentizoo/internal/fixture"
	"github.com/sentizoo/sentizoo/registry"
)

func TestGRANDAscends(t *testing.T) {
	divergence := func(steps string) float64 {
		loss, _ := probe(t, alone("{type: grand, proximal: 0, noise: 0.02, epsilon: 0.02, step_size: 0.02, steps: "+steps+"}")...).Gradient()
		return loss
	}
	if random, worst := divergence("0"), divergence("2"); worst < 2*random {
		t.Errorf("ascent finds a divergence of %g, and random noise one of %g", worst, random)
	}
}

// If the perturbed pass or the teacher drew its own dropout masks, this would not be 0.
func TestGRANDDoesNotMeasureDropout(t *testing.T) {
	p := probe(t, append(alone("{type: grand, noise: 0, epsilon: 0, smooth: 1, proximal: 0}"), "model.label.dropout=0.5")...)
	checkLoss(t, p, 0)
}

func TestGRANDLowersTheLossUnderPerturbation(t *testing.T) {
	options := engine.Options{Backend: "go", Data: map[registry.Role]engine.Source{"train": fixture.Source(fixture.Reviews())}}
	small := []string{"model={cnn: {filters: 8}, label: {dropout: 0}}", "data.train.validation=0"}
	underAttack := func(set ...string) float64 {
		set = append(set, "stages.fit={epochs: 8, batch: 30}")
		attacked := options
		attacked.From = check.Must(engine.Train(t.Context(), check.Must(config.Load("textcnn", append(small, set...)...)), options))
		c := check.Must(config.Load("textcnn", append(append(small, "stages.fit.batch=120"), alone("{type: grand, proximal: 0}")...)...))
		loss, _ := check.Must(engine.NewProbe(t.Context(), c, attacked)).Gradient()
		return loss
	}
	plain, regularised := underAttack(), underAttack("stages.fit.losses.grand={type: grand}")
	t.Logf("divergence under perturbation: %.4f without GRAND, %.4f with its defaults", plain, regularised)
	if regularised > 0.7*plain {
		t.Error("GRAND should lower it by 30% or more")
	}
}
