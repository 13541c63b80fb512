package config

import (
	"reflect"
	"regexp"
	"strings"
)

// An option is a struct field that a config can set.
type option struct {
	key   string
	tag   reflect.StructTag
	value reflect.Value
}

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)

// optionsOf lists the options of an addressable struct. Those of embedded structs count as its own,
// and those of a block's plugin do not.
func optionsOf(v reflect.Value) []option {
	if v.Kind() != reflect.Struct || strings.HasPrefix(v.Type().Name(), "Plugin[") {
		return nil
	}
	var options []option
	for i := range v.NumField() {
		switch field := v.Type().Field(i); {
		case field.Anonymous:
			options = append(options, optionsOf(v.Field(i))...)
		case field.IsExported():
			options = append(options, option{strings.ToLower(wordStart.ReplaceAllString(field.Name, "${1}_$2")), field.Tag, v.Field(i)})
		}
	}
	return options
}

// pluginOptions lists the options of a plugin, which is a pointer to a struct.
func pluginOptions(impl any) []option {
	if v := reflect.ValueOf(impl); v.Kind() == reflect.Pointer {
		return optionsOf(v.Elem())
	}
	return nil
}

// fresh returns an addressable value of type t that holds its defaults.
func fresh(t reflect.Type) reflect.Value {
	v := reflect.New(t)
	if d, ok := v.Interface().(interface{ defaults() }); ok {
		d.defaults()
	}
	return v.Elem()
}

func (o option) learned() bool {
	_, ok := o.tag.Lookup("learned")
	return ok
}

// Inherit copies what training has filled in from one plugin to another of the same type.
func Inherit(to, from any) {
	sources := pluginOptions(from)
	for i, o := range pluginOptions(to) {
		if o.learned() {
			o.value.Set(sources[i].value)
		}
	}
}

// Files returns the options of the config's layers that are tagged as files, and are not empty.
func (c *Config) Files() (paths []string) {
	for _, name := range Names(c.Model) {
		for _, o := range pluginOptions(c.Model[name].Impl) {
			if _, ok := o.tag.Lookup("file"); ok && o.value.String() != "" {
				paths = append(paths, o.value.String())
			}
		}
	}
	return paths
}

// Mentions returns the non-empty options of a plugin that have type T or are lists of T.
func Mentions[T ~string](impl any) []T {
	var found []T
	for _, o := range pluginOptions(impl) {
		switch v := o.value.Interface().(type) {
		case T:
			if v != "" {
				found = append(found, v)
			}
		case []T:
			found = append(found, v...)
		}
	}
	return found
}
