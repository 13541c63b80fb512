package nn

import (
	"math"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/registry"
)

// Attention is softmax(QKᵀ/√d)·V within each text, in several heads, with dropout on the weights.
type Attention struct {
	Pass    registry.Pass
	Layout  *registry.Layout
	Heads   int
	Dropout float64
}

// trainingLane is wide enough for most sentences, so that every batch of them has the same shape.
const trainingLane = 128

// All lets every token attend. Each argument and the result is [tokens, dim].
func (a Attention) All(query, key, value *Node) *Node {
	minWidth := 32
	if a.Pass.Learning() {
		minWidth = trainingLane
	}
	grid := Lanes(a.Layout, minWidth)
	text := grid.Of(a.Layout.Text()) // [lanes, width]
	lanes, width := text.Shape().Dim(0), text.Shape().Dim(1)
	split := func(x *Node) *Node { // [lanes, heads, width, dim/heads]
		return Transpose(Reshape(grid.Place(x), lanes, width, a.Heads, -1), 1, 2)
	}
	apart := NotEqual(Reshape(text, lanes, 1, width, 1), Reshape(text, lanes, 1, 1, width))
	scores := Einsum("lhqd,lhkd->lhqk", split(a.scaled(query)), split(key))
	scores = Add(scores, MulScalar(ConvertDType(apart, scores.DType()), -1e9))
	weights := Dropout(a.Pass, "weights", Softmax(scores, -1), a.Dropout)
	mixed := Einsum("lhqk,lhkd->lhqd", weights, split(value))
	return grid.Collect(Reshape(Transpose(mixed, 1, 2), lanes, width, -1))
}

// One lets a single query for each text attend. The query and the result are [texts, dim].
func (a Attention) One(query, key, value *Node) *Node {
	tokens := key.Shape().Dim(0)
	scores := ReduceSum(Reshape(Mul(a.Layout.Spread(a.scaled(query)), key), tokens, a.Heads, -1), -1) // [tokens, heads]
	weights := Dropout(a.Pass, "weights", a.Layout.Softmax(scores), a.Dropout)
	return a.Layout.Sum(Reshape(Mul(Reshape(value, tokens, a.Heads, -1), InsertAxes(weights, -1)), tokens, -1))
}

func (a Attention) scaled(query *Node) *Node {
	return MulScalar(query, 1/math.Sqrt(float64(query.Shape().Dim(-1)/a.Heads)))
}
