package engine

import (
	"slices"
	"strconv"

	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/runtime"
	"github.com/sentizoo/sentizoo/registry"
)

// A mode is how a program runs the model. The zero mode is prediction.
type mode struct {
	stage    *config.Stage // for what it freezes and bypasses
	training bool
	// average returns the moving average of a weight, in training.
	average func(name string, w *weight, beta float64) *weight
}

// trains reports whether the weight of a block at the given depth gets a gradient.
func (m mode) trains(name string, depth int) bool {
	if !m.training {
		return false
	}
	layer := owner(name)
	return (isLoss(name) || !m.stage.Frozen(layer)) && (m.stage.TopLayers == 0 || depth < m.stage.TopLayers)
}

// A trace is a graph, with all that is needed to supply its inputs.
type trace struct {
	model *Model
	mode  mode
	graph *graph.Graph

	step    *step               // a step of the right size, while the graph is being built
	extents map[string][]extent // by feed; nil in a survey

	parameters []parameter
	numbers    map[*graph.Node]int // of the parameter that a node is
	read       []bool              // whether each parameter needs a buffer; nil in a first trace, which shows it
	calls      []call
	rounds     []results // what the calls of each round after the first read
	final      results   // what the step gives,
	answers    []int     // unless calls give it all, as these parameters
	feeds      []*feed
	fed        map[string][]*graph.Node
	nodes      map[*weight]*graph.Node
	members    map[place]*graph.Node
	lookups    map[string][]*feed // the ids that are looked up in each lazily trained table on the device
	whole      map[string]bool    // the weights that are read whole
	layouts    map[string]*registry.Layout
	frames     map[string]*frame
	leaves     []leaf
}

// A parameter is kept on the device, as a weight is, or else uploaded at every step.
type parameter struct {
	kept    func() runtime.Buffer
	upload  func(*step) runtime.Buffer
	operand func(*step) registry.Operand // if the host has its values anyway
	round   int                          // in which a call fills it
	shape   shapes.Shape
}

// A leaf is a node whose gradient trains a weight.
type leaf struct {
	name string
	rate float64 // relative to the stage's
	node *graph.Node
	feed *feed // set if the node holds rows that were looked up on the host
}

func newTrace(p *program, s *step, extents map[string][]extent) *trace {
	backend := p.model.weights.backend
	target := backend.Backend
	if p.mode.stage != nil {
		target = backend.In(p.mode.stage.Precision)
	}
	return &trace{
		model: p.model, mode: p.mode, step: s, extents: extents,
		graph:   graph.NewGraph(target, "sentizoo"),
		numbers: map[*graph.Node]int{},
		fed:     map[string][]*graph.Node{},
		nodes:   map[*weight]*graph.Node{},
		members: map[place]*graph.Node{},
		lookups: map[string][]*feed{},
		whole:   map[string]bool{},
		layouts: map[string]*registry.Layout{},
		frames:  map[string]*frame{},
	}
}

func (t *trace) root() *pass { return &pass{frame: newFrame(t, ownView)} }

// parameter returns the node of a parameter. If no graph reads it, that only stands in for it.
func (t *trace) parameter(p parameter, shape shapes.Shape) (node *graph.Node) {
	if p.shape = shape; t.read == nil || t.read[len(t.parameters)] {
		node = graph.Parameter(t.graph, "p"+strconv.Itoa(len(t.parameters)), shape)
	} else {
		node = graph.Identity(graph.Zeros(t.graph, shape))
	}
	t.numbers[node], t.parameters = len(t.parameters), append(t.parameters, p)
	return node
}

// weight returns the node of a whole weight, and whether this is its first use.
func (t *trace) weight(w *weight) (node *graph.Node, first bool) {
	if first = t.nodes[w] == nil; first {
		t.nodes[w] = t.parameter(parameter{kept: w.onDevice, operand: func(*step) registry.Operand { return w.operand() }}, runtime.Shape(nil, w.dims...))
	}
	return t.nodes[w], first
}

// feed returns the nodes of a feed's arrays, and whether this is its first use.
func (t *trace) feed(f *feed) (nodes []*graph.Node, first bool) {
	if nodes, known := t.fed[f.key]; known {
		return nodes, false
	}
	for i, a := range t.step.meal(f).arrays {
		rows := extent{rowsOf(a), widthOf(a), a.Tokens}.roomy(headroom, false)
		if t.extents != nil {
			rows = t.extents[f.key][i].Rows
		}
		send := func(s *step) runtime.Buffer { return upload(t.model.weights.backend, s.meal(f).arrays[i], rows) }
		operand := func(s *step) registry.Operand {
			return registry.Operand{Values: s.meal(f).arrays[i].Values, IDs: s.meal(f).ids}
		}
		nodes = append(nodes, t.parameter(parameter{upload: send, operand: operand}, runtime.Shape(a.Values, append([]int{rows}, a.Dims...)...)))
	}
	t.feeds, t.fed[f.key] = append(t.feeds, f), nodes
	return nodes, true
}

// setting returns the node of a short []float32 or []int32 that the step holds.
func (t *trace) setting(name string, size int, values func(*step) any) *graph.Node {
	if t.fed[name] == nil {
		send := func(s *step) runtime.Buffer { return t.model.weights.backend.Upload(values(s), size) }
		t.fed[name] = []*graph.Node{t.parameter(parameter{upload: send}, runtime.Shape(values(t.step), size))}
	}
	return t.fed[name][0]
}

// multiplied counts the values of the weights that are read whole.
func (t *trace) multiplied() (total int) {
	for _, node := range t.nodes {
		total += node.Shape().Size()
	}
	return total
}

// keepLeavesOf drops the leaves that a loss does not depend on, so that they are left alone.
func (t *trace) keepLeavesOf(loss *graph.Node) {
	reached := ancestors([]*graph.Node{loss}, func(node *graph.Node) bool { return !node.StopGradient() })
	t.leaves = slices.DeleteFunc(t.leaves, func(l leaf) bool { return !reached[l.node] })
}
