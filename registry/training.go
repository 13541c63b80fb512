package registry

import (
	"context"
	"io"
	"math/rand/v2"
	"strings"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/internal/checkpoint"
	"github.com/sentizoo/sentizoo/internal/safetensors"
)

// A Tensor is an array on the host: its Dims, and its Values in row-major order.
type Tensor = safetensors.Tensor

// A Checkpoint is a pretrained encoder. Each plugin takes its own part of the weights, whose names
// are listed in package checkpoint.
type Checkpoint struct {
	Shape   checkpoint.Shape
	Labels  []string // of its sequence classifier, if it has one
	Weights map[string]Tensor
}

// Give sets a plugin's weights to those under a prefix, and reports whether there were any.
func (c *Checkpoint) Give(h Host, prefix, as string) (found bool) {
	for name, t := range c.Weights {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			h.SetWeight(as+rest, t)
			found = true
		}
	}
	return found
}

// A Step is a stage of training that is not gradient descent.
type Step interface {
	Run(ctx context.Context, h Host) error
}

// A Host is what a plugin sees of a training run from outside the graph.
type Host interface {
	// Self names the layer that is being prepared.
	Self() Ref
	// Inputs returns the `in` list of the layer that is being prepared.
	Inputs() []Ref
	// Layer returns the plugin of one of the model's layers.
	Layer(name Ref) Layer
	// Source returns the input whose tokens a layer's states stand for, and its encoder.
	Source(name Ref) (Ref, Encoder)
	// Checkpoint returns the config's pretrained checkpoint, or nil if it names none.
	Checkpoint(ctx context.Context) (*Checkpoint, error)

	// Training returns all of a role's training rows as one batch. For a loss or a step, the empty
	// role is the one that it runs on.
	Training(role Role) *Batch
	// Validation returns the rows that are held out for a role; there may be none.
	Validation(role Role) *Batch
	// Encode returns texts as a batch without labels.
	Encode(texts ...string) *Batch
	// SetColumn gives each of a role's training rows a vector, which its batches then carry.
	SetColumn(role Role, name string, values [][]float32)
	// Teacher returns the calibrated logits of the run's teacher for a role's training rows, in the
	// order of the output layer's classes. It returns nil if the run has no teacher.
	Teacher(ctx context.Context, role Role) ([][]float32, error)
	// Evaluate returns a layer's pooled value for each text, with dropout off.
	Evaluate(ctx context.Context, b *Batch, layer Ref) ([][]float32, error)

	// Weight returns a copy of a weight, if it exists yet. A layer or a loss names its own weights
	// as it does in a [Pass]; a step names them in full, as "layer/weight".
	Weight(name string) (Tensor, bool)
	// SetWeight creates or replaces a weight, and takes ownership of t.
	SetWeight(name string, t Tensor)

	// Rand returns a generator that depends only on the run's seed and the plugin's name.
	Rand() *rand.Rand
	// Notes is where progress and remarks for the user go.
	Notes() io.Writer
}

// An Update is one step of an optimiser on one weight, or on some rows of a table.
type Update struct {
	Weight, Gradient *graph.Node
	Slots            []*graph.Node // the optimiser's state for this weight; zeros at first
	Rate, Step       *graph.Node   // scalars: the learning rate, and the step counted from 1
}

// An Optimizer turns a gradient into a new weight.
type Optimizer interface {
	// Slots is the number of state arrays that it keeps for each weight.
	Slots() int
	// Lazy reports whether a table's rows are updated only in the steps that use them.
	Lazy() bool
	// Apply returns the new weight followed by the new slots.
	Apply(u Update) []*graph.Node
}

// A Task is a part of a training step that gets a gradient of its own.
type Task struct {
	Rows   []int    // positions in the batch; nil means all of them
	Losses []string // nil means all of them
}

// A Combiner decides how a stage's losses become one gradient. Embed [Sum] to change only a part.
type Combiner interface {
	// Weigh may rescale a loss before it is averaged.
	Weigh(p Pass, name string, loss *graph.Node) *graph.Node
	// Tasks divides a step. It is called a few steps early, beside the others.
	Tasks(b *Batch, losses []string) []Task
	// Mix returns each task's share of the step, given the dot products of their gradients.
	// It is called only for two tasks or more.
	Mix(dots [][]float64, r *rand.Rand) []float64
}

// Sum is the plain combiner: one gradient of the weighted sum of the losses.
type Sum struct{}

func init() {
	Register(Combiners, "sum", "One gradient of the weighted sum of the losses.", func() Combiner { return &Sum{} })
}

// Weigh leaves the loss as it is.
func (Sum) Weigh(_ Pass, _ string, loss *graph.Node) *graph.Node { return loss }

// Tasks keeps the step whole.
func (Sum) Tasks(*Batch, []string) []Task { return []Task{{}} }

// Mix adds the gradients up.
func (Sum) Mix(dots [][]float64, _ *rand.Rand) []float64 {
	shares := make([]float64, len(dots))
	for i := range shares {
		shares[i] = 1
	}
	return shares
}
