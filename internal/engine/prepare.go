package engine

import (
	"context"
	"fmt"
	"io"

	"github.com/sentizoo/sentizoo/internal/checkpoint"
	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/data"
	"github.com/sentizoo/sentizoo/internal/runtime"
	"github.com/sentizoo/sentizoo/internal/split"
	"github.com/sentizoo/sentizoo/registry"
)

// prepare does all that comes before the first stage, with the cheapest checks first.
func prepare(ctx context.Context, c *config.Config, o Options) (_ *run, err error) {
	if o.Notes == nil {
		o.Notes = io.Discard
	}
	r := &run{Options: o, model: newModel(c, o.Backend), roles: map[registry.Role]*role{}, inherited: map[registry.Ref]bool{}, altered: map[registry.Ref]bool{}}
	defer r.closeOn(&err)
	defer runtime.Catch(&err)
	for _, step := range []func(context.Context) error{r.inherit, r.readRoles, r.setAllClasses, r.checkTeacher, r.openInputs, r.encodeRoles, r.preparePlugins} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func (r *run) readRoles(ctx context.Context) error {
	if err := runtime.Check(r.Backend); err != nil {
		return err
	}
	if err := r.planRoles(); err != nil {
		return err
	}
	if err := r.checkBindings(); err != nil {
		return err
	}
	if r.Exclude != nil {
		for row, err := range r.Exclude(ctx, data.Options{}) {
			if r.excluded = append(r.excluded, row); err != nil {
				return fmt.Errorf("texts to exclude: %w", err)
			}
		}
	}
	for _, borrowed := range []bool{false, true} {
		for _, name := range config.Names(r.roles) {
			if role := r.roles[name]; borrowed == (role.lender != nil) {
				if err := r.read(ctx, role); err != nil {
					return fmt.Errorf("%s data: %w", name, err)
				}
			}
		}
	}
	return nil
}

func (r *run) setAllClasses(context.Context) error {
	for _, name := range config.Names(r.model.Config.Model) {
		if r.model.Config.Classifier(name) != nil {
			if err := r.setClasses(name); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *run) openInputs(ctx context.Context) error {
	c := r.model.Config
	corpus := registry.Corpus{Notes: r.Notes}
	for _, name := range config.Names(r.roles) {
		if role := r.roles[name]; name != config.Dev {
			for _, row := range split.Pick(role.rows, role.kept) {
				if corpus.Texts = append(corpus.Texts, row.Text); row.Aspect != "" {
					corpus.Texts = append(corpus.Texts, row.Aspect)
				}
			}
		}
	}
	if c.Checkpoint != "" && (r.From == nil || r.From.Config.Checkpoint == "") {
		opened, err := checkpoint.Open(ctx, c.Checkpoint, r.Notes)
		if err != nil {
			return fmt.Errorf("checkpoint: %w", err)
		}
		c.Checkpoint = opened.Repo.Pinned()
	}
	corpus.Checkpoint = c.Checkpoint
	for _, name := range config.Names(c.Inputs) {
		var files map[string][]byte
		var err error
		if r.inherited[name] {
			files = r.From.files[name]
		} else if files, err = c.Inputs[name].Impl.Build(ctx, corpus); err != nil {
			return fmt.Errorf("input %s: %w", name, err)
		}
		if err := r.model.openInput(name, files); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) encodeRoles(context.Context) error {
	for _, name := range config.Names(r.roles) {
		if err := r.encodeRole(r.roles[name]); err != nil {
			return fmt.Errorf("%s data: %w", name, err)
		}
	}
	if dev := r.roles[config.Dev]; dev != nil {
		r.roles[config.Train].validation = dev.training
	}
	return r.record()
}

// trainingBackend is the one that was asked for, or else the best. For a model that reads no state per token,
// such as a bag of n-grams, a step is so small that this is the pure-Go one.
func (r *run) trainingBackend() string {
	for _, layer := range r.model.Config.Model {
		if reads, _ := layer.Impl.Forms(); reads == registry.States {
			return r.Backend
		}
	}
	if r.Backend == "" && runtime.GoHasSIMD {
		return runtime.Go
	}
	return r.Backend
}

// preparePlugins prepares each layer after those that it reads, then the losses.
func (r *run) preparePlugins(ctx context.Context) (err error) {
	c := r.model.Config
	defer func() { r.pretrained = nil }()
	defer r.model.forgetGraphs()
	if len(r.stages) > 0 {
		if r.model.weights.backend, err = runtime.Open(r.trainingBackend()); err != nil {
			return err
		}
	}
	for _, name := range c.Sorted() {
		if p, ok := c.Model[name].Impl.(registry.Preparer); ok && !r.inherited[name] {
			if err := p.Prepare(ctx, r.host(string(name))); err != nil {
				return fmt.Errorf("layer %s: %w", name, err)
			}
		}
	}
	for _, stageName := range r.stages {
		stage := c.Stages[stageName]
		if p, ok := stage.Step.Impl.(registry.Preparer); ok {
			if err := p.Prepare(ctx, r.stepHost(stage)); err != nil {
				return fmt.Errorf("stage %s: %w", stageName, err)
			}
		}
		for _, name := range stage.Terms() {
			if p, ok := stage.Losses[name].Impl.(registry.Preparer); ok {
				if err := p.Prepare(ctx, r.lossHost(stage, name)); err != nil {
					return fmt.Errorf("loss %s: %w", name, err)
				}
			}
		}
	}
	if len(r.stages) > 0 && len(r.model.Classes()) == 0 {
		return fmt.Errorf("no stage trains the output layer %s", c.Output)
	}
	return r.model.checkExit()
}
