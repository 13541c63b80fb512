package registry

import (
	"context"
	"strings"

	"github.com/gomlx/gomlx/core/graph"
)

// A Ref names an input, a layer, or one of a layer's extras, as in "can.attention".
type Ref string

// Split separates the layer's name from the extra's, which may be empty.
func (r Ref) Split() (layer Ref, extra string) {
	name, extra, _ := strings.Cut(string(r), ".")
	return Ref(name), extra
}

// A Role names a data set by its part in training, such as "train" or "target".
type Role string

// A Form says what a [Value] holds.
type Form int

// The forms of a value.
const (
	IDs    Form = iota // token ids, straight from an input
	States             // a vector per token, which can also be pooled
	Pooled             // a vector per text
	Same               // as an output: whatever the layer was given
)

func (f Form) String() string {
	return [...]string{"token ids", "a state per token", "one vector per text", "what it reads"}[f]
}

// Serves reports whether a value of this form can be given to a layer that reads want.
func (f Form) Serves(want Form) bool { return f == want || f == States && want == Pooled }

// A Layer is a backbone or a head. Like all graph code, it reports a mistake by panicking.
type Layer interface {
	// Forms says what the layer reads and what it gives, so that a config is checked without data.
	Forms() (reads, gives Form)
	// Forward computes the layer's value from its inputs, which arrive joined on the feature axis.
	Forward(p Pass, x Value) Value
}

// A Classifier is a layer whose pooled value is one logit per class.
type Classifier interface {
	Layer
	// Labels returns the data column that holds the right answers, and the classes in logit order.
	Labels() (column string, classes []string)
	// SetClasses fixes the classes before training. Weights of classes already known are kept.
	SetClasses(h Host, classes []string)
}

// A Loss is a training objective.
type Loss interface {
	// Loss returns a value per text, [texts], which the engine averages, or a scalar.
	Loss(p Pass) *graph.Node
}

// A Supervised loss or step reads the labels of a classifier. The data that it runs on must have
// them, and they decide the classifier's classes. All other labels are dropped on reading.
type Supervised interface {
	Supervises() Ref
}

// A Reader is a plugin that needs more than a pooled value from some of the layers that it names.
type Reader interface {
	Needs() map[Ref]Form
}

// A Dependent is a plugin some of whose options, where they are set, must name classifiers.
type Dependent interface {
	Classifiers() []Ref
}

// A Preparer is a layer, a loss or a step that looks at the data or loads weights before training starts.
// A layer is not prepared again when it is loaded from a saved model.
type Preparer interface {
	Prepare(ctx context.Context, h Host) error
}

// A Starter is a loss that works out its targets when its stage starts, from the model as it is then or
// from the run's teacher.
type Starter interface {
	Start(ctx context.Context, h Host) error
}

// An Attender is a layer whose extra "attention" has a weight for each token, or one for each token and
// class. Explanations show it.
type Attender interface {
	Attends()
}

// A Summariser is a layer that can say what it has learned. The host that it gets has no data.
type Summariser interface {
	Summarise(ctx context.Context, h Host) ([]Summary, error)
}

// A Summary lists words under headings, such as those of each class.
type Summary struct {
	Title    string     `json:"title"`
	Headings []string   `json:"headings"`
	Words    [][]string `json:"words"` // for each heading
}

// A Validator checks what struct tags cannot say about its options.
type Validator interface {
	Validate() error
}

// Batching is a layer's wish for the batches that it predicts on. The most modest wish wins.
type Batching struct {
	Tokens int  // how many tokens a batch should hold
	Sorted bool // whether texts of similar length should go together
}

// A Batcher is a layer with a wish about batches. Other layers that read states get 8,192 tokens.
type Batcher interface {
	Batching() Batching
}
