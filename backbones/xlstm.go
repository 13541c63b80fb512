package backbones

import (
	"errors"
	"math"
	"math/rand/v2"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

// XLSTM is a stack of either cell of Beck et al. (2024). Equation numbers are the DAMA paper's.
type XLSTM struct {
	Recurrent
	Cell  string `doc:"slstm has scalar memory and a recurrent matrix. mlstm has matrix memory." enum:"slstm,mlstm"`
	Heads int    `doc:"The heads of an mLSTM." min:"1"`
}

func init() {
	registry.Register(registry.Backbones, "xlstm", "Extended LSTM, with exponential gates: sLSTM or mLSTM cells.",
		func() registry.Layer { return &XLSTM{recurrentDefaults, "slstm", 4} })
}

// Validate needs heads of equal width.
func (l *XLSTM) Validate() error {
	if l.Cell == "mlstm" && l.Dim%l.Heads != 0 {
		return errors.New("dim must be a multiple of heads")
	}
	return nil
}

// Batching treats an mLSTM as the attention that it is.
func (l *XLSTM) Batching() registry.Batching {
	if l.Cell == "mlstm" {
		return registry.Batching{Tokens: 4096, Sorted: true}
	}
	return l.Recurrent.Batching()
}

// Forward gives h for each token.
func (l *XLSTM) Forward(p registry.Pass, x registry.Value) registry.Value {
	if l.Cell == "mlstm" {
		return l.stack(p, x, l.mLSTM)
	}
	return l.stack(p, x, l.scan(sLSTM))
}

// minusInfinity is as good as the real one under exp, and makes no NaN.
const minusInfinity = -1e30

// sLSTM keeps c and n divided by eᵐ, so that the exponential gate cannot overflow.
// h does not depend on m, which therefore needs no gradient.
var sLSTM = nn.Cell{
	Start: []float64{0, 0, 0, minusInfinity}, // h, c, n, m
	Step: func(g, states []*Node) []*Node {
		logI, logF := g[0], Add(nn.LogSigmoid(g[1]), StopGradient(states[3]))
		m := StopGradient(Max(logI, logF))
		i, f := Exp(Sub(logI, m)), Exp(Sub(logF, m)) // (5), (6)
		z, o := Tanh(g[2]), Sigmoid(g[3])            // (4), (7)
		c := Add(Mul(f, states[1]), Mul(i, z))       // (1)
		n := Add(Mul(f, states[2]), i)               // (2)
		return []*Node{Mul(o, Div(c, n)), c, n, m}   // (3)
	},
}

// mLSTM has no recurrent matrix, so all steps are computed at once:
//
//	log D[t,s] = F[t] − F[s] + ĩ[s] for s ≤ t, where F is the running sum of log σ(f̃)
//	A = QKᵀ/√d ⊙ exp(log D − m), where m is each row's maximum
//	h = o ⊙ AV / (max(|Σₛ A|, e⁻ᵐ) + ε)
func (l *XLSTM) mLSTM(p registry.Pass, x registry.Value, backwards bool) *Node {
	project := func(name string, bias registry.Init, outputs int) *Node {
		y := x.Project(p.Weight(name+"/weight", registry.FanIn(x.Dim()), x.Dim(), outputs))
		return nn.AddBias(y, p.Weight(name+"/bias", bias, outputs))
	}
	zero, grid := registry.Fill(0), nn.Lanes(p, x.Layout)
	heads := func(y *Node) *Node { return grid.Heads(y, l.Heads) } // [lanes, heads, width, ·]
	q, k, v := heads(project("query", zero, l.Dim)), heads(project("key", zero, l.Dim)), heads(project("value", zero, l.Dim))
	logI, logF := heads(project("input", zero, l.Heads)), heads(nn.LogSigmoid(project("forget", fromThreeToSix, l.Heads)))

	square := shapes.Make(dtypes.Int32, 1, 1, q.Shape().Dim(2), q.Shape().Dim(2))
	t, s := Iota(p.Graph(), square, 2), Iota(p.Graph(), square, 3)
	if backwards {
		t, s = s, t
	}
	f := CumSum(logF, 2, &CumSumOptions{Reverse: backwards})
	hidden := LogicalOr(grid.Apart(x.Layout), GreaterThan(s, t))
	logD := Add(Add(f, Transpose(Sub(logI, f), 2, 3)), MulScalar(ConvertDType(hidden, f.DType()), minusInfinity))
	m := StopGradient(ReduceAndKeep(logD, ReduceMax, -1))

	a := Mul(MulScalar(Einsum("lhtd,lhsd->lhts", q, k), 1/math.Sqrt(float64(l.Dim/l.Heads))), Exp(Sub(logD, m)))
	floor := Exp(MinScalar(Neg(m), 80)) // more would overflow, and h is 0 by then
	h := Div(Einsum("lhts,lhsd->lhtd", a, v), AddScalar(Max(Abs(ReduceAndKeep(a, ReduceSum, -1)), floor), 1e-6))
	return Mul(Sigmoid(project("output", zero, l.Dim)), grid.Merge(h))
}

// fromThreeToSix gives the heads memories of different lengths.
func fromThreeToSix(_ *rand.Rand, t registry.Tensor) {
	for i := range t.Values {
		t.Values[i] = 3 + 3*float32(i)/float32(max(1, len(t.Values)-1))
	}
}
