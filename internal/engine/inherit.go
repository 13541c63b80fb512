package engine

import (
	"context"
	"fmt"
	"strings"

	"github.com/sentizoo/sentizoo/internal/config"
)

// inherit takes over the inputs and layers of Options.From that have the same name and type.
func (r *run) inherit(context.Context) error {
	if r.From == nil {
		return nil
	}
	m, from := r.model, r.From.Config
	for name, input := range m.Config.Inputs {
		if old := from.Inputs[name]; old != nil && old.Type == input.Type {
			r.inherited[name], input.Plugin = true, old.Plugin
		}
	}
	for name, layer := range m.Config.Model {
		if old := from.Model[name]; old != nil && old.Type == layer.Type && r.inherited[m.Config.Source(name)] {
			r.inherited[name] = true
			config.Inherit(layer.Impl, old.Impl)
		}
	}
	var fresh []string
	for _, name := range config.Names(m.Config.Model) {
		if !r.inherited[name] {
			fresh = append(fresh, string(name))
		}
	}
	if len(fresh) == len(m.Config.Model) {
		return fmt.Errorf("the model to start from (%s) has no layer of the same name and type as one of config %s", from.Name, m.Config.Name)
	} else if len(fresh) > 0 {
		r.notef("not in the model to start from, and so starting fresh: %s", strings.Join(fresh, ", "))
	}
	if from.Checkpoint != "" {
		m.Config.Checkpoint = from.Checkpoint
	}
	m.seen, m.Record.From = r.From.seen, from.Name
	return r.From.use(func() error {
		for name, w := range r.From.weights.byName {
			if r.inherited[owner(name)] {
				m.weights.set(name, w.snapshot())
			}
		}
		return nil
	})
}
