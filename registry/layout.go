package registry

import (
	"math"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	. "github.com/gomlx/gomlx/core/graph"
)

// A Layout says which text each token belongs to. States are packed: a batch's tokens stand text
// after text in one [tokens, dim] array, with a little padding at the end and none between.
type Layout struct {
	Input Ref
	p     Pass
}

// NewLayout is called by the engine, once for each input of a pass.
func NewLayout(p Pass, input Ref) *Layout { return &Layout{input, p} }

// Learning reports whether the graph is that of a training step.
func (l *Layout) Learning() bool { return l.p.Learning() }

// Feed brings in arrays that depend only on the texts' lengths. Layers share them by name.
func (l *Layout) Feed(name string, arrays func(lengths []int) []Array) []*Node {
	return l.p.Feed(name, func(b *Batch) []Array { return arrays(b.Lengths(l.Input)) })
}

func (l *Layout) perToken(name string, value func(text, position int) int) *Node {
	return l.Feed(name, func(lengths []int) []Array {
		var values []int32
		for text, n := range lengths {
			for position := range n {
				values = append(values, int32(value(text, position)))
			}
		}
		return []Array{PerToken(values, -1)}
	})[0]
}

// Text is the index of each token's text, and -1 for padding: [tokens].
func (l *Layout) Text() *Node {
	return l.perToken("text", func(text, _ int) int { return text })
}

// Position is each token's place in its text, and -1 for padding: [tokens].
func (l *Layout) Position() *Node {
	return l.perToken("position", func(_, position int) int { return position })
}

// Mask is true for tokens and false for padding: [tokens].
func (l *Layout) Mask() *Node { return IsNonNegative(l.Text()) }

// Lengths counts each text's tokens. A padding text counts as 1: [texts].
func (l *Layout) Lengths() *Node {
	return l.Feed("lengths", func(lengths []int) []Array {
		values := make([]float32, len(lengths))
		for i, n := range lengths {
			values[i] = float32(n)
		}
		return []Array{PerText(values, 1)}
	})[0]
}

// Sum adds up each text's states: [tokens, dim] → [texts, dim].
func (l *Layout) Sum(x *Node) *Node { return l.reduce(ScatterSum, x, 0) }

// Mean averages each text's states: [tokens, dim] → [texts, dim].
func (l *Layout) Mean(x *Node) *Node { return Div(l.Sum(x), InsertAxes(l.Lengths(), -1)) }

// Max takes each feature's largest value in each text: [tokens, dim] → [texts, dim].
func (l *Layout) Max(x *Node) *Node {
	top := l.reduce(ScatterMax, x, math.Inf(-1))
	return Where(IsPositive(l.p.Texts()), top, ZerosLike(top))
}

// ArgMax returns the first token at which x reaches top, its Max: [texts, dim].
func (l *Layout) ArgMax(x, top *Node) *Node {
	token := Iota(x.Graph(), shapes.Make(dtypes.Int32, x.Shape().Dimensions...), 0)
	last := x.Shape().Dim(0) - 1
	reached := Where(Equal(x, l.Spread(top)), token, Scalar(x.Graph(), dtypes.Int32, last))
	return l.reduce(ScatterMin, reached, float64(last))
}

// Softmax normalises each feature over each text's tokens. Padding gets 0: [tokens, dim].
func (l *Layout) Softmax(x *Node) *Node {
	x = Sub(x, l.Spread(StopGradient(l.Max(x))))
	x = Exp(Where(l.Mask(), x, ZerosLike(x)))
	x = Div(x, MaxScalar(l.Spread(l.Sum(x)), 0.5)) // a text's sum is at least 1; padding's is 0
	return Where(l.Mask(), x, ZerosLike(x))
}

// First returns the state of each text's first token: [tokens, dim] → [texts, dim].
func (l *Layout) First(x *Node) *Node {
	return Take(x, l.Feed("starts", func(lengths []int) []Array {
		starts := make([]int32, len(lengths))
		for i, n := range lengths[:len(lengths)-1] {
			starts[i+1] = starts[i] + int32(n)
		}
		return []Array{PerText(starts, -1)}
	})[0])
}

// Spread gives each token its text's vector: [texts, dim] → [tokens, dim].
func (l *Layout) Spread(x *Node) *Node { return Take(x, l.Text()) }

// reduce scatters tokens onto their texts.
func (l *Layout) reduce(combine scatter, x *Node, start float64) *Node {
	return scatterRows(combine, x, l.Text(), l.p.Texts().Shape().Dim(0), start)
}
