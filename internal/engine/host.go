package engine

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"path"

	"github.com/sentizoo/sentizoo/internal/checkpoint"
	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/data"
	"github.com/sentizoo/sentizoo/registry"
)

// host is a run as one plugin sees it. It implements registry.Host.
type host struct {
	*run
	scope string        // the layer or the loss; empty for a step
	stage *config.Stage // of a loss or a step
	own   registry.Role // the role that it runs on
}

func (r *run) host(scope string) host { return host{run: r, scope: scope} }

func (r *run) lossHost(stage *config.Stage, name string) host {
	return host{r, lossScope(name), stage, cmp.Or(stage.Losses[name].Data, stage.Data)}
}

func (r *run) stepHost(stage *config.Stage) host { return host{run: r, stage: stage, own: stage.Data} }

func (h host) Self() registry.Ref                     { return registry.Ref(h.scope) }
func (h host) Inputs() []registry.Ref                 { return h.model.Config.Model[h.Self()].In }
func (h host) Layer(name registry.Ref) registry.Layer { return h.model.Config.Model[name].Impl }
func (h host) Rand() *rand.Rand                       { return random(h.model.Config.Seed, "host", h.scope) }
func (h host) Notes() io.Writer                       { return h.Options.Notes }

func (h host) Checkpoint(ctx context.Context) (*registry.Checkpoint, error) {
	if name := h.model.Config.Checkpoint; name != "" && h.pretrained == nil {
		c, err := checkpoint.Open(ctx, name, h.Options.Notes)
		if err != nil {
			return nil, err
		}
		weights, err := c.Weights(ctx)
		if err != nil {
			return nil, err
		}
		h.pretrained = &registry.Checkpoint{Shape: c.Shape, Labels: c.Labels, Weights: weights}
	}
	return h.pretrained, nil
}

func (h host) Source(name registry.Ref) (registry.Ref, registry.Encoder) {
	input := h.model.Config.Source(name)
	return input, h.model.encoders[input]
}

func (h host) Training(name registry.Role) *registry.Batch {
	return h.role(cmp.Or(name, h.own)).training
}
func (h host) Validation(name registry.Role) *registry.Batch {
	return h.role(cmp.Or(name, h.own)).validation
}

func (h host) Encode(texts ...string) *registry.Batch {
	rows := make([]data.Row, len(texts))
	for i, text := range texts {
		rows[i].Text = text
	}
	return h.model.unlabelled(rows)
}

func (h host) SetColumn(role registry.Role, name string, values [][]float32) {
	h.Training(role).Columns[name] = values
}

func (r *run) role(name registry.Role) *role {
	if r.roles[name] == nil {
		panic(fmt.Errorf("the role %s is not read: a plugin must name it in an option of type registry.Role", name))
	}
	return r.roles[name]
}

func (h host) Evaluate(ctx context.Context, b *registry.Batch, layer registry.Ref) ([][]float32, error) {
	values, err := h.model.evaluate(ctx, h.stage, b, layer)
	return values[0], err
}

func (h host) Weight(name string) (registry.Tensor, bool) {
	if w := h.model.weights.get(path.Join(h.scope, name)); w != nil {
		return w.snapshot(), true
	}
	return registry.Tensor{}, false
}

func (h host) SetWeight(name string, t registry.Tensor) {
	if name = path.Join(h.scope, name); h.stage != nil {
		h.altered[owner(name)] = true
	}
	h.model.weights.set(name, t)
}
