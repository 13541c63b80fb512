package heads

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

// Distill is the cross-entropy with a teacher's soft labels (Hinton et al., 2015). In a run without a
// teacher it is self-training: the labels are the model's own, as it is when the stage starts.
type Distill struct {
	Of          registry.Ref `doc:"The classifier that learns. It has the classes of the output layer."`
	Temperature float64      `doc:"Divides the teacher's logits. Below 1, it sharpens the labels." min:"0.01"`
	Keep        float64      `doc:"The share of each class's texts that count: those that the teacher is surest of." min:"0.01" max:"1"`
	Balance     bool         `doc:"Shifts the teacher's logits until its classes are equally common."`
	Reweight    bool         `doc:"Weights the texts so that the classes count alike, however rare one is among them."`
}

func init() {
	registry.Register(registry.Losses, "distill", "Learns the soft labels of --teacher or, without one, the model's own. Needs no labels.",
		func() registry.Loss { return &Distill{Of: "label", Temperature: 1, Keep: 1} })
}

// Classifiers names the classifier that it trains.
func (d *Distill) Classifiers() []registry.Ref { return []registry.Ref{d.Of} }

// column is where the soft labels are kept. Losses that make the same ones may share it.
func (d *Distill) column() string { return fmt.Sprint("soft labels ", *d) }

// Start labels the role's texts.
func (d *Distill) Start(ctx context.Context, h registry.Host) error {
	logits, err := h.Teacher(ctx, "")
	if logits == nil && err == nil {
		logits, err = h.Evaluate(ctx, h.Training(""), d.Of)
	}
	if err != nil {
		return err
	}
	if d.Balance {
		balance(logits)
	}
	labels := d.soften(logits)
	if d.Reweight {
		reweight(labels)
	}
	h.SetColumn("", d.column(), labels)
	return nil
}

// reweight multiplies each text's soft labels by the expected weight of its class, which is the inverse
// of that class's share. Their sum over all texts stays as it is.
func reweight(labels [][]float32) {
	weights, total := make([]float32, len(labels[0])), float32(0)
	for _, row := range labels {
		nn.AddScaled(weights, row, 1)
	}
	for _, mass := range weights {
		total += mass
	}
	for class, mass := range weights {
		weights[class] = total / float32(len(weights)) / max(mass, 1e-6)
	}
	for _, row := range labels {
		weight := nn.Inner(row, weights)
		for class := range row {
			row[class] *= weight
		}
	}
}

// balance shifts each class's logits until all classes have the same mean probability.
func balance(logits [][]float32) {
	for range 50 {
		means := make([]float64, len(logits[0]))
		for _, row := range logits {
			for class, p := range nn.Probabilities(row) {
				means[class] += p / float64(len(logits))
			}
		}
		for _, row := range logits {
			for class := range row {
				row[class] -= float32(math.Log(means[class]*float64(len(row)) + 1e-9))
			}
		}
	}
}

// soften returns each text's probabilities, or zeros if it does not count.
func (d *Distill) soften(logits [][]float32) [][]float32 {
	labels, margins := make([][]float32, len(logits)), make([]float32, len(logits))
	byClass := make([][]int, len(logits[0]))
	for i, row := range logits {
		sorted := slices.Sorted(slices.Values(row))
		labels[i], margins[i] = make([]float32, len(row)), sorted[len(row)-1]-sorted[len(row)-2]
		byClass[nn.Best(row)] = append(byClass[nn.Best(row)], i)
	}
	for _, texts := range byClass {
		slices.SortStableFunc(texts, func(a, b int) int { return cmp.Compare(margins[b], margins[a]) })
		for _, i := range texts[:int(math.Ceil(d.Keep*float64(len(texts))))] {
			nn.AddScaled(labels[i], logits[i], float32(1/d.Temperature))
			for class, p := range nn.Probabilities(labels[i]) {
				labels[i][class] = float32(p)
			}
		}
	}
	return labels
}

// Loss returns a value for each text. Validation rows have no soft labels, and give 0.
func (d *Distill) Loss(p registry.Pass) *Node {
	logits := p.Get(d.Of).Pooled()
	classes := logits.Shape().Dim(1)
	labels := p.Feed("labels", func(b *registry.Batch) []registry.Array {
		values := make([]float32, b.Size*classes)
		for i, row := range b.Columns[d.column()] {
			copy(values[i*classes:][:classes], row)
		}
		return []registry.Array{registry.PerText(values, 0, classes)}
	})[0]
	return Neg(ReduceSum(Mul(labels, LogSoftmax(logits, -1)), -1))
}
