package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gomlx/compute/gobackend"
	. "github.com/gomlx/gomlx/core/graph"
)

// onEverySet runs a test for each width of vector that this processor has.
func onEverySet(t *testing.T, test func(t *testing.T)) {
	defer func(old instructionSet) { best = old }(best)
	for _, best = range supported {
		t.Run(fmt.Sprint(best.columns/4, " values"), test)
	}
}

func drawn(n int) []float32 {
	r, values := rand.New(rand.NewPCG(uint64(n), 0)), make([]float32, n)
	for i := range values {
		values[i] = float32(r.NormFloat64())
	}
	return values
}

func TestAffineMatchesPlainLoops(t *testing.T) {
	onEverySet(t, func(t *testing.T) {
		for _, size := range [][3]int{{1, 1, 1}, {2, 7, 33}, {3, 5, 64}, {4, 30, 2}, {5, 3, 65}, {6, 9, 130}, {203, 17, 70}, {7, 1000, 3}} {
			n, inner, columns := size[0], size[1], size[2]
			a, w, bias := drawn(n*inner), drawn(inner*columns), drawn(192)
			for _, strides := range [][2]int{{columns, 1}, {1, inner}} {
				m := Pack(w, inner, columns, strides[0], strides[1])
				c := drawn(n * m.Stride)
				m.Affine(c, a, bias, 2)
				for cell := range n * columns {
					i, j := cell/columns, cell%columns
					want := float64(bias[j])
					for k := range inner {
						want += float64(a[i*inner+k]) * float64(w[k*strides[0]+j*strides[1]])
					}
					if got := c[i*m.Stride+j]; !(math.Abs(float64(got)-want) < 1e-6*float64(10+inner)) {
						t.Fatalf("%v with strides %v: [%d, %d] is %v, want %v", size, strides, i, j, got, want)
					}
				}
			}
		}
	})
}

func TestAffineInInt8IsNearlyTheSame(t *testing.T) {
	const n, inner, columns = 103, 48, 70
	a, w, bias := drawn(n*inner), drawn(inner*columns), drawn(128)
	Fill(a[:inner], 2) // a row with no range
	if !Available || PackInt8(w, inner, columns) == nil {
		t.Skip("this processor has no products in int8")
	}
	exact, rounded := make([]float32, n*128), make([]float32, n*128)
	Pack(w, inner, columns, columns, 1).Affine(exact, a, bias, 1)
	PackInt8(w, inner, columns).Affine(rounded, a, bias, 2)
	for i, want := range exact {
		if !(math.Abs(float64(rounded[i]-want)) < 0.3) { // the products are about 7
			t.Fatalf("value %d is %v, want %v", i, rounded[i], want)
		}
	}
}

func TestVectorsMatchPlainLoops(t *testing.T) {
	onEverySet(t, func(t *testing.T) {
		for n := 1; n < 70; n++ {
			a, b, inner := drawn(n+1), drawn(n+2), 0.0
			sum := slices.Clone(a)
			AddScaled(sum[:n], b, 0.5)
			for i := range n {
				inner, a[i] = inner+float64(sum[i])*float64(b[i]), a[i]+b[i]/2
			}
			if got := Inner(sum[:n], b); !slices.Equal(sum, a) || !(math.Abs(float64(got)-inner) < 1e-4) {
				t.Fatalf("%d values: the sum is %v, want %v; the product is %v, want %v", n, sum, a, got, inner)
			}
		}
	})
}

func TestAttendMatchesPlainLoops(t *testing.T) {
	onEverySet(t, func(t *testing.T) {
		const queries, keys, dim, stride = 70, 11, 8, 20
		q, k, v, out := drawn(queries*stride), drawn(keys*stride), drawn(keys*stride+1), make([]float32, queries*stride)
		q[0] = 500 // whose weights would overflow
		Attend(out, q, k, v, queries, keys, dim, stride)
		for cell := range queries * dim {
			i, column, scores := cell/dim, cell%dim, make([]float64, keys)
			for j := range keys * dim {
				scores[j/dim] += float64(q[i*stride+j%dim]) * float64(k[j/dim*stride+j%dim]) / math.Sqrt(dim)
			}
			mixed, total := 0.0, 0.0
			for j, score := range scores {
				weight := math.Exp(score - slices.Max(scores))
				mixed, total = mixed+weight*float64(v[j*stride+column]), total+weight
			}
			if got := out[i*stride+column]; !(math.Abs(float64(got)-mixed/total) < 1e-5) {
				t.Fatalf("[%d, %d] is %v, want %v", i, column, got, mixed/total)
			}
		}
	})
}

