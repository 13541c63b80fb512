// Package heads holds the built-in heads, and the losses and steps that train them.
package heads

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

// Classifier turns a text's vector into a logit for each class.
type Classifier struct {
	Column     string   `doc:"The column with the right answers: label, domain, or any other by its name."`
	Classes    []string `doc:"The classes, in order. Training takes them from the data." learned:""`
	Hidden     int      `doc:"The width of a hidden layer with a ReLU. 0 has none." min:"0"`
	Dropout    float64  `doc:"The share of features that training drops before the last product." min:"0" below:"1"`
	Pretrained bool     `doc:"Starts from the checkpoint's sequence classifier, if it has one with the same labels."`
}

func init() {
	registry.Register(registry.Heads, "classifier", "A logit for each class, from a text's vector.",
		func() registry.Layer { return &Classifier{Column: "label"} })
}

// Forms reads and gives one vector per text.
func (c *Classifier) Forms() (reads, gives registry.Form) { return registry.Pooled, registry.Pooled }

// Forward returns the logits, [texts, classes]. The extra "features" is what the last product reads.
func (c *Classifier) Forward(p registry.Pass, x registry.Value) registry.Value {
	if len(c.Classes) == 0 {
		panic(fmt.Errorf("the classifier %s has not been trained", p.Self()))
	}
	features := x.Pooled()
	if c.Hidden > 0 {
		features = nn.Relu(nn.Dense(p, "hidden", features, c.Hidden))
	}
	logits := nn.Dense(p, "logits", nn.Dropout(p, "features", features, c.Dropout), len(c.Classes))
	return registry.Vector(logits).WithExtra("features", registry.Vector(features))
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

// Prepare takes over the checkpoint's classifier, or says why not.
func (c *Classifier) Prepare(ctx context.Context, h registry.Host) error {
	if !c.Pretrained {
		return nil
	}
	checkpoint, err := h.Checkpoint(ctx)
	if checkpoint == nil {
		return err
	}
	wanted, labels := c.Classes, slices.Clone(checkpoint.Labels)
	for i, label := range labels {
		if j := slices.IndexFunc(wanted, func(class string) bool { return strings.EqualFold(class, label) }); j >= 0 {
			labels[i] = wanted[j]
		}
	}
	switch {
	case wanted == nil && labels == nil:
		return nil // nothing trains it either
	case wanted == nil:
		wanted = labels
	case labels == nil:
		return note(h, "the checkpoint has no sequence classifier, so a new one starts at random")
	case !slices.Equal(slices.Sorted(slices.Values(labels)), slices.Sorted(slices.Values(wanted))):
		return note(h, "the checkpoint's classifier has other labels (%s), so a new one starts at random", strings.Join(labels, ", "))
	}
	checkpoint.Give(h, "classifier/", "logits/")
	c.Classes = labels
	c.SetClasses(h, wanted)
	return nil
}

func note(h registry.Host, format string, args ...any) error {
	_, err := fmt.Fprintf(h.Notes(), format+"\n", args...)
	return err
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
