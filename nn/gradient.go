package nn

import (
	"slices"

	. "github.com/gomlx/gomlx/core/graph"
)

// WithGradient returns y, a function of inputs, with a hand-written derivative: backward turns the
// gradient of y into the gradient of each input.
func WithGradient(y *Node, inputs []*Node, backward func(dy *Node) []*Node) *Node {
	// GoMLX can override the gradient of one node at a time. So y is made to depend on a marker for
	// each input. Differentiation reaches y before the markers, and leaves their answers for them.
	var answers []*Node
	corners := ScalarZero(y.Graph(), y.DType())
	for i, x := range inputs {
		marker := IdentityWithCustomGradient(x, func(_, _ *Node) *Node { return answers[i] })
		corners = Add(corners, Reshape(Slice(marker, slices.Repeat([]SliceAxisSpec{AxisElem(0)}, x.Rank())...)))
	}
	y = Add(StopGradient(y), Where(Const(y.Graph(), false), corners, ZerosLike(corners)))
	return IdentityWithCustomGradient(y, func(_, dy *Node) *Node {
		answers = backward(dy)
		return dy
	})
}

// Variable returns x as a node of its own, so that a gradient can be taken with respect to it.
func Variable(x *Node) *Node {
	return IdentityWithCustomGradient(x, func(_, dx *Node) *Node { return dx })
}
