package config

import (
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sentizoo/sentizoo/registry"
)

// An Option describes one key for people.
type Option struct{ Key, Default, Doc string }

// A Section describes the keys that the engine itself reads in one part of a config.
type Section struct {
	Path    string
	Options []Option
}

// Describe lists a plugin's options.
func Describe(p registry.Plugin) []Option { return describe(pluginOptions(p.New())) }

// Sections describes every key that does not belong to a plugin.
func Sections() []Section {
	section := func(path string, v any) Section {
		return Section{path, describe(optionsOf(fresh(reflect.TypeOf(v))))}
	}
	return []Section{
		section("top level", Config{}), section("exit", Exit{}), section("data.ROLE", Role{}), section("data.ROLE.bins", Bin{}),
		section("inputs.NAME", Input{}), section("model.NAME", Layer{}),
		section("stages.NAME", Stage{}), section("stages.NAME.losses.NAME", Loss{}),
	}
}

func describe(options []option) []Option {
	var described []Option
	for _, o := range options {
		d := Option{Key: o.key, Doc: o.tag.Get("doc")}
		if b, ok := o.value.Addr().Interface().(block); ok {
			d.Default, _ = b.plugin()
		} else if !o.unset() {
			text, _ := yaml.Marshal(encode(o.value)) // the node is well formed
			d.Default = strings.Trim(string(text), "\"\n")
		}
		if enum, ok := o.tag.Lookup("enum"); ok {
			d.Doc += " One of: " + strings.ReplaceAll(enum, ",", ", ") + "."
		}
		described = append(described, d)
	}
	return described
}
