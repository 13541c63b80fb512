package engine

import (
	"github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/internal/runtime"
	"github.com/sentizoo/sentizoo/registry"
)

// An execution is one step on a compiled trace. It makes each parameter's buffer when that is first needed.
type execution struct {
	*trace
	step    *step
	buffers []runtime.Buffer
}

// execute runs a step's rounds. The caller frees the results.
func (t *trace) execute(s *step) []runtime.Buffer {
	e := execution{t, s, make([]runtime.Buffer, len(t.parameters))}
	defer e.free()
	e.makeCalls(0, nil)
	for i, r := range t.rounds {
		e.makeCalls(i+1, e.run(r.graph))
	}
	if t.answers == nil {
		return e.run(t.graph)
	}
	results := make([]runtime.Buffer, len(t.answers))
	for i, number := range t.answers {
		results[i], e.buffers[number] = e.buffer(number), nil
	}
	return results
}

func (e execution) buffer(number int) runtime.Buffer {
	if p := e.parameters[number]; p.kept != nil {
		return p.kept()
	} else if e.buffers[number] == nil {
		e.buffers[number] = p.upload(e.step)
	}
	return e.buffers[number]
}

func (e execution) free() { runtime.Free(e.buffers...) }

func (e execution) run(g *graph.Graph) []runtime.Buffer {
	inputs := make([]runtime.Buffer, len(e.parameters))
	for i := range inputs {
		inputs[i] = e.buffer(i)
	}
	return e.model.weights.backend.Run(g, inputs)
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
			case e.parameters[from.index].operand != nil:
				in[i] = e.parameters[from.index].operand(e.step)
			default:
				in[i].Values = backend.View(e.buffer(from.index))
			}
		}
		for i, number := range c.outputs {
			out[i] = backend.View(e.buffer(number)).([]float32)
		}
		c.run(e.step.view(c.view), in, out)
	}
}
