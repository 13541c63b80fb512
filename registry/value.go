package registry

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	. "github.com/gomlx/gomlx/core/graph"
)

// A Value is what an input or a layer gives. Its parts are computed when they are first asked for.
type Value struct {
	// Layout is nil for a value that has only a vector per text.
	Layout *Layout
	// Input is the input whose ids the value stands for, where it has any.
	Input Ref

	parts  []func() Factors // the states, side by side
	pooled func() *Node
	extras map[string]Value
}

// Vector is the value of a layer that gives one vector per text, [texts, dim].
func Vector(pooled *Node) Value { return Value{pooled: func() *Node { return pooled }} }

// WithStates is a value with v's tokens and new states, [tokens, dim], pooled by their mean.
func (v Value) WithStates(states *Node) Value {
	return v.WithRows(func() (rows, index *Node) { return states, nil })
}

// WithRows is like WithStates for states in which token i has rows[index[i]].
func (v Value) WithRows(compute func() (rows, index *Node)) Value {
	part := sync.OnceValue(func() Factors {
		rows, index := compute()
		return Factors{rows, index}
	})
	out := Value{Layout: v.Layout, Input: v.Input, parts: []func() Factors{part}}
	return out.WithPooled(func() *Node { return out.Layout.Mean(out.States()) })
}

// WithPooled is v with another way to pool it.
func (v Value) WithPooled(pooled func() *Node) Value {
	v.pooled = sync.OnceValue(pooled)
	return v
}

// WithExtra is v with a by-product that others can read as "layer.name".
func (v Value) WithExtra(name string, extra Value) Value {
	extras := map[string]Value{}
	maps.Copy(extras, v.extras)
	extras[name] = extra
	v.extras = extras
	return v
}

// Extra returns a by-product of the layer.
func (v Value) Extra(name string) (Value, bool) {
	extra, ok := v.extras[name]
	return extra, ok
}

// HasStates reports whether there is a vector for each token.
func (v Value) HasStates() bool { return len(v.parts) > 0 }

// Pooled returns one vector per text: [texts, dim].
func (v Value) Pooled() *Node {
	if v.pooled == nil {
		panic(fmt.Errorf("%s gives token ids, not vectors", v.Input))
	}
	return v.pooled()
}

// States returns one vector per token, packed as the Layout says: [tokens, dim].
func (v Value) States() *Node {
	var states []*Node
	for _, f := range v.Factors() {
		states = append(states, f.expand(f.Rows))
	}
	return Concatenate(states, -1)
}

// Dense returns the states if there are any, and else the pooled value.
func (v Value) Dense() *Node {
	if v.HasStates() {
		return v.States()
	}
	return v.Pooled()
}

// WithDense is v with something else in place of what Dense returns, for [Pass.With].
func (v Value) WithDense(x *Node) Value {
	out := Vector(x)
	if v.HasStates() {
		out = v.WithStates(x)
	}
	out.extras = v.extras
	return out
}

// Dim is the width of the states.
func (v Value) Dim() int {
	dim := 0
	for _, f := range v.Factors() {
		dim += f.Rows.Shape().Dim(1)
	}
	return dim
}

// Project returns States × w, multiplying each distinct row only once: [tokens, outputs].
func (v Value) Project(w *Node) *Node {
	var sum *Node
	from := 0
	for _, f := range v.Factors() {
		to := from + f.Rows.Shape().Dim(1)
		term := f.expand(MatMul(f.Rows, Slice(w, AxisRange(from, to))))
		if from = to; sum == nil {
			sum = term
		} else {
			sum = Add(sum, term)
		}
	}
	return sum
}

// Moved returns the states in another order, for Project. states moves an array of them, and index an
// index of rows, in which -1 stands for zeros.
func (v Value) Moved(states, index func(*Node) *Node) (moved Value) {
	for _, f := range v.Factors() {
		if f.Index == nil {
			f.Rows = states(f.Rows)
		} else {
			f.Index = index(f.Index)
		}
		moved.parts = append(moved.parts, func() Factors { return f })
	}
	return moved
}

// Rows returns the states as Take(rows, index), with as few rows as are known to differ.
func (v Value) Rows() (rows, index *Node) {
	if all := v.Factors(); len(all) == 1 && all[0].Index != nil {
		return all[0].Rows, all[0].Index
	}
	rows = v.States()
	return rows, Iota(rows.Graph(), shapes.Make(dtypes.Int32, rows.Shape().Dim(0)), 0)
}

// Factors returns the states as they are kept, in parts that stand side by side.
func (v Value) Factors() []Factors {
	if !v.HasStates() {
		panic(errors.New("the value has no state per token"))
	}
	all := make([]Factors, len(v.parts))
	for i, part := range v.parts {
		all[i] = part()
	}
	return all
}

// Join puts values side by side. The result has states if all have them, for the same tokens.
func Join(values ...Value) Value {
	if len(values) == 1 {
		return values[0]
	}
	var joined Value
	if !slices.ContainsFunc(values, func(v Value) bool { return !v.HasStates() || v.Layout != values[0].Layout }) {
		joined.Layout, joined.Input = values[0].Layout, values[0].Input
		for _, v := range values {
			joined.parts = append(joined.parts, v.parts...)
		}
	}
	return joined.WithPooled(func() *Node {
		var pooled []*Node
		for _, v := range values {
			pooled = append(pooled, v.Pooled())
		}
		return Concatenate(pooled, -1)
	})
}

// Joined returns the named values of a pass, joined.
func Joined(p Pass, names []Ref) Value {
	values := make([]Value, len(names))
	for i, name := range names {
		values[i] = p.Get(name)
	}
	return Join(values...)
}
