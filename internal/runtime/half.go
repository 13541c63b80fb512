package runtime

import (
	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"golang.org/x/sys/cpu"
)

// halfFrom is the number of multiplications from which a product gains by bfloat16.
const halfFrom = 1 << 22

// In returns the backend for a stage's precision. In bfloat16, that is of every large product, those of
// gradients too. Weights, sums and everything else stay float32, so graph code need not know.
func (b *Backend) In(precision string) compute.Backend {
	if b.GPU && precision != "float32" || b.Name == CPU && cpu.X86.HasAVX512BF16 && precision == "bfloat16" {
		return halfBackend{b.Backend}
	}
	return b.Backend
}

type (
	halfBackend  struct{ compute.Backend }
	halfBuilder  struct{ compute.Builder }
	halfFunction struct{ compute.Function }
)

func (b halfBackend) Builder(name string) compute.Builder {
	return halfBuilder{b.Backend.Builder(name)}
}

func (b halfBuilder) Main() compute.Function { return halfFunction{b.Builder.Main()} }

func (f halfFunction) DotGeneral(lhs compute.Value, lhsSum, lhsBatch []int, rhs compute.Value, rhsSum, rhsBatch []int, c compute.DotGeneralConfig) (compute.Value, error) {
	left, right := must(f.Shape(lhs)), must(f.Shape(rhs))
	columns := right.Size()
	for _, axes := range [][]int{rhsSum, rhsBatch} {
		for _, axis := range axes {
			columns /= right.Dim(axis)
		}
	}
	if left.DType != dtypes.Float32 || left.Size()*columns < halfFrom {
		return f.Function.DotGeneral(lhs, lhsSum, lhsBatch, rhs, rhsSum, rhsBatch, c)
	}
	lhs, rhs = must(f.ConvertDType(lhs, dtypes.BFloat16)), must(f.ConvertDType(rhs, dtypes.BFloat16))
	// On the CPU, XLA has a fast kernel only for a float32 result.
	return f.Function.DotGeneral(lhs, lhsSum, lhsBatch, rhs, rhsSum, rhsBatch, compute.DotGeneralConfig{OutputDType: dtypes.Float32})
}

// The bodies of loops are halved too. The backend must get its own functions back.

func (f halfFunction) Closure() (compute.Function, error) {
	closure, err := f.Function.Closure()
	return halfFunction{closure}, err
}

func plain(f compute.Function) compute.Function { return f.(halfFunction).Function }

func (f halfFunction) While(more, body compute.Function, state ...compute.Value) ([]compute.Value, error) {
	return f.Function.While(plain(more), plain(body), state...)
}

func (f halfFunction) If(condition compute.Value, yes, no compute.Function) ([]compute.Value, error) {
	return f.Function.If(condition, plain(yes), plain(no))
}

func (f halfFunction) Sort(less compute.Function, axis int, stable bool, inputs ...compute.Value) ([]compute.Value, error) {
	return f.Function.Sort(plain(less), axis, stable, inputs...)
}
