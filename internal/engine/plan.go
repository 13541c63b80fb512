package engine

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/suggest"
	"github.com/sentizoo/sentizoo/registry"
)

// Reads returns those of the bound roles that a config reads, or says which other one it needs.
func Reads(c *config.Config, bound []registry.Role) ([]registry.Role, error) {
	r := &run{Options: Options{Notes: io.Discard, Data: map[registry.Role]Source{}}, model: newModel(c, ""), roles: map[registry.Role]*role{}}
	for _, name := range bound {
		r.Data[name] = (&role{}).texts
	}
	if err := r.planRoles(); err != nil {
		return nil, err
	}
	maps.DeleteFunc(r.Data, func(name registry.Role, _ Source) bool { return r.roles[name] == nil })
	return config.Names(r.Data), r.checkBindings()
}

// planRoles finds the stages that run and the roles that they read.
func (r *run) planRoles() error {
	c := r.model.Config
	need := func(name registry.Role) *role {
		if r.roles[name] == nil {
			r.roles[name] = &role{name: name}
		}
		return r.roles[name]
	}
	for _, name := range c.Run {
		stage := c.Stages[name]
		if stage.Optional && r.Data[stage.Data] == nil {
			r.notef("stage %s: skipped, since no data is bound to the role %s", name, stage.Data)
			continue
		}
		r.stages = append(r.stages, name)
		for _, name := range stage.Roles() {
			need(name)
		}
		for _, layer := range c.Layers(stage) {
			for _, name := range config.Mentions[registry.Role](c.Model[layer].Impl) {
				if !r.inherited[layer] { // a layer reads roles only to be prepared
					need(name)
				}
			}
		}
		for _, use := range stage.Uses() {
			if classifier, role := use.Supervises(), need(use.Role); classifier != "" && !slices.Contains(role.supervises, classifier) {
				role.supervises = append(role.supervises, classifier)
			}
		}
		for name := range stage.Batches {
			if !slices.Contains(stage.Roles(), name) {
				return fmt.Errorf("stage batches: %w", suggest.Unknown("role", name, stage.Roles()))
			}
		}
		own := need(stage.Data)
		own.validated = own.validated || stage.Select == "loss" || stage.Select == "accuracy" && judge(c, stage) != ""
	}
	for name, how := range c.Data {
		if how.Vocabulary && r.Data[name] != nil {
			need(name)
		}
	}
	for _, name := range config.Names(r.roles) {
		if fallback := c.Role(name).Fallback; fallback != "" && r.Data[name] == nil {
			r.roles[name].lender = need(fallback)
		}
	}
	if train := r.roles[config.Train]; train != nil && r.Data[config.Dev] != nil {
		need(config.Dev).supervises, train.validated = train.supervises, false
	}
	return nil
}

func (r *run) checkBindings() error {
	for _, name := range config.Names(r.Data) {
		switch {
		case r.roles[name] != nil:
		case slices.Contains([]registry.Role{config.Train, config.Target, config.Dev}, name):
			r.notef("note: the config does not read the %s data", name)
		default:
			return suggest.Unknown("role", name, config.Names(r.roles))
		}
	}
	for _, name := range config.Names(r.roles) {
		if lender := r.roles[name].lender; r.Data[name] == nil && (lender == nil || lender.lender != nil) {
			option, ok := map[registry.Role]string{config.Train: "--data PATH", config.Target: "--target PATH"}[name]
			if !ok {
				option = fmt.Sprintf("--bind %s=PATH", name)
			}
			return fmt.Errorf("config %s needs data for the role %s: give it with %s", r.model.Config.Name, name, option)
		}
	}
	return nil
}

// judge names the classifier whose validation accuracy judges a stage, or is "".
func judge(c *config.Config, stage *config.Stage) registry.Ref {
	var found registry.Ref
	for _, use := range stage.Uses() {
		if classifier := use.Supervises(); use.Role == stage.Data && (found == "" || classifier == c.Output) {
			found = classifier
		}
	}
	return found
}
