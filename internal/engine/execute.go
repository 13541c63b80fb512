package engine

import (
	"slices"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/internal/kernel"
	"github.com/sentizoo/sentizoo/internal/runtime"
	"github.com/sentizoo/sentizoo/registry"
)

// An execution is one step on a compiled trace. It makes each parameter's buffer when that is first needed.
type execution struct {
	*trace
	step    *step
	buffers []runtime.Buffer
	given   [][]float32 // by calls, without padding. What no graph reads is borrowed
}

// execute runs a step's rounds. The caller frees the results.
func (t *trace) execute(s *step) []runtime.Buffer {
	e := execution{t, s, make([]runtime.Buffer, len(t.parameters)), make([][]float32, len(t.parameters))}
	defer runtime.Free(e.buffers...)
	e.makeCalls(0, nil)
	for i, r := range t.rounds {
		e.makeCalls(i+1, e.run(r))
	}
	if t.answers == nil {
		return e.run(t.final)
	}
	answers := make([]runtime.Buffer, len(t.answers))
	for i, number := range t.answers {
		answers[i], e.buffers[number] = e.buffer(number), nil
	}
	return answers
}

func (e execution) buffer(number int) runtime.Buffer {
	if p := e.parameters[number]; p.kept != nil {
		return p.kept()
	} else if e.buffers[number] == nil {
		e.buffers[number] = p.upload(e.step)
	}
	return e.buffers[number]
}

func (e execution) run(r results) []runtime.Buffer {
	var inputs []runtime.Buffer
	for number, read := range e.read {
		if read {
			inputs = append(inputs, e.buffer(number))
		}
	}
	return e.model.weights.backend.Run(r.graph(), inputs)
}

// makeCalls makes a round's calls, and frees what its graph computed for them.
func (e execution) makeCalls(round int, computed []runtime.Buffer) {
	defer runtime.Free(computed...)
	backend := e.model.weights.backend
	for _, c := range e.calls {
		if c.round != round {
			continue
		}
		in, out := make([]registry.Operand, len(c.inputs)), make([][]float32, len(c.outputs))
		for i, from := range c.inputs {
			switch {
			case from.computed:
				in[i].Values = backend.View(computed[from.index])
			case e.given[from.index] != nil:
				in[i].Values = e.given[from.index]
			case e.parameters[from.index].operand != nil:
				in[i] = e.parameters[from.index].operand(e.step)
			default:
				in[i].Values = backend.View(e.buffer(from.index))
			}
		}
		for i, number := range c.outputs {
			if e.read[number] {
				out[i] = backend.View(e.buffer(number)).([]float32)
			} else {
				out[i] = kernel.Borrow(e.parameters[number].shape.Size())
			}
		}
		rows := c.run(e.step.view(c.view), in, out)
		for i, number := range c.outputs {
			e.given[number] = out[i][:rows*e.parameters[number].shape.Dim(1)]
		}
		for _, number := range c.spent {
			kernel.Return(e.given[number])
		}
	}
}

// planMemory tells each call which borrowed arrays no later one reads.
func (t *trace) planMemory() {
	slices.SortStableFunc(t.calls, func(a, b call) int { return a.round - b.round })
	last := map[int]int{} // by parameter
	for i, c := range t.calls {
		for _, from := range c.inputs {
			if _, borrowed := last[from.index]; borrowed && !from.computed {
				last[from.index] = i
			}
		}
		for _, number := range c.outputs {
			if !t.read[number] {
				last[number] = i
			}
		}
	}
	for number, i := range last {
		t.calls[i].spent = append(t.calls[i].spent, number)
	}
}

// parametersRead reports which of a first trace's parameters need a buffer: those that its graphs read, or that are results.
func (t *trace) parametersRead(outputs []*graph.Node) []bool {
	read := make([]bool, len(t.parameters))
	for _, number := range t.answers {
		read[number] = true
	}
	for _, r := range t.rounds {
		outputs = slices.Concat(outputs, r)
	}
	for node := range ancestors(outputs, func(*graph.Node) bool { return true }) {
		if number, ok := t.numbers[node]; ok && node.Type() == graph.NodeTypeParameter {
			read[number] = true
		} else if captures(node) {
			return slices.Repeat([]bool{true}, len(read))
		}
	}
	return read
}
