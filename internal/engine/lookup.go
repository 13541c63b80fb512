package engine

import (
	"fmt"
	"path"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/registry"
)

// These are the methods of a pass that read weights.

// find returns the array that holds what the pass reads under a name, and its leaf if it is being trained.
func (p *pass) find(name string, init registry.Init, dims ...int) (*weight, *leaf) {
	name = path.Join(p.scope, name)
	holder := p.model.weights.members[name].pack
	w := p.model.weights.get(holder)
	if w == nil {
		holder, w = name, p.model.weight(name, init, dims)
	}
	switch {
	case !p.mode.trains(name, p.depth):
		return w, nil
	case p.averaged > 0:
		return p.mode.average(holder, w, p.averaged), nil
	}
	return w, &leaf{name: name, rate: relativeRate(p.mode.stage, owner(name), p.depth)}
}

func (p *pass) Weight(name string, init registry.Init, dims ...int) *graph.Node {
	p.whole[path.Join(p.scope, name)] = true
	return p.onDevice(name, init, dims...)
}

func (p *pass) onDevice(name string, init registry.Init, dims ...int) (node *graph.Node) {
	w, l := p.find(name, init, dims...)
	var first bool
	if m, packed := p.model.weights.members[path.Join(p.scope, name)]; packed {
		node, first = p.member(w, m)
	} else {
		node, first = p.weight(w)
	}
	if first && l != nil {
		l.node = node
		p.leaves = append(p.leaves, *l)
	}
	return node
}

func (p *pass) Constant(name string) []float32 {
	w := p.model.weights.get(path.Join(p.scope, name))
	if w == nil {
		panic(fmt.Errorf("the model has no weight %s", path.Join(p.scope, name)))
	}
	return w.onHost()
}

// Rows leaves the table on the host, unless there is a GPU, or an optimiser is going to update all of
// it anyway.
func (p *pass) Rows(table registry.Table, ids func(*registry.Batch) []int32) *graph.Node {
	name := path.Join(p.scope, table.Name)
	trains := p.mode.trains(name, p.depth)
	if !p.model.weights.backend.GPU && (!trains || p.mode.stage.Optimizer.Impl.Lazy()) {
		return p.lookUp("rows", table, registry.PerToken, func(b *registry.Batch) ([]registry.Bag, []int32) {
			ids := ids(b)
			return singletons(ids), ids
		})
	}
	f := p.newFeed(table.Name, func(b *registry.Batch) *meal {
		return &meal{arrays: []registry.Array{registry.PerToken(ids(b), -1)}}
	})
	index, _ := p.feed(f)
	if trains && p.mode.stage.Optimizer.Impl.Lazy() {
		p.lookups[name] = append(p.lookups[name], f)
	}
	return registry.Take(p.onDevice(table.Name, table.Init, table.Rows, table.Dim), index[0])
}

func (p *pass) Sum(table registry.Table, bags func(*registry.Batch) []registry.Bag) *graph.Node {
	return p.lookUp("sums", table, registry.PerText, func(b *registry.Batch) ([]registry.Bag, []int32) { return bags(b), nil })
}

// lookUp feeds the sums of some bags. Where each holds one row, bags also gives their ids.
func (p *pass) lookUp(kind string, table registry.Table, array func([]float32, int, ...int) registry.Array, bags func(*registry.Batch) ([]registry.Bag, []int32)) *graph.Node {
	w, l := p.find(table.Name, table.Init, table.Rows, table.Dim)
	f := p.newFeed(fmt.Sprint(table.Name, "|", kind, "|", p.averaged), func(b *registry.Batch) *meal {
		bags, ids := bags(b)
		m := &meal{finish: func() registry.Array { return array(sumBags(w.onHost(), table.Dim, bags), 0, table.Dim) }}
		if l != nil {
			m.usage = usageOf(bags)
		} else if p.model.sealed {
			m.ids = ids
		}
		return m
	})
	nodes, first := p.feed(f)
	if first && l != nil {
		l.node, l.feed = nodes[0], f
		p.leaves = append(p.leaves, *l)
	}
	return nodes[0]
}
