package engine

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/data"
	"github.com/sentizoo/sentizoo/internal/runtime"
	"github.com/sentizoo/sentizoo/registry"
)

// Options are what a training run needs besides its config.
type Options struct {
	Data    map[registry.Role]Source
	From    *Model // a model to start from, or nil
	Teacher *Model // a model to learn from, or nil
	Exclude Source // texts that are dropped from every role, or nil
	Backend string
	Notes   io.Writer

	Cache           string        // the folder of finished stages and checkpoints; empty keeps none
	Fresh           bool          // ignores what the cache holds
	CheckpointEvery time.Duration // 0 means every two minutes
}

// A run is one training of a model.
type run struct {
	Options
	model      *Model
	stages     []string
	roles      map[registry.Role]*role
	inherited  map[registry.Ref]bool // the inputs and layers that come from Options.From
	pretrained *registry.Checkpoint  // while plugins are being prepared
	altered    map[registry.Ref]bool // the layers whose weights a stage may have changed
	teacherKey string                // a digest of Options.Teacher
	excluded   []data.Row
}

// Train trains the model that c describes, and fills c in with what it learns.
func Train(ctx context.Context, c *config.Config, o Options) (_ *Model, err error) {
	r, err := prepare(ctx, c, o)
	if err != nil {
		return nil, err
	}
	defer r.closeOn(&err)
	defer runtime.Catch(&err)
	for _, name := range r.stages {
		if err := r.runStage(ctx, name); err != nil {
			return nil, fmt.Errorf("stage %s: %w", name, err)
		}
	}
	if err := r.calibrate(ctx); err != nil {
		return nil, err
	}
	r.finish()
	return r.model, nil
}

func (r *run) closeOn(err *error) {
	if *err != nil {
		_ = r.model.Close() // the first error is the one to report
	}
}

func (r *run) notef(format string, args ...any) { _, _ = fmt.Fprintf(r.Notes, format+"\n", args...) }

func (r *run) runStage(ctx context.Context, name string) error {
	defer r.model.forgetGraphs() // they depend on what the stage bypasses
	stage := r.model.Config.Stages[name]
	if stage.Step.Impl == nil {
		for _, layer := range r.model.Config.Layers(stage) {
			r.altered[layer] = true
		}
		return r.descend(ctx, name)
	}
	r.notef("stage %s: %s", name, stage.Step.Type)
	r.model.Record.Stages = append(r.model.Record.Stages, StageRecord{Name: name})
	return stage.Step.Impl.Run(ctx, r.stepHost(stage))
}

// finish leaves the model with just the weights that a saved one has.
func (r *run) finish() {
	m := r.model
	m.forgetGraphs()
	m.weights.remove(isLoss)
	m.weights.leave()
	m.Record.Multiplied = m.multiplied()
	m.sealed = true
	for _, name := range config.Names(r.roles) {
		m.seen = m.seen.with(r.roles[name].fingerprints)
	}
}
