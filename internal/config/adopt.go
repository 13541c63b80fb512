package config

import (
	"reflect"

	"github.com/sentizoo/sentizoo/registry"
)

// Adopt replaces the config's inputs and layers by those of a trained model, and keeps only its adapt stages.
func (c *Config) Adopt(trained *Config) error {
	theirs, err := Parse(YAML(trained)) // a copy, since training changes it
	if err != nil {
		return err
	}
	ours, stages := c.Output, map[string]*Stage{}
	if theirs.Model[ours] == nil {
		c.Output = theirs.Output
	}
	for _, name := range c.Adapt {
		stages[name] = c.Stages[name]
		for _, use := range stages[name].Uses() {
			for _, o := range pluginOptions(use.Plugin) {
				if ref, ok := reflect.TypeAssert[registry.Ref](o.value); ok && ref == ours {
					o.value.SetString(string(c.Output))
				}
			}
		}
	}
	c.Checkpoint, c.Inputs, c.Model, c.Embed = theirs.Checkpoint, theirs.Inputs, theirs.Model, theirs.Embed
	c.Stages, c.Run = stages, c.Adapt
	return c.check()
}
