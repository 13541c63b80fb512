package nn

import (
	"slices"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/internal/kernel"
	"github.com/sentizoo/sentizoo/registry"
)

// scanOnHost is Scan as a call, and its gradient as another. It returns nil if the pass or the cell does not allow that.
func scanOnHost(p registry.Pass, x registry.Value, cell Cell, input, bias, recurrent *Node, backwards bool) *Node {
	s := &steps{start: cell.Start, input: x.Layout.Input, backwards: backwards, dim: recurrent.Shape().Dim(0), gates: recurrent.Shape().Dim(1)}
	factors, inputs := x.Factors(), []*Node{input, bias, recurrent}
	for _, f := range factors {
		s.widths, s.indexed = append(s.widths, f.Rows.Shape().Dim(1)), append(s.indexed, f.Index != nil)
		if inputs = append(inputs, f.Rows); f.Index != nil {
			inputs = append(inputs, f.Index)
		}
	}
	if !p.Callable(inputs...) || !s.translate(p, cell) {
		return nil
	}
	states, gates := []int{factors[0].Tokens(), s.dim}, []int{factors[0].Tokens(), s.gates}
	call := registry.Call{Inputs: inputs, Outputs: [][]int{states}, Run: s.forward}
	if p.Differentiable() { // the gates and the states that went into each step are kept
		call.Outputs = slices.Concat([][]int{states, gates}, slices.Repeat([][]int{states}, len(cell.Start)))
		call.Backward = func(dh *Node, kept []*Node) []*Node {
			dGates := p.Call(registry.Call{Inputs: append([]*Node{recurrent, dh}, kept[1:]...), Outputs: [][]int{gates}, Run: s.backward})[0]
			dInput, dRows := projectionGradients(factors, input, dGates)
			return append([]*Node{dInput, ReduceSum(dGates, 0), Einsum("nh,ng->hg", kept[2], dGates)}, dRows...)
		}
	}
	return p.Call(call)[0]
}

// translate makes the formulas of a cell that the pass needs, and reports whether it could.
func (s *steps) translate(p registry.Pass, cell Cell) bool {
	formula := func(arrays int, function func([]*Node) []*Node) *kernel.Formula {
		return kernel.Translate(p.Graph().Backend(), 0, arrays, []int{manyLanes, s.dim}, function)
	}
	parts, k := s.gates/s.dim, len(cell.Start)
	s.step = formula(parts+k, func(x []*Node) []*Node { return cell.Step(x[:parts], x[parts:]) })
	if s.step == nil || !p.Differentiable() {
		return s.step != nil
	}
	s.stepBack = formula(parts+2*k+1, func(x []*Node) []*Node {
		dGates, dStates := cell.gradient(x[:parts], x[parts:][:k], x[parts+k:][:k], x[parts+2*k])
		return slices.Concat(dGates, dStates)
	})
	return s.stepBack != nil
}

// projectionGradients returns those of a matrix and of each factor's rows, given that of the states' product with it.
func projectionGradients(factors []registry.Factors, matrix, dy *Node) (dMatrix *Node, dRows []*Node) {
	var dParts []*Node
	from := 0
	for _, f := range factors {
		dProducts, to := f.Contract(dy), from+f.Rows.Shape().Dim(1)
		dParts = append(dParts, Einsum("nd,ng->dg", f.Rows, dProducts))
		dRows = append(dRows, Einsum("ng,dg->nd", dProducts, Slice(matrix, AxisRange(from, to))))
		from = to
	}
	return Concatenate(dParts, 0), dRows
}
