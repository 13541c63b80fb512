package nn

import . "github.com/gomlx/gomlx/core/graph"

// WithGradient returns y, a function of inputs, with a hand-written derivative: backward turns the
// gradient of y into the gradient of each input.
func WithGradient(y *Node, inputs []*Node, backward func(dy *Node) []*Node) *Node {
	// GoMLX can override the gradient of one node at a time. So y is made to depend on a marker for
	// each input. Differentiation reaches y before the markers, and leaves their answers for them.
	var answers []*Node
	never := Const(y.Graph(), false)
	y = StopGradient(y)
	for i, x := range inputs {
		marker := IdentityWithCustomGradient(x, func(_, _ *Node) *Node { return answers[i] })
		corner := Reshape(Slice(Reshape(marker, -1), AxisElem(0)))
		y = Add(y, Where(never, corner, ZerosLike(corner)))
	}
	return IdentityWithCustomGradient(y, func(_, dy *Node) *Node {
		answers = backward(dy)
		return dy
	})
}

// Variable returns x as a node of its own, so that a gradient can be taken with respect to it.
func Variable(x *Node) *Node {
	return IdentityWithCustomGradient(x, func(_, dx *Node) *Node { return dx })
}

// Parts splits the last axis into n equal parts, all of which must be used. Its gradient joins theirs,
// which is much cheaper than Split's sum of padded arrays.
func Parts(x *Node, n int) []*Node {
	gradients := make([]*Node, n)
	parts := Split(IdentityWithCustomGradient(x, func(_, _ *Node) *Node { return Concatenate(gradients, -1) }), -1, n)
	for i, part := range parts {
		parts[i] = IdentityWithCustomGradient(part, func(_, gradient *Node) *Node {
			gradients[i] = gradient
			return gradient
		})
	}
	return parts
}
