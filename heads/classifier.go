// Package heads holds the built-in heads, and the losses and steps that train them.
package heads

import (
	"fmt"
	"slices"

	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

// Classifier turns a text's vector into a logit for each class.
type Classifier struct {
	Column  string   `doc:"The column with the right answers: label, domain, or any other by its name."`
	Classes []string `doc:"The classes, in order. Training takes them from the data." learned:""`
	Hidden  int      `doc:"The width of a hidden layer with a ReLU. 0 has none." min:"0"`
	Dropout float64  `doc:"The share of features that training drops before the last product." min:"0" below:"1"`
}

func init() {
	registry.Register(registry.Heads, "classifier", "A logit for each class, from a text's vector.",
		func() registry.Layer { return &Classifier{Column: "label"} })
}

// Forms reads and gives one vector per text.
func (c *Classifier) Forms() (reads, gives registry.Form) { return registry.Pooled, registry.Pooled }

// Forward returns the logits, [texts, classes].
func (c *Classifier) Forward(p registry.Pass, x registry.Value) registry.Value {
	if len(c.Classes) == 0 {
		panic(fmt.Errorf("the classifier %s has not been trained", p.Self()))
	}
	features := x.Pooled()
	if c.Hidden > 0 {
		features = nn.Relu(nn.Dense(p, "hidden", features, c.Hidden))
	}
	return registry.Vector(nn.Dense(p, "logits", nn.Dropout(p, "features", features, c.Dropout), len(c.Classes)))
}

// Labels returns the column and the classes.
func (c *Classifier) Labels() (column string, classes []string) { return c.Column, c.Classes }

// SetClasses keeps the weights of the classes that it has. A new class starts at their mean.
func (c *Classifier) SetClasses(h registry.Host, classes []string) {
	for _, name := range []string{"logits/weight", "logits/bias"} {
		if old, ok := h.Weight(name); ok {
			h.SetWeight(name, reorder(old, c.Classes, classes))
		}
	}
	c.Classes = classes
}

// reorder rearranges a tensor's last axis, which stands for the classes from.
func reorder(t registry.Tensor, from, to []string) registry.Tensor {
	var values []float32
	for row := range slices.Chunk(t.Values, len(from)) {
		mean := float32(0)
		for _, v := range row {
			mean += v / float32(len(row))
		}
		for _, class := range to {
			if i := slices.Index(from, class); i >= 0 {
				values = append(values, row[i])
			} else {
				values = append(values, mean)
			}
		}
	}
	t.Dims = append(slices.Clone(t.Dims[:len(t.Dims)-1]), len(to))
	return registry.Tensor{Dims: t.Dims, Values: values}
}
