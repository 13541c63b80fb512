package config

import (
	"bytes"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// YAML writes a config, or a part of one, with every default filled in. v is a pointer.
func YAML(v any) []byte {
	var out bytes.Buffer
	e := yaml.NewEncoder(&out)
	e.SetIndent(2)
	if err := e.Encode(encode(reflect.ValueOf(v))); err != nil {
		panic(err) // the nodes are well formed, and a buffer does not fail
	}
	return out.Bytes()
}

func encode(v reflect.Value) *yaml.Node {
	switch v.Kind() {
	case reflect.Pointer:
		return encode(v.Elem())
	case reflect.Struct:
		return encodeStruct(v)
	case reflect.Map:
		node := &yaml.Node{Kind: yaml.MappingNode}
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		for _, key := range keys {
			node.Content = append(node.Content, encode(key), encode(v.MapIndex(key)))
		}
		return node
	case reflect.Slice:
		node := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
		for i := range v.Len() {
			node.Content = append(node.Content, encode(v.Index(i)))
		}
		return node
	default:
		return scalar(v.Interface())
	}
}

func encodeStruct(v reflect.Value) *yaml.Node {
	node, options := &yaml.Node{Kind: yaml.MappingNode}, optionsOf(v)
	if b, ok := v.Addr().Interface().(block); ok {
		name, impl := b.plugin()
		node.Content, options = []*yaml.Node{scalar("type"), scalar(name)}, append(options, pluginOptions(impl)...)
	}
	for _, o := range options {
		if !o.unset() {
			node.Content = append(node.Content, scalar(o.key), encode(o.value))
		}
	}
	return node
}

// unset reports whether an option is empty, and would be so if it were left out.
func (o option) unset() bool {
	switch o.value.Kind() {
	case reflect.Slice, reflect.Map, reflect.Struct:
		return o.value.IsZero() // an empty list that replaced a default is not nil
	case reflect.String:
		return o.value.IsZero() && o.learned()
	default:
		return false
	}
}

func scalar(v any) *yaml.Node {
	node := &yaml.Node{}
	if err := node.Encode(v); err != nil {
		panic(err) // options are strings, numbers and booleans
	}
	return node
}
