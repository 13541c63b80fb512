package heads

import (
	"github.com/gomlx/compute/dtypes"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

// MMD is the squared maximum mean discrepancy (Gretton et al., 2012), by its biased estimator.
type MMD struct {
	Alignment
	Kernel string    `doc:"linear compares the means. gaussian averages kernels of several bandwidths (Long et al., 2015)." enum:"linear,gaussian"`
	Scales []float64 `doc:"The Gaussian bandwidths, as multiples of the median squared distance." min:"1e-6"`
}

// Loss is a scalar.
func (m *MMD) Loss(p registry.Pass) *Node {
	other, source, target := m.features(p)
	if m.Kernel == "linear" {
		return ReduceAllSum(Square(Sub(nn.MeanOverTexts(p, source), nn.MeanOverTexts(other, target))))
	}
	// MMD² = wᵀKw, where w is 1/n for each source text, −1/m for each target text and 0 for padding.
	share := func(q registry.Pass) *Node { return Div(q.Texts(), ReduceAllSum(q.Texts())) }
	w := Concatenate([]*Node{share(p), Neg(share(other))}, 0)
	pairs := Mul(InsertAxes(w, 0), InsertAxes(w, 1))

	x := Concatenate([]*Node{source, target}, 0)
	squares := ReduceSum(Square(x), -1)
	distances := nn.Relu(Sub(Add(InsertAxes(squares, 0), InsertAxes(squares, 1)), MulScalar(Einsum("id,jd->ij", x, x), 2)))
	counted := LogicalAnd(LogicalNot(IsZero(pairs)), LogicalNot(Diagonal(p.Graph(), x.Shape().Dim(0))))
	bandwidth := MaxScalar(median(StopGradient(distances), counted), 1e-6)

	kernel := ZerosLike(distances)
	for _, scale := range m.Scales {
		kernel = Add(kernel, Exp(Neg(Div(distances, MulScalar(bandwidth, scale)))))
	}
	return DivScalar(ReduceAllSum(Mul(pairs, kernel)), max(len(m.Scales), 1))
}

// median returns the lower median of the values that count, as a constant.
func median(values, counts *Node) *Node {
	sorted := Sort(Reshape(Where(counts, values, Infinity(values.Graph(), values.DType(), 1)), -1), 0, true)
	middle := DivScalar(MinusOne(ReduceAllSum(ConvertDType(counts, dtypes.Int32))), 2)
	return StopGradient(Reshape(Gather(sorted, Reshape(middle, 1, 1))))
}
