package engine

import (
	"context"

	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/runtime"
	"github.com/sentizoo/sentizoo/registry"
)

// A Probe holds a run at the first step of its first stage, for tests of its maths. Its methods panic
// where others return errors.
type Probe struct {
	registry.Host
	descent *descent
}

// NewProbe prepares a run, and creates the weights that its first stage uses.
func NewProbe(ctx context.Context, c *config.Config, o Options) (_ *Probe, err error) {
	r, err := prepare(ctx, c, o)
	if err != nil {
		return nil, err
	}
	defer r.closeOn(&err)
	defer runtime.Catch(&err)
	p := &Probe{descent: r.newDescent(r.stages[0])}
	p.Host = r.stepHost(p.descent.stage)
	if err := r.startLosses(ctx, p.descent.stage); err != nil {
		return nil, err
	}
	p.descent.gradients.surveyed(p.step())
	return p, nil
}

func (p *Probe) step() *step {
	s := p.descent.firstStep()
	s.progress = 0.5
	return s
}

// Trainable names the weights that the stage's graph reads and does not freeze.
func (p *Probe) Trainable() []string {
	survey, names := p.descent.gradients.survey, map[string]bool{}
	for name, w := range p.descent.model.weights.byName {
		if survey.nodes[w] != nil && survey.mode.trains(name, 0) {
			names[name] = true
		}
	}
	for _, l := range survey.leaves {
		names[l.name] = true
	}
	return config.Names(names)
}

// Gradient returns the loss on the first batch, and its gradient for each weight that has one.
func (p *Probe) Gradient() (loss float64, gradients map[string][]float32) {
	loss, g := p.descent.gradients.differentiate(p.step())
	defer g.free()
	p.descent.updater.densify(g, false)
	gradients = map[string][]float32{}
	for name, buffer := range g.dense {
		gradients[name] = p.descent.model.weights.backend.Download(buffer)
	}
	return loss, gradients
}

// Model ends the run and returns the model as it stands.
func (p *Probe) Model() *Model {
	p.descent.close()
	p.descent.model.forgetGraphs()
	p.descent.finish()
	return p.descent.model
}
