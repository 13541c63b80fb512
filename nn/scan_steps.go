package nn

import (
	"slices"

	"github.com/sentizoo/sentizoo/internal/kernel"
	"github.com/sentizoo/sentizoo/registry"
)

// steps are a scan's loops on the host.
type steps struct {
	step     *kernel.Formula // gates, states → new states
	stepBack *kernel.Formula // gates, states, the new states' gradients, dh → the gradients of gates and states
	start    []float64

	input      registry.Ref
	backwards  bool
	dim, gates int
	widths     []int  // of each factor's rows
	indexed    []bool // whether each factor has an index
}

// forward reads input, bias, recurrent and the factors. It fills h and, if they are kept, the gates and the old states.
func (s *steps) forward(b *registry.Batch, in []registry.Operand, out [][]float32) int {
	lengths, recurrent := b.Lengths(s.input), packed(in[2], 0, s.dim, s.gates)
	terms := s.project(in[0], in[1].Floats(), in[3:], sum(lengths))
	for _, term := range terms {
		defer kernel.Return(term.products)
	}
	return walk(lengths, s.backwards, s.start, s.dim, s.dim*s.gates, func(most int) func([]lane) {
		m, addends := s.step.Machine(s.dim), make([][]float32, most)
		h, sums := make([]float32, most*s.dim), make([]float32, most*recurrent.Stride)
		return func(lanes []lane) {
			for i, l := range lanes {
				copy(row(h, i, s.dim), l.states)
				addends[i] = terms[0].of(l.token)
			}
			recurrent.MulAdd(sums, h, addends[:len(lanes)])
			for i, l := range lanes {
				gates := row(sums, i, recurrent.Stride)[:s.gates]
				for _, term := range terms[1:] {
					AddScaled(gates, term.of(l.token), 1)
				}
				point(m.In, s.dim, gates, l.states)
				if len(out) > 1 {
					states := gather(row(out[1], l.token, s.gates), m.In)
					for _, kept := range out[2:] {
						states = gather(row(kept, l.token, s.dim), states)
					}
				}
				m.Run()
				gather(l.states, m.Out)
				copy(row(out[0], l.token, s.dim), l.states)
			}
		}
	})
}

// project multiplies each factor by its rows of the input matrix. The first product gets the bias.
func (s *steps) project(input registry.Operand, bias []float32, factors []registry.Operand, tokens int) (terms []projection) {
	for i, width := range s.widths {
		m, rows, term := packed(input, sum(s.widths[:i]), width, s.gates), factors[0], projection{}
		switch {
		case rows.IDs != nil:
			kept := registry.Derive(input, i, func() *memo { return newMemo(m) })
			term = kept.project(rows.Floats(), rows.IDs, m, bias)
		case s.indexed[i]:
			term = project(rows.Floats(), m, bias)
		default:
			term = project(rows.Floats()[:tokens*width], m, bias)
		}
		if factors = factors[1:]; s.indexed[i] {
			term.index, factors = factors[0].Ints(), factors[1:]
		}
		terms, bias = append(terms, term), nil
	}
	return terms
}

// backward reads recurrent, dh and what forward kept. It goes through each text the other way, and fills dGates.
func (s *steps) backward(b *registry.Batch, in []registry.Operand, out [][]float32) int {
	transposed := registry.Derive(in[0], "transposed", func() *kernel.Matrix { return kernel.Pack(in[0].Floats(), s.gates, s.dim, 1, s.gates) })
	return walk(b.Lengths(s.input), !s.backwards, make([]float64, len(s.start)), s.dim, s.dim*s.gates, func(most int) func([]lane) {
		m, dGates, dh := s.stepBack.Machine(s.dim), make([]float32, most*s.gates), make([]float32, most*transposed.Stride)
		addends := slices.Collect(slices.Chunk(dh, transposed.Stride))
		return func(lanes []lane) { // whose states are the gradients of the cell's
			for i, l := range lanes {
				blocks := point(m.In, s.dim, row(in[2].Floats(), l.token, s.gates))
				for _, kept := range in[3:] {
					blocks = point(blocks, s.dim, row(kept.Floats(), l.token, s.dim))
				}
				point(blocks, s.dim, l.states, row(in[1].Floats(), l.token, s.dim))
				m.Run()
				gather(l.states, gather(row(dGates, i, s.gates), m.Out))
				copy(row(out[0], l.token, s.gates), row(dGates, i, s.gates))
				copy(addends[i], l.states[:s.dim])
			}
			transposed.MulAdd(dh, dGates, addends[:len(lanes)])
			for i, l := range lanes {
				copy(l.states[:s.dim], addends[i])
			}
		}
	})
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
