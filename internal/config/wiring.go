package config

import (
	"cmp"
	"slices"

	"github.com/sentizoo/sentizoo/registry"
)

// Leader returns the input whose tokens an input follows: itself, unless it is aligned.
func (c *Config) Leader(input registry.Ref) registry.Ref { return cmp.Or(c.Inputs[input].Align, input) }

// Source follows a layer's first input down to a tokenizer.
func (c *Config) Source(ref registry.Ref) registry.Ref {
	name, _ := ref.Split()
	if layer := c.Model[name]; layer != nil {
		return c.Source(layer.In[0])
	}
	return name
}

// Classifier returns a layer if it is a classifier, else nil.
func (c *Config) Classifier(name registry.Ref) registry.Classifier {
	classifier, _ := c.Model[name].Impl.(registry.Classifier)
	return classifier
}

// DomainClassifier names the classifier of the domain column, or is "".
func (c *Config) DomainClassifier() registry.Ref {
	for _, name := range Names(c.Model) {
		if classifier := c.Classifier(name); classifier != nil {
			if column, _ := classifier.Labels(); column == "domain" {
				return name
			}
		}
	}
	return ""
}

// Sorted lists the layers so that each comes after those in its `in`.
func (c *Config) Sorted() []registry.Ref {
	var sorted []registry.Ref
	var visit func(refs []registry.Ref)
	visit = func(refs []registry.Ref) {
		for _, ref := range refs {
			if name, _ := ref.Split(); c.Model[name] != nil && !slices.Contains(sorted, name) {
				visit(c.Model[name].In)
				sorted = append(sorted, name)
			}
		}
	}
	visit(Names(c.Model))
	return sorted
}

// Needs lists the layers that are computed on the way to refs, in alphabetical order.
// A bypassed layer is passed through and left out.
func (c *Config) Needs(bypass []registry.Ref, refs ...registry.Ref) []registry.Ref {
	seen := map[registry.Ref]bool{}
	for len(refs) > 0 {
		name, _ := refs[0].Split()
		refs = slices.Clone(refs[1:])
		if layer := c.Model[name]; layer != nil && !seen[name] {
			seen[name] = true
			refs = append(refs, layer.In...)
			if !slices.Contains(bypass, name) {
				refs = append(refs, Mentions[registry.Ref](layer.Impl)...)
			}
		}
	}
	return slices.DeleteFunc(Names(seen), func(name registry.Ref) bool { return slices.Contains(bypass, name) })
}

// A Use is a plugin at work on a role's data.
type Use struct {
	Role   registry.Role
	Plugin any
}

// Terms names the stage's losses in alphabetical order. One of weight 0 is as good as absent.
func (s *Stage) Terms() []string {
	return slices.DeleteFunc(Names(s.Losses), func(name string) bool { return s.Losses[name].Weight == 0 })
}

// Uses lists the stage's step or its losses, then its combiner.
func (s *Stage) Uses() []Use {
	if s.Step.Impl != nil {
		return []Use{{s.Data, s.Step.Impl}}
	}
	var uses []Use
	for _, name := range s.Terms() {
		uses = append(uses, Use{cmp.Or(s.Losses[name].Data, s.Data), s.Losses[name].Impl})
	}
	return append(uses, Use{s.Data, s.Combine.Impl})
}

// Roles lists the roles that the stage reads, its own first.
func (s *Stage) Roles() []registry.Role {
	roles := []registry.Role{s.Data}
	for _, use := range s.Uses() {
		for _, role := range append(Mentions[registry.Role](use.Plugin), use.Role) {
			if !slices.Contains(roles, role) {
				roles = append(roles, role)
			}
		}
	}
	return roles
}

// Layers lists the layers that a stage computes.
func (c *Config) Layers(s *Stage) []registry.Ref {
	var refs []registry.Ref
	for _, use := range s.Uses() {
		refs = append(refs, Mentions[registry.Ref](use.Plugin)...)
	}
	return c.Needs(s.Bypass, refs...)
}

// Supervises returns the classifier whose labels the plugin reads, or "".
func (u Use) Supervises() registry.Ref {
	if s, ok := u.Plugin.(registry.Supervised); ok {
		return s.Supervises()
	}
	return ""
}
