package nn

import (
	"slices"
	"strconv"

	"github.com/gomlx/compute/dtypes"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/registry"
)

// scanInGraph is Scan as one loop, and its gradient as another, so the graph's size does not depend on the texts' length.
func scanInGraph(states registry.Value, cell Cell, input, bias, recurrent *Node, backwards bool) *Node {
	layout := states.Layout
	grid := timeline(layout, backwards)
	text := grid.Of(layout.Text()) // [steps, lanes]
	s := scan{
		Cell: cell, recurrent: recurrent,
		first: NotEqual(text, ShiftWithScalar(text, 0, ShiftDirRight, 1, -2)),
		steps: ReduceAllSum(ConvertDType(IsNonNegative(ReduceMax(text, 1)), dtypes.Int32)),
	}
	// The states go onto the grid before they are projected, while they are still narrow.
	flat := func(x *Node) *Node { return Reshape(x, -1, x.Shape().Dim(-1)) }
	states = states.Moved(func(x *Node) *Node { return flat(grid.Place(x)) }, func(index *Node) *Node { return Reshape(grid.Of(index), -1) })
	x := Reshape(AddBias(states.Project(input), bias), text.Shape().Dim(0), text.Shape().Dim(1), -1) // [steps, lanes, gates]
	h, gates, before := s.forward(x, layout.Learning())
	return grid.Collect(WithGradient(h, []*Node{x, recurrent}, func(dh *Node) []*Node {
		if gates == nil { // a prediction seldom needs a gradient
			_, gates, before = s.forward(x, true)
		}
		dGates := s.backward(dh, gates, before)
		return []*Node{dGates, Einsum("nh,ng->hg", flat(before[0]), flat(dGates))}
	}))
}

type scan struct {
	Cell
	recurrent *Node
	first     *Node // [steps, lanes]: whether a text starts here
	steps     *Node // how many steps have any token
}

// forward returns the output of every step and, if they are to be kept, the gates and the states that went in.
func (s scan) forward(x *Node, keep bool) (h, gates *Node, before []*Node) {
	k, stacks := len(s.Start), s.stacks(1)
	if keep {
		stacks = slices.Concat(stacks, []*Node{ZerosLike(x)}, s.stacks(k))
	}
	out := s.loop(slices.Concat(s.zeros(k), stacks), func(t *Node, carried []*Node) []*Node {
		states := s.restart(t, carried[:k], s.Start)
		gates := Add(at(x, t), MatMul(states[0], s.recurrent))
		next := s.Step(s.parts(gates), states)
		for i, kept := range append([]*Node{next[0], gates}, states...)[:len(stacks)] {
			next = append(next, put(carried[k+i], t, kept))
		}
		return next
	})
	if !keep {
		return out[k], nil, nil
	}
	return out[k], out[k+1], out[k+2:]
}

// backward goes through the steps in reverse, and returns the gradient of each one's gates.
func (s scan) backward(dh, gates *Node, before []*Node) *Node {
	k, transposed := len(s.Start), Transpose(s.recurrent, 0, 1)
	return s.loop(append(s.zeros(k), ZerosLike(gates)), func(done *Node, carried []*Node) []*Node {
		t := MinusOne(Sub(s.steps, done))
		var states []*Node
		for _, stack := range before {
			states = append(states, at(stack, t))
		}
		dParts, dStates := s.gradient(s.parts(at(gates, t)), states, carried[:k], at(dh, t))
		dGates := Concatenate(dParts, -1)
		dStates[0] = Add(dStates[0], MatMul(dGates, transposed))
		return append(s.restart(t, dStates, make([]float64, k)), put(carried[k], t, dGates))
	})[k]
}

func (s scan) parts(gates *Node) []*Node {
	return Split(gates, -1, gates.Shape().Dim(-1)/s.recurrent.Shape().Dim(0))
}

// restart replaces the states of the lanes in which a text starts at step t.
func (s scan) restart(t *Node, states []*Node, values []float64) []*Node {
	fresh := make([]*Node, len(states))
	for i, state := range states {
		fresh[i] = Where(at(s.first, t), Scalar(t.Graph(), state.DType(), values[i]), state)
	}
	return fresh
}

// loop calls body for t = 0, 1, ..., steps−1, handing its results on from each call to the next.
func (s scan) loop(carried []*Node, body func(t *Node, carried []*Node) []*Node) []*Node {
	g := s.steps.Graph()
	carried = append([]*Node{ScalarZero(g, dtypes.Int32)}, carried...)
	closure := func(f func(t *Node, carried []*Node) []*Node) *Function {
		return NewClosure(g, func(g *Graph) []*Node {
			parameters := make([]*Node, len(carried))
			for i, node := range carried {
				parameters[i] = Parameter(g, g.UniqueName("carried"+strconv.Itoa(i)), node.Shape())
			}
			return f(parameters[0], parameters[1:])
		})
	}
	more := closure(func(t *Node, _ []*Node) []*Node { return []*Node{LessThan(t, s.steps)} })
	step := closure(func(t *Node, carried []*Node) []*Node { return append([]*Node{OnePlus(t)}, body(t, carried)...) })
	return While(more, step, carried...)[1:]
}

func (s scan) zeros(n int) []*Node { return s.filled(n, s.first.Shape().Dim(1)) }

func (s scan) stacks(n int) []*Node { return s.filled(n, s.first.Shape().Dimensions...) }

// filled returns n arrays of zeros. They are not constants, which the pure-Go backend would keep with every graph.
func (s scan) filled(n int, dims ...int) []*Node {
	zero := ConvertDType(MinScalar(s.steps, 0), s.recurrent.DType())
	return slices.Repeat([]*Node{BroadcastToDims(zero, append(slices.Clone(dims), s.recurrent.Shape().Dim(0))...)}, n)
}

// at returns stack[t]. It gathers because the pure-Go backend has no dynamic slice.
func at(stack, t *Node) *Node {
	return Reshape(Gather(stack, Reshape(t, 1, 1)), stack.Shape().Dimensions[1:]...)
}

// put returns the stack with x at t.
func put(stack, t, x *Node) *Node {
	return DynamicUpdateSlice(stack, InsertAxes(x, 0), []*Node{t, ZerosLike(t), ZerosLike(t)})
}
