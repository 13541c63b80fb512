package nn

import (
	"math"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/gobackend"
	. "github.com/gomlx/gomlx/core/graph"
	fused "github.com/gomlx/gomlx/ml/nn"

	"github.com/sentizoo/sentizoo/registry"
)

// Attention is softmax(QKᵀ/√d)·V within each text, in several heads, with dropout on the weights.
type Attention struct {
	Pass    registry.Pass
	Layout  *registry.Layout
	Heads   int
	Dropout float64
}

// All lets every token attend. Each argument and the result is [tokens, dim].
func (a Attention) All(query, key, value *Node) *Node {
	grid := Lanes(a.Pass, a.Layout)
	if !a.Pass.Learning() && query.Graph().Backend().String() == gobackend.BackendName { // which has a kernel for all of this
		return grid.join(fused.FusedScaledDotProductAttention(
			grid.split(query, a.Heads), grid.split(key, a.Heads), grid.split(value, a.Heads),
			compute.AttentionAxesLayoutBSHD, &fused.FusedSDPAConfig{Mask: Transpose(LogicalNot(grid.Apart(a.Layout)), 1, 2)}))
	}
	scores := Einsum("lhqd,lhkd->lhqk", grid.Heads(a.scaled(query), a.Heads), grid.Heads(key, a.Heads))
	scores = Add(scores, MulScalar(ConvertDType(grid.Apart(a.Layout), scores.DType()), -1e9))
	// The softmax's division comes after the product, where there are far fewer values to divide.
	weights := Exp(Sub(scores, StopGradient(ReduceAndKeep(scores, ReduceMax, -1))))
	mixed := Einsum("lhqk,lhkd->lhqd", Dropout(a.Pass, "weights", weights, a.Dropout), grid.Heads(value, a.Heads))
	return grid.Merge(Div(mixed, ReduceAndKeep(weights, ReduceSum, -1)))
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
