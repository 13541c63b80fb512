// Package registry defines what a plugin is and keeps the table of them.
//
// A plugin is a struct whose exported fields are its options, registered from an init function:
//
//	func init() {
//		registry.Register(registry.Backbones, "mean", "The mean of the states.",
//			func() registry.Layer { return &Mean{Dropout: 0.1} })
//	}
//
// The constructor sets the defaults, and a config's block is decoded strictly over them. A field
// named MaxLen is the option max_len. These struct tags describe and guard an option:
//
//	doc:"..."      one line for `describe`, the JSON Schema and the reference page
//	min:"1"        the smallest value of a number, or of each number in a list
//	max:"1"        the largest value
//	below:"1"      a bound that the value must stay under
//	enum:"a,b"     the values that a string may take
//	learned:""     filled in by training, saved with the model, and inherited with --from
//	file:""        may be the path of a file, whose content a result then depends on
//
// Fields of type [Ref] and [Role] are checked against the config's layers and bound data.
package registry

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"
)

// A Kind is a family of plugins that share the interface T.
type Kind[T any] string

// The kinds of plugin. Backbones and heads differ only in how they are listed.
const (
	Tokenizers Kind[Tokenizer] = "tokenizer"
	Backbones  Kind[Layer]     = "backbone"
	Heads      Kind[Layer]     = "head"
	Losses     Kind[Loss]      = "loss"
	Steps      Kind[Step]      = "step"
	Optimizers Kind[Optimizer] = "optimizer"
	Combiners  Kind[Combiner]  = "combiner"
)

// A Plugin is an entry in the table.
type Plugin struct {
	Name, Kind, Doc string
	// New returns a pointer to the plugin's struct, holding its defaults.
	New func() any
}

var table struct {
	sync.RWMutex
	plugins map[string]Plugin
}

// Register makes a plugin available to configs as `type: name`. It panics if the name is taken.
func Register[T any](kind Kind[T], name, doc string, defaults func() T) {
	table.Lock()
	defer table.Unlock()
	if other, taken := table.plugins[name]; taken {
		panic(fmt.Sprintf("registry: %q is already the name of a %s", name, other.Kind))
	}
	if table.plugins == nil {
		table.plugins = map[string]Plugin{}
	}
	table.plugins[name] = Plugin{name, string(kind), doc, func() any { return defaults() }}
}

// Lookup finds a plugin by name.
func Lookup(name string) (Plugin, bool) {
	table.RLock()
	defer table.RUnlock()
	p, ok := table.plugins[name]
	return p, ok
}

// All lists the plugins by kind, then by name.
func All() []Plugin {
	table.RLock()
	defer table.RUnlock()
	return slices.SortedFunc(maps.Values(table.plugins), func(a, b Plugin) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
	})
}

// Implementing lists the plugins that satisfy the interface T.
func Implementing[T any]() []Plugin {
	return slices.DeleteFunc(All(), func(p Plugin) bool {
		_, ok := p.New().(T)
		return !ok
	})
}
