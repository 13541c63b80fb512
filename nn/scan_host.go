package nn

import (
	"slices"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/internal/kernel"
	"github.com/sentizoo/sentizoo/registry"
)

// A hostScan is Scan as a call, and its gradient as another. On a CPU, a graph's loop would pack the recurrent
// matrix again at every step, and send every value of the cell through memory.
type hostScan struct {
	Cell
	p                 registry.Pass
	layout            *registry.Layout
	factors           []registry.Factors
	input, recurrent  *Node
	backwards         bool
	dim, gates, parts int // gates = parts × dim
}

// scanOnHost returns nil if the pass or the cell does not allow it.
func scanOnHost(p registry.Pass, x registry.Value, cell Cell, input, bias, recurrent *Node, backwards bool) *Node {
	dim, gates := recurrent.Shape().Dim(0), recurrent.Shape().Dim(1)
	s := hostScan{cell, p, x.Layout, x.Factors(), input, recurrent, backwards, dim, gates, gates / dim}
	inputs := []*Node{input, bias, recurrent}
	for _, f := range s.factors {
		if inputs = append(inputs, f.Rows); f.Index != nil {
			inputs = append(inputs, f.Index)
		}
	}
	if !p.Callable(inputs...) {
		return nil
	}
	step := s.formula(s.parts+len(s.Start), func(x []*Node) []*Node { return s.Step(x[:s.parts], x[s.parts:]) })
	if step == nil {
		return nil
	}
	tokens := s.factors[0].Tokens()
	call := registry.Call{Inputs: inputs, Outputs: [][]int{{tokens, dim}}, Run: s.forward(step)}
	if p.Differentiable() { // the gates and the states that went into each step are kept
		back := s.formula(s.parts+2*len(s.Start)+1, func(x []*Node) []*Node {
			k := s.parts + len(s.Start)
			dGates, dStates := s.gradient(x[:s.parts], x[s.parts:k], x[k:len(x)-1], x[len(x)-1])
			return slices.Concat(dGates, dStates)
		})
		if back == nil {
			return nil
		}
		call.Outputs = slices.Concat(call.Outputs, [][]int{{tokens, gates}}, slices.Repeat(call.Outputs, len(s.Start)))
		call.Backward = func(dh *Node, kept []*Node) []*Node {
			inputs := append([]*Node{recurrent, dh}, kept[1:]...)
			return s.gradients(p.Call(registry.Call{Inputs: inputs, Outputs: [][]int{{tokens, gates}}, Run: s.backward(back)})[0], kept[2])
		}
	}
	return p.Call(call)[0]
}

func (s hostScan) formula(arrays int, function func([]*Node) []*Node) *kernel.Formula {
	return kernel.Translate(s.p.Graph().Backend(), 0, arrays, 2, function)
}

// forward reads input, bias, recurrent and the factors. It fills h, and any arrays that are kept.
func (s hostScan) forward(step *kernel.Formula) func(*registry.Batch, []registry.Operand, [][]float32) int {
	widths, indexed := make([]int, len(s.factors)), make([]bool, len(s.factors))
	for i, f := range s.factors {
		widths[i], indexed[i] = f.Rows.Shape().Dim(1), f.Index != nil
	}
	dim, gates := s.dim, s.gates
	return func(b *registry.Batch, in []registry.Operand, out [][]float32) int {
		lengths := b.Lengths(s.layout.Input)
		terms, rest, bias := make([]projection, len(widths)), in[3:], in[1].Floats()
		for i, width := range widths {
			rows, index := rest[0].Floats(), []int32(nil)
			if rest = rest[1:]; indexed[i] {
				index, rest = rest[0].Ints(), rest[1:]
			} else {
				rows = rows[:sum(lengths)*width]
			}
			terms[i], bias = project(rows, index, packed(in[0], sum(widths[:i]), width, gates), bias), nil
			defer kernel.Return(terms[i].products)
		}
		recurrent := packed(in[2], 0, dim, gates)
		return walk(lengths, s.backwards, s.Start, dim, dim*gates, func(most int) func([]lane) {
			m, h, sums, addends := step.Machine(dim), make([]float32, most*dim), make([]float32, most*recurrent.Stride), make([][]float32, most)
			return func(lanes []lane) {
				for i, l := range lanes {
					copy(row(h, i, dim), l.states)
					addends[i] = terms[0].of(l.token)
				}
				recurrent.MulAdd(sums, h, addends[:len(lanes)])
				for i, l := range lanes {
					for _, term := range terms[1:] {
						AddScaled(row(sums, i, recurrent.Stride), term.of(l.token), 1)
					}
					point(m.In, dim, row(sums, i, recurrent.Stride)[:gates], l.states)
					if len(out) > 1 {
						states := gather(row(out[1], l.token, gates), m.In)
						for _, kept := range out[2:] {
							states = gather(row(kept, l.token, dim), states)
						}
					}
					m.Run()
					gather(l.states, m.Out)
					copy(row(out[0], l.token, dim), l.states)
				}
			}
		})
	}
}

