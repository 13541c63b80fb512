package kernel

import (
	"slices"
	"strconv"
	"sync"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"
)

// A Formula is elementwise graph code, translated into steps that run in the cache. So a recurrent cell or an
// optimiser is written once, as a graph.
type Formula struct {
	scalars, arrays int // which are the first slots
	slots           int32
	results         []int32
	constants       map[int32]float32
	once, each      []step    // those that read only scalars, and the others
	machines        sync.Pool // for Map
}

var operations = map[graph.NodeType]int32{
	graph.NodeTypeAdd: add, graph.NodeTypeSub: subtract, graph.NodeTypeMul: multiply, graph.NodeTypeDiv: divide,
	graph.NodeTypeNeg: negate, graph.NodeTypeLogistic: sigmoid, graph.NodeTypeTanh: tanh, graph.NodeTypeExp: exp,
	graph.NodeTypeExpm1: expm1, graph.NodeTypeLog: log, graph.NodeTypeSqrt: root, graph.NodeTypeMax: larger,
	graph.NodeTypeGreaterThan: exceeds, graph.NodeTypeWhere: choose, graph.NodeTypeErf: erf,
}

// Translate returns the formula of a function of some scalars and then some arrays of the given dimensions. It returns
// nil if the function does anything that a formula cannot, or if there is no vector code.
func Translate(backend compute.Backend, scalars, arrays int, dims []int, function func(x []*graph.Node) []*graph.Node) *Formula {
	if !Available {
		return nil
	}
	g := graph.NewGraph(backend, "formula")
	defer g.Finalize()
	x := make([]*graph.Node, scalars+arrays)
	for i := range x {
		shape := shapes.Make(dtypes.Float32)
		if i >= scalars {
			shape.Dimensions = dims
		}
		x[i] = graph.Parameter(g, "x"+strconv.Itoa(i), shape)
	}
	return TranslateNodes(scalars, x, function(x))
}

// TranslateNodes is Translate for nodes that have been built from x, of which so many are scalars.
func TranslateNodes(scalars int, x, results []*graph.Node) *Formula {
	t := translator{
		Formula: &Formula{scalars: scalars, arrays: len(x) - scalars, constants: map[int32]float32{}},
		slotOf:  map[*graph.Node]int32{}, varies: map[int32]bool{},
	}
	for i, node := range x {
		t.slotOf[node], t.varies[int32(i)] = t.newSlot(), i >= scalars
	}
	for _, result := range results {
		if t.translate(result) < int32(len(x)) {
			result = graph.Max(result, result) // a copy, since the machine does not own its inputs
		}
		t.results = append(t.results, t.translate(result))
	}
	if t.failed {
		return nil
	}
	t.shareSlots()
	return t.Formula
}

type translator struct {
	*Formula
	slotOf map[*graph.Node]int32
	varies map[int32]bool // whether a slot depends on the arrays
	failed bool
}

func (t *translator) newSlot() int32 {
	t.slots++
	return t.slots - 1
}

// translate returns the slot that holds a node's value.
func (t *translator) translate(node *graph.Node) (slot int32) {
	if slot, known := t.slotOf[node]; known {
		return slot
	}
	operation, elementwise := operations[node.Type()]
	switch kind := node.Type(); {
	case kind == graph.NodeTypeIdentity:
		slot = t.translate(node.Inputs()[0])
	case kind == graph.NodeTypeBroadcastInDim, kind == graph.NodeTypeReshape:
		slot = t.translate(node.Inputs()[0])
		t.failed = t.failed || t.varies[slot] && !node.Shape().Equal(node.Inputs()[0].Shape())
	case kind == graph.NodeTypeConstant && node.IsScalar() && node.DType() == dtypes.Float32:
		slot = t.newSlot()
		t.constants[slot] = node.ConstantValue().Value().(float32)
	case elementwise:
		s := step{operation: operation, result: t.newSlot()}
		for i, input := range node.Inputs() {
			s.operands[i] = t.translate(input)
			t.varies[s.result] = t.varies[s.result] || t.varies[s.operands[i]]
		}
		if slot = s.result; t.varies[slot] {
			t.each = append(t.each, s)
		} else {
			t.once = append(t.once, s)
		}
	default:
		t.failed = true
	}
	t.slotOf[node] = slot
	return slot
}

// shareSlots lets a step write where an earlier one did, once nothing else will read that.
func (f *Formula) shareSlots() {
	lastRead := map[int32]int{}
	for i, s := range f.each {
		for _, slot := range s.operands {
			lastRead[slot] = i
		}
	}
	moved, free := map[int32]int32{}, []int32{}
	for i, s := range f.each {
		for j, slot := range s.operands {
			if to, temporary := moved[slot]; temporary {
				if f.each[i].operands[j] = to; lastRead[slot] == i && !slices.Contains(free, to) {
					free = append(free, to)
				}
			}
		}
		if !slices.Contains(f.results, s.result) {
			if n := len(free); n > 0 {
				f.each[i].result, free = free[n-1], free[:n-1]
			}
			moved[s.result] = f.each[i].result
		}
	}
}
