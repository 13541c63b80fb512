package heads

import (
	"math"
	"slices"
	"sync"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

// CategoryAttention is the category attention network of the SDA paper: a memory of words for each
// class, of which those that match a text attend to it. The source's memory is the words that tell its
// classes apart. The target has one of its own, which starts at random.
//
// Its extra "attention" has each token's weight for each class, and "source_attention" has the same
// under the source's memory.
type CategoryAttention struct {
	Of      registry.Ref  `doc:"The classifier whose classes are meant."`
	Data    registry.Role `doc:"The source: the role that the memory's words are counted on. Every other role is the target."`
	Memory  int           `doc:"M, the words of each class." min:"1" max:"10000" learned:""`
	Match   int           `doc:"K, how many of those are matched to a text." min:"1" max:"64"`
	Shared  bool          `doc:"Gives the target the source's memory." learned:""`
	Predict string        `doc:"The memory that prediction uses." enum:"target,source"`

	Classes []string  `doc:"The memory's classes." learned:""`
	Words   [][]int32 `doc:"The ids of each class's words." min:"0" learned:""`
}

func init() {
	registry.Register(registry.Heads, "category_attention", "SDA's category memory, dynamic matching and attention.",
		func() registry.Layer {
			return &CategoryAttention{Of: "label", Data: "train", Memory: 50, Match: 5, Predict: "target"}
		})
}

// Forms reads states and gives one vector per text.
func (c *CategoryAttention) Forms() (reads, gives registry.Form) {
	return registry.States, registry.Pooled
}

// Classifiers names the classifier that it reads.
func (c *CategoryAttention) Classifiers() []registry.Ref { return []registry.Ref{c.Of} }

// Attends marks it for explanations.
func (c *CategoryAttention) Attends() {}

// Forward sums the vectors that the classes attend to.
func (c *CategoryAttention) Forward(p registry.Pass, x registry.Value) registry.Value {
	source := sync.OnceValue(func() *Node { return c.attend(p, x, c.sourceMemory(p)) })
	own := source
	if !c.Shared && p.Role() != c.Data && (p.Role() != "" || c.Predict == "target") {
		own = sync.OnceValue(func() *Node {
			return c.attend(p, x, p.Weight("target", targetStart, len(c.Words)*c.Memory, x.Dim()))
		})
	}
	states := func(attention func() *Node) registry.Value {
		return x.WithRows(func() (rows, index *Node) { return attention(), nil })
	}
	return registry.Value{}.
		WithPooled(func() *Node { return weightedSum(p, x, ReduceSum(own(), -1)) }).
		WithExtra("attention", states(own)).WithExtra("source_attention", states(source)).
		WithExtra("input", registry.Value{}.WithPooled(func() *Node { return x.Layout.Mean(x.States()) }))
}

var targetStart = registry.Normal(0.1)

// sourceMemory reads each word as a text of its own, so that it serves any backbone: [classes × M, dim].
func (c *CategoryAttention) sourceMemory(p registry.Pass) *Node {
	words := p.Rewritten("memory", func(b *registry.Batch) *registry.Batch { return b.Words(slices.Concat(c.Words...)) })
	return Slice(registry.Joined(words, p.Inputs()).States(), AxisRange(0, len(c.Words)*c.Memory))
}

// attend returns each class's attention, the mean over its matched words: [tokens, classes].
func (c *CategoryAttention) attend(p registry.Pass, x registry.Value, memory *Node) *Node {
	rows, index := x.Rows()
	cosines := Einsum("rd,md->rm", unit(StopGradient(rows)), unit(StopGradient(memory)))
	matched := c.match(x.Layout.Max(registry.Take(cosines, index))) // (2), (3): [texts, classes × K]

	scores := Einsum("rd,md->rm", Tanh(nn.Dense(p, "attention", rows, x.Dim())), memory) // (4), for every word
	cells := Add(MulScalar(InsertAxes(MaxScalar(index, 0), -1), memory.Shape().Dim(0)), x.Layout.Spread(matched))
	attention := x.Layout.Softmax(Gather(Reshape(scores, -1), InsertAxes(cells, -1))) // [tokens, classes × K]
	return ReduceMean(Reshape(attention, index.Shape().Dim(0), len(c.Words), -1), -1)
}

// match returns the K rows of each class's memory that are most similar: [texts, classes × M] → [texts, classes × K].
func (c *CategoryAttention) match(similarity *Node) *Node {
	similarity = Reshape(similarity, -1, len(c.Words), c.Memory)
	place := ConvertDType(IotaLike(similarity, 2), dtypes.Int32)
	// Words that a text holds all have the cosine 1. The first of them wins, whatever the rounding.
	similarity = Sub(similarity, MulScalar(IotaLike(similarity, 2), 1e-5))
	var matched []*Node
	for range min(c.Match, c.Memory) {
		best := InsertAxes(ArgMax(similarity, -1, dtypes.Int32), -1)
		matched = append(matched, Add(best, MulScalar(IotaLike(best, 1), c.Memory)))
		similarity = Where(Equal(place, best), Scalar(place.Graph(), similarity.DType(), math.Inf(-1)), similarity)
	}
	return Reshape(Concatenate(matched, -1), similarity.Shape().Dim(0), -1)
}

// weightedSum adds up each text's states, with a weight for each token that is 0 for padding: [texts, dim].
// It scatters the weights and not the states, which are then one product away.
func weightedSum(p registry.Pass, x registry.Value, weights *Node) *Node {
	rows, index := x.Rows()
	texts, n := p.Texts().Shape().Dim(0), rows.Shape().Dim(0)
	cells := MaxScalar(Add(MulScalar(x.Layout.Text(), n), index), 0)
	byRow := ScatterSum(Zeros(p.Graph(), shapes.Make(weights.DType(), texts*n)), InsertAxes(cells, -1), weights, false, false)
	return MatMul(Reshape(byRow, texts, n), rows)
}

func unit(rows *Node) *Node {
	return Mul(rows, Rsqrt(AddScalar(ReduceAndKeep(Square(rows), ReduceSum, -1), 1e-12)))
}
