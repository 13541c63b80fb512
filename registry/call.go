package registry

import (
	"sync"

	"github.com/gomlx/gomlx/core/graph"
)

// A Call is Go code that runs in the middle of a graph, for a loop that backends run badly on a CPU. It stands
// in for graph code, which the plugin must also have, where [Pass.Direct] or [Pass.Callable] allows.
type Call struct {
	Inputs  []*graph.Node
	Outputs [][]int // the rows and columns of each array of floats that it gives

	// Run fills the first rows of every output, and returns how many. The rest are padding. It may be called concurrently.
	Run func(b *Batch, in []Operand, out [][]float32) (rows int)
	// Backward turns the gradient of the first output into that of each input of floats. It may be nil in a Direct call.
	Backward func(dy *graph.Node, outputs []*graph.Node) []*graph.Node
}

// An Operand is an input of a Call. It is read-only, and may lack the rows of padding that its node has.
type Operand struct {
	Values  any       // []float32 or []int32
	Derived *sync.Map // what Derive has made of a weight; nil for anything else
	IDs     []int32   // if these are rows of a table in a model that no longer changes, which ones
}

// Floats returns the values of an array of floats.
func (o Operand) Floats() []float32 { return o.Values.([]float32) }

// Ints returns the values of an array of integers.
func (o Operand) Ints() []int32 { return o.Values.([]int32) }

// Derive returns what derive makes of an operand. For a weight, that is kept under the key until the weight changes.
func Derive[T any](o Operand, key any, derive func() T) T {
	if o.Derived == nil {
		return derive()
	}
	kept, ok := o.Derived.Load(key)
	if !ok {
		kept, _ = o.Derived.LoadOrStore(key, sync.OnceValue(derive))
	}
	return kept.(func() T)()
}
