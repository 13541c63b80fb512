// Package nn holds the maths that plugins share.
package nn

import (
	"math"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	. "github.com/gomlx/gomlx/core/graph"
	fused "github.com/gomlx/gomlx/ml/nn"

	"github.com/sentizoo/sentizoo/registry"
)

// Dense returns x·weight + bias on the last axis, with both kept under name.
func Dense(p registry.Pass, name string, x *Node, outputs int) *Node {
	weight, bias := Affine(p, name, x.Shape().Dim(-1), outputs)
	return p.Linear(x, weight, bias)
}

// Linear returns x·weight + bias, in one operation on backends that have it.
func Linear(x, weight, bias *Node) *Node {
	return fused.Dense(x, weight, bias, compute.DenseLayoutInputOutputs)
}

// Affine returns the weight, [inputs, outputs], and the bias that are kept under name.
func Affine(p registry.Pass, name string, inputs, outputs int) (weight, bias *Node) {
	return p.Weight(name+"/weight", registry.FanIn(inputs), inputs, outputs),
		p.Weight(name+"/bias", registry.Fill(0), outputs)
}

// AddBias adds a vector along the last axis.
func AddBias(x, bias *Node) *Node { return Add(x, ExpandLeftToRank(bias, x.Rank())) }

// Relu is max(x, 0).
func Relu(x *Node) *Node { return Where(IsPositive(x), x, ZerosLike(x)) }

// Dropout zeroes a share of the values in training, and scales the rest up to keep the mean.
func Dropout(p registry.Pass, name string, x *Node, rate float64) *Node {
	if rate == 0 || !p.Training() {
		return x
	}
	keep := GreaterOrEqual(p.Uniform(name, x.Shape().Dimensions...), Scalar(x.Graph(), x.DType(), rate))
	return Where(keep, MulScalar(x, 1/(1-rate)), ZerosLike(x))
}

// CrossEntropy is −log softmax(logits)[class] for each row, and 0 where the class is -1.
func CrossEntropy(logits, classes *Node) *Node {
	return Neg(ReduceSum(Mul(Indicator(classes, logits.Shape().Dim(-1)), LogSoftmax(logits, -1)), -1))
}

// Indicator is the one-hot form of classes, and zeros for -1: [rows] → [rows, n].
func Indicator(classes *Node, n int) *Node {
	wide := BroadcastToDims(InsertAxes(classes, -1), classes.Shape().Dim(0), n)
	return ConvertDType(Equal(wide, IotaLike(wide, 1)), dtypes.Float32)
}

// MeanOverTexts averages the rows of x that are texts and not padding: [texts, dim] → [dim].
func MeanOverTexts(p registry.Pass, x *Node) *Node {
	return Div(ReduceSum(Mul(x, InsertAxes(p.Texts(), -1)), 0), ReduceAllSum(p.Texts()))
}

// LogSigmoid is log σ(x), finite for any x.
func LogSigmoid(x *Node) *Node {
	negative := Where(IsPositive(x), Neg(x), x) // −|x|
	return Sub(Where(IsPositive(x), ZerosLike(x), x), Log(OnePlus(Exp(negative))))
}

// SymmetricKL is KL(p‖q) + KL(q‖p), for the softmaxes of two arrays of logits on their last axis.
func SymmetricKL(a, b *Node) *Node {
	a, b = LogSoftmax(a, -1), LogSoftmax(b, -1)
	return ReduceSum(Mul(Sub(Exp(a), Exp(b)), Sub(a, b)), -1)
}

// Gaussian draws from the standard normal distribution, by the Box-Muller transform.
func Gaussian(p registry.Pass, name string, dims ...int) *Node {
	radius := Sqrt(MulScalar(Log(OneMinus(p.Uniform(name+"/radius", dims...))), -2))
	return Mul(radius, Cos(MulScalar(p.Uniform(name+"/angle", dims...), 2*math.Pi)))
}
