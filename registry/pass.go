package registry

import (
	"math"
	"math/rand/v2"

	"github.com/gomlx/gomlx/core/graph"
)

// A Pass is one evaluation of a model on one batch, while its graph is being built. It computes
// layers on demand and remembers the results. Names are local to the layer or loss that holds it.
//
// A graph serves many batches, so a plugin reads the batch only inside the functions that it gives
// to Feed, Rows, Sum, Call and Rewritten. These run on the host for every batch, perhaps concurrently.
type Pass interface {
	Graph() *graph.Graph
	// Training reports whether dropout applies. It is false in a frozen layer.
	Training() bool
	// Learning reports whether the graph is that of a training step, even in a frozen layer.
	Learning() bool
	// Progress is a scalar that runs from 0 to 1 over the stage.
	Progress() *graph.Node
	// Texts is 1 for each text of the batch and 0 for padding: [texts].
	Texts() *graph.Node

	// Self is the name of the layer that is being computed.
	Self() Ref
	// Inputs returns that layer's `in` list.
	Inputs() []Ref
	// Role is the role that the batch is from. It is empty in prediction.
	Role() Role
	// Get returns the value of an input, a layer or an extra.
	Get(name Ref) Value
	// Layer returns the plugin of one of the model's layers.
	Layer(name Ref) Layer
	// Source returns the input whose tokens a layer's states stand for.
	Source(name Ref) Ref
	// Encoder returns the encoder of an input.
	Encoder(input Ref) Encoder

	// Weight returns a trainable array, which is created on first use.
	Weight(name string, init Init, dims ...int) *graph.Node
	// Linear returns x·weight + bias, which may be nil. A model that was loaded for int8 rounds the factors of a large product.
	Linear(x, weight, bias *graph.Node) *graph.Node
	// Constant returns, on the host, the values of a weight that was set while preparing.
	Constant(name string) []float32
	// Rows looks ids up in a table, which need not leave the host: [ids, dim]. Id -1 gives zeros.
	Rows(table Table, ids func(*Batch) []int32) *graph.Node
	// Sum adds up a bag of a table's rows for each text, on the host: [texts, dim].
	Sum(table Table, bags func(*Batch) []Bag) *graph.Node
	// Feed brings arrays from the host into the graph.
	Feed(name string, arrays func(*Batch) []Array) []*graph.Node
	// Uniform draws from [0, 1). A name draws the same numbers in every pass over one role's batch,
	// on every backend.
	Uniform(name string, dims ...int) *graph.Node

	// Differentiable reports whether a gradient may be taken through this pass: in training, and under With.
	Differentiable() bool
	// Callable reports whether a Call may read some nodes: this is a CPU with vector code, and they are cheap to compute.
	Callable(nodes ...*graph.Node) bool
	// Direct reports whether a Call can stand in for graph code at no cost: no gradient is taken, and no product in the graph leads to the nodes.
	Direct(nodes ...*graph.Node) bool
	// Call runs Go code on the host, and returns its outputs.
	Call(c Call) []*graph.Node

	// Block is this pass with names under a prefix, and with weights marked as lying depth blocks
	// below the top of a stack, for layer-wise learning rates.
	Block(name string, depth int) Pass
	// On is the same model on another role's batch.
	On(role Role) Pass
	// Rewritten is the same model on an altered copy of the batch.
	Rewritten(name string, rewrite func(*Batch) *Batch) Pass
	// With is this pass with one layer's value replaced. Take gradients with respect to states only
	// through With: elsewhere a layer may never read the dense states.
	With(layer Ref, v Value) Pass
	// Averaged is this pass on the weights' moving average, θ̃ ← (1 − β)θ + βθ̃. It has no gradient.
	Averaged(beta float64) Pass
}

// Classes returns the right class of each text for a classifier, or -1: [texts].
func Classes(p Pass, classifier Ref) *graph.Node {
	return p.Feed("classes of "+string(classifier), func(b *Batch) []Array {
		return []Array{PerText(b.Classes[classifier], -1)}
	})[0]
}

// A Table is a weight of which each batch uses few rows.
type Table struct {
	Name      string
	Init      Init
	Rows, Dim int
}

// An Init fills a new weight.
type Init func(r *rand.Rand, t Tensor)

// Fill starts every value at v.
func Fill(v float32) Init {
	return func(_ *rand.Rand, t Tensor) {
		for i := range t.Values {
			t.Values[i] = v
		}
	}
}

// Normal draws from a normal distribution around 0.
func Normal(deviation float64) Init {
	return func(r *rand.Rand, t Tensor) {
		for i := range t.Values {
			t.Values[i] = float32(r.NormFloat64() * deviation)
		}
	}
}

// FanIn draws uniformly from ±1/√inputs.
func FanIn(inputs int) Init {
	return func(r *rand.Rand, t Tensor) {
		for i := range t.Values {
			t.Values[i] = float32((2*r.Float64() - 1) / math.Sqrt(float64(inputs)))
		}
	}
}