func TestMaxOfSumsMatchesPlainLoops(t *testing.T) {
	onEverySet(t, func(t *testing.T) {
		const taps, rows = 3, 5
		width, index := PanelWidth(), []int32{0, 4, 2, 2, 1, 3, 0}
		products, top := drawn(taps*rows*width), slices.Repeat([]float32{-100}, width)
		MaxOfSums(top, products, taps, index)
		for j, got := range top {
			want := float32(-100)
			for place := range len(index) - taps + 1 {
				sum := float32(0)
				for k := range taps {
					sum += products[(k*rows+int(index[place+k]))*width+j]
				}
				want = max(want, sum)
			}
			if got != want {
				t.Fatalf("column %d is %v, want %v", j, got, want)
			}
		}
	})
}

func TestFormulasMatchFloat64(t *testing.T) {
	sigma := func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
	cases := map[string]struct {
		graph func(s, x *Node) *Node
		plain func(s, x float64) float64
	}{
		"exp":     {func(_, x *Node) *Node { return Exp(x) }, func(_, x float64) float64 { return math.Exp(x) }},
		"expm1":   {func(_, x *Node) *Node { return Expm1(x) }, func(_, x float64) float64 { return math.Expm1(x) }},
		"tanh":    {func(_, x *Node) *Node { return Tanh(x) }, func(_, x float64) float64 { return math.Tanh(x) }},
		"sigmoid": {func(_, x *Node) *Node { return Sigmoid(x) }, func(_, x float64) float64 { return sigma(x) }},
		"log":     {func(_, x *Node) *Node { return Log(x) }, func(_, x float64) float64 { return math.Log(x) }},
		"itself":  {func(_, x *Node) *Node { return x }, func(_, x float64) float64 { return x }},
		"erf":     {func(_, x *Node) *Node { return AddScalar(Erf(x), 2) }, func(_, x float64) float64 { return math.Erf(x) + 2 }},
		"root":    {func(_, x *Node) *Node { return Sqrt(Neg(x)) }, func(_, x float64) float64 { return math.Sqrt(-x) }},
		"choice": {
			func(s, x *Node) *Node { return Where(IsPositive(x), Max(x, s), Sub(x, OnePlus(s))) },
			func(s, x float64) float64 { return map[bool]float64{true: max(x, s), false: x - 1 - s}[x > 0] },
		},
		"values used twice": {
			func(s, x *Node) *Node { return Div(Add(Square(Sigmoid(x)), Exp(s)), OnePlus(Square(Tanh(x)))) },
			func(s, x float64) float64 { return (sigma(x)*sigma(x) + math.Exp(s)) / (1 + math.Pow(math.Tanh(x), 2)) },
		},
	}
	inputs := append(drawn(500), 1e-6, -1e-6, 1, 20, -20, 80, -80, -1e30, float32(math.NaN()))
	onEverySet(t, func(t *testing.T) {
		for name, c := range cases {
			m := Translate(gobackend.GetBackend(), 1, 1, []int{len(inputs)}, func(x []*Node) []*Node { return []*Node{c.graph(x[0], x[1])} }).Machine(len(inputs))
			m.Set(0.5)
			m.In[0] = slices.Clip(inputs)
			m.Run()
			for i, x := range inputs {
				got, want := float64(m.Out[0][i]), c.plain(0.5, float64(x))
				if !(math.Abs(got-want) <= 1e-6*math.Abs(want)+1e-37) && (!math.IsNaN(got) || !math.IsNaN(want)) {
					t.Errorf("%s of %v is %v, want %v", name, x, got, want)
				}
			}
		}
	})
}

func TestOnlyElementwiseCodeIsTranslated(t *testing.T) {
	for name, function := range map[string]func(x *Node) *Node{
		"a sum":       func(x *Node) *Node { return Div(x, ReduceAllSum(x)) },
		"a transpose": func(x *Node) *Node { return Add(x, Transpose(x, 0, 1)) },
		"a table":     func(x *Node) *Node { return Mul(x, Const(x.Graph(), [][]float32{{1, 2}, {3, 4}})) },
	} {
		if Translate(gobackend.GetBackend(), 0, 1, []int{2, 2}, func(x []*Node) []*Node { return []*Node{function(x[0])} }) != nil {
			t.Errorf("%s was translated", name)
		}
	}
}

func BenchmarkAffine(b *testing.B) {
	if !Available {
		b.Skip("no vector code")
	}
	for _, size := range [][3]int{{1, 128, 512}, {24, 128, 512}, {1, 300, 1200}, {6, 300, 1200}, {24, 300, 1200}, {12, 1200, 300}, {2048, 384, 1536}} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			n, m := size[0], Pack(drawn(size[1]*size[2]), size[1], size[2], size[2], 1)
			a, c, bias := drawn(n*m.Rows), make([]float32, n*m.Stride), drawn(m.Stride)
			for b.Loop() {
				m.Affine(c, a, bias, 1)
			}
			b.ReportMetric(float64(2*n*size[1]*size[2]*b.N)/float64(b.Elapsed()), "GFLOP/s")
		})
	}
}