// backward reads recurrent, dh and what forward kept. It goes through each text the other way, and fills dGates.
func (s hostScan) backward(step *kernel.Formula) func(*registry.Batch, []registry.Operand, [][]float32) int {
	dim, gates := s.dim, s.gates
	return func(b *registry.Batch, in []registry.Operand, out [][]float32) int {
		transposed := registry.Derive(in[0], "transposed", func() *kernel.Matrix { return kernel.Pack(in[0].Floats(), gates, dim, 1, gates) })
		return walk(b.Lengths(s.layout.Input), !s.backwards, make([]float64, len(s.Start)), dim, dim*gates, func(most int) func([]lane) {
			m, dGates, dh := step.Machine(dim), make([]float32, most*gates), make([]float32, most*transposed.Stride)
			addends := slices.Collect(slices.Chunk(dh, transposed.Stride))
			return func(lanes []lane) { // whose states are the gradients of the cell's
				for i, l := range lanes {
					blocks := point(m.In, dim, row(in[2].Floats(), l.token, gates))
					for _, kept := range in[3:] {
						blocks = point(blocks, dim, row(kept.Floats(), l.token, dim))
					}
					point(blocks, dim, l.states, row(in[1].Floats(), l.token, dim))
					m.Run()
					gather(l.states, gather(row(dGates, i, gates), m.Out))
					copy(row(out[0], l.token, gates), row(dGates, i, gates))
					copy(addends[i], l.states[:dim])
				}
				transposed.MulAdd(dh, dGates, addends[:len(lanes)])
				for i, l := range lanes {
					copy(l.states[:dim], addends[i])
				}
			}
		})
	}
}

// gradients returns those of input, bias, recurrent and each factor's rows, given that of the gates.
func (s hostScan) gradients(dGates, before *Node) []*Node {
	var dInput, dRows []*Node
	from := 0
	for _, f := range s.factors {
		dProducts, to := f.Contract(dGates), from+f.Rows.Shape().Dim(1)
		dInput = append(dInput, Einsum("nd,ng->dg", f.Rows, dProducts))
		dRows = append(dRows, Einsum("ng,dg->nd", dProducts, Slice(s.input, AxisRange(from, to))))
		from = to
	}
	return append([]*Node{Concatenate(dInput, 0), ReduceSum(dGates, 0), Einsum("nh,ng->hg", before, dGates)}, dRows...)
}

func row(values []float32, i, width int) []float32 { return values[i*width:][:width] }

// point cuts arrays into blocks of dim values, and returns the blocks that are left.
func point(blocks [][]float32, dim int, arrays ...[]float32) [][]float32 {
	for _, values := range arrays {
		for ; len(values) > 0; blocks, values = blocks[1:], values[dim:] {
			blocks[0] = values[:dim]
		}
	}
	return blocks
}

// gather fills values from as many blocks as that takes, and returns the others.
func gather(values []float32, blocks [][]float32) [][]float32 {
	for ; len(values) > 0; blocks = blocks[1:] {
		values = values[copy(values, blocks[0]):]
	}
	return blocks
}
