package nn

import (
	"math"
	"slices"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/gobackend"
	. "github.com/gomlx/gomlx/core/graph"
	fused "github.com/gomlx/gomlx/ml/nn"

	"github.com/sentizoo/sentizoo/internal/kernel"
	"github.com/sentizoo/sentizoo/internal/parallel"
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
	if a.Pass.Direct(query, key, value) {
		return a.onHost(query, key, value, false)
	}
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
	if a.Pass.Direct(query, key, value) {
		return a.onHost(query, key, value, true)
	}
	tokens := key.Shape().Dim(0)
	scores := ReduceSum(Reshape(Mul(a.Layout.Spread(a.scaled(query)), key), tokens, a.Heads, -1), -1) // [tokens, heads]
	weights := Dropout(a.Pass, "weights", a.Layout.Softmax(scores), a.Dropout)
	return a.Layout.Sum(Reshape(Mul(Reshape(value, tokens, a.Heads, -1), InsertAxes(weights, -1)), tokens, -1))
}

// onHost is All or One as a Direct call.
func (a Attention) onHost(query, key, value *Node, one bool) *Node {
	dim, heads, input := query.Shape().Dim(1), a.Heads, a.Layout.Input
	run := func(b *registry.Batch, in []registry.Operand, out [][]float32) int {
		keys, queries := b.Lengths(input), b.Lengths(input)
		if one {
			queries = slices.Repeat([]int{1}, b.Size)
		}
		parallel.For(heads, parallel.Worth(2*sum(queries)*slices.Max(keys)*dim), func(head int) {
			q, k := head*dim/heads, head*dim/heads // where the text's queries and keys start
			for text, n := range queries {
				kernel.Attend(out[0][q:], in[0].Floats()[q:], in[1].Floats()[k:], in[2].Floats()[k:], n, keys[text], dim/heads, dim)
				q, k = q+n*dim, k+keys[text]*dim
			}
		})
		return sum(queries)
	}
	return a.Pass.Call(registry.Call{Inputs: []*Node{query, key, value}, Outputs: [][]int{query.Shape().Dimensions}, Run: run})[0]
}

func (a Attention) scaled(query *Node) *Node {
	return MulScalar(query, 1/math.Sqrt(float64(query.Shape().Dim(-1)/a.Heads)))
}
