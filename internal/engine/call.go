package engine

import (
	"slices"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/internal/kernel"
	"github.com/sentizoo/sentizoo/internal/runtime"
	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

// No backend can call Go from a graph. So a call's results are parameters of the graph, and a step runs in rounds.
// Round 0 makes the calls that read only parameters. Each later round first computes what its calls read, in
// a graph of its own. The graph that gives the step's results comes last.

// A call is a registry.Call as a trace holds it.
type call struct {
	run     func(*registry.Batch, []registry.Operand, [][]float32) int
	view    view
	round   int
	inputs  []source
	outputs []int // parameters
	spent   []int // the borrowed results that no later call reads
}

// A source is the place of an array among the parameters, or else among the results of a round's graph.
type source struct {
	index    int
	computed bool
}

// cheapProducts is how many products a call's inputs may depend on, since later rounds compute them again.
const cheapProducts = 4

func (p *pass) Differentiable() bool { return p.mode.training || p.parent != nil }

func (p *pass) Direct(nodes ...*graph.Node) bool {
	return p.model.weights.backend.Kernels() && !p.Differentiable() && p.upstream(nodes).products == 0
}

func (p *pass) Callable(nodes ...*graph.Node) bool {
	return p.model.weights.backend.Kernels() && p.upstream(nodes).products <= cheapProducts
}

func (p *pass) Call(c registry.Call) []*graph.Node {
	for _, input := range c.Inputs {
		p.hoist(input)
	}
	traced := call{run: c.Run, view: p.view, round: p.upstream(c.Inputs).round}
	for len(p.rounds) < traced.round {
		p.rounds = append(p.rounds, nil)
	}
	for _, input := range c.Inputs {
		from := source{index: p.parameterOf(input)}
		if from.index < 0 {
			from = source{p.rounds[traced.round-1].want(input), true}
		}
		traced.inputs = append(traced.inputs, from)
	}
	outputs, backend := make([]*graph.Node, len(c.Outputs)), p.model.weights.backend
	for i, dims := range c.Outputs {
		traced.outputs = append(traced.outputs, len(p.parameters))
		outputs[i] = p.parameter(parameter{upload: func(*step) runtime.Buffer { return backend.Zeros(dims...) }, round: traced.round}, runtime.Shape(nil, dims...))
	}
	if p.calls = append(p.calls, traced); c.Backward != nil && p.Differentiable() {
		floats := slices.DeleteFunc(slices.Clone(c.Inputs), func(x *graph.Node) bool { return x.DType() != dtypes.Float32 })
		outputs[0] = nn.WithGradient(outputs[0], floats, func(dy *graph.Node) []*graph.Node { return c.Backward(dy, outputs) })
		p.numbers[outputs[0]] = traced.outputs[0]
	}
	return outputs
}

// parameterOf returns the number of the parameter that a node is equal to, or -1.
func (t *trace) parameterOf(node *graph.Node) int {
	if number, ok := t.numbers[node]; ok {
		return number
	} else if node.Type() == graph.NodeTypeIdentity {
		return t.parameterOf(node.Inputs()[0])
	}
	return -1
}

// answersAmong returns the parameter that each output is, if they are all different results of calls.
func (t *trace) answersAmong(outputs []*graph.Node) (answers []int) {
	for _, output := range outputs {
		number := t.parameterOf(output)
		if slices.Contains(answers, number) || !slices.ContainsFunc(t.calls, func(c call) bool { return slices.Contains(c.outputs, number) }) {
			return nil
		}
		answers = append(answers, number)
	}
	return answers
}

// hoist makes a call of a node that is an elementwise function of what calls have given, so that it needs no round.
func (p *pass) hoist(node *graph.Node) {
	if p.Differentiable() || p.parameterOf(node) >= 0 || node.Rank() != 2 || node.DType() != dtypes.Float32 {
		return
	}
	leaves := p.upstream([]*graph.Node{node}).leaves
	if len(leaves) == 0 || slices.ContainsFunc(leaves, func(leaf *graph.Node) bool { return !leaf.Shape().Equal(node.Shape()) }) {
		return
	}
	formula, width := kernel.TranslateNodes(0, leaves, []*graph.Node{node}), node.Shape().Dim(1)
	if formula == nil {
		return
	}
	run := func(_ *registry.Batch, in []registry.Operand, out [][]float32) int {
		arrays, n := make([][]float32, len(in)), len(out[0])
		for i, operand := range in {
			arrays[i], n = operand.Floats(), min(n, len(operand.Floats()))
		}
		arrays[0] = arrays[0][:n]
		formula.MapOnCores(nil, arrays, out)
		return n / width
	}
	p.numbers[node] = p.parameterOf(p.Call(registry.Call{Inputs: leaves, Outputs: [][]int{node.Shape().Dimensions}, Run: run})[0])
}

// results are the nodes that one graph computes.
type results []*graph.Node

func (r results) graph() *graph.Graph { return r[0].Graph() }

// want returns the place of a node among the results.
func (r *results) want(node *graph.Node) int {
	if !slices.Contains(*r, node) {
		*r = append(*r, node)
	}
	return slices.Index(*r, node)
}

// results lists those of each graph that a step runs.
func (t *trace) results() []results {
	if t.final == nil {
		return t.rounds
	}
	return append(slices.Clip(t.rounds), t.final)
}
