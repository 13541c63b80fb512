package heads

import (
	"context"
	"errors"
	"fmt"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

// CrossEntropy is the negative log-likelihood of each text's class.
type CrossEntropy struct {
	Of           registry.Ref `doc:"The classifier."`
	Smoothing    float64      `doc:"The share of the target that is spread over all classes." min:"0" below:"1"`
	ClassWeights []float64    `doc:"A weight for each class, in the classifier's order." min:"0"`
	Balance      bool         `doc:"Weights each class by the inverse of its share of the training rows."`

	weights []float32
}

func init() {
	registry.Register(registry.Losses, "cross_entropy", "The negative log-likelihood of the right class.",
		func() registry.Loss { return &CrossEntropy{Of: "label"} })
}

// Validate allows one way to weight classes.
func (c *CrossEntropy) Validate() error {
	if c.Balance && len(c.ClassWeights) > 0 {
		return errors.New("give either class_weights or balance")
	}
	return nil
}

// Supervises names the classifier.
func (c *CrossEntropy) Supervises() registry.Ref { return c.Of }

// Prepare works out the weights that balance the classes.
func (c *CrossEntropy) Prepare(_ context.Context, h registry.Host) error {
	_, classes := h.Layer(c.Of).(registry.Classifier).Labels()
	if len(c.ClassWeights) > 0 && len(c.ClassWeights) != len(classes) {
		return fmt.Errorf("class_weights has %d values, but the classes are %q", len(c.ClassWeights), classes)
	}
	c.weights = nil
	for _, weight := range c.ClassWeights {
		c.weights = append(c.weights, float32(weight))
	}
	if c.Balance {
		b := h.Training("")
		c.weights = make([]float32, len(classes))
		for _, class := range b.Classes[c.Of] {
			c.weights[class]++
		}
		for class, rows := range c.weights {
			c.weights[class] = float32(b.Size) / (float32(len(classes)) * max(rows, 1))
		}
	}
	return nil
}

// Loss returns a value for each text.
func (c *CrossEntropy) Loss(p registry.Pass) *Node {
	logits, classes := p.Get(c.Of).Pooled(), registry.Classes(p, c.Of) // [texts, classes], [texts]
	loss := nn.CrossEntropy(logits, classes)
	if c.Smoothing > 0 {
		uniform := Neg(ReduceMean(LogSoftmax(logits, -1), -1))
		loss = Add(MulScalar(loss, 1-c.Smoothing), MulScalar(uniform, c.Smoothing))
	}
	if c.weights != nil {
		loss = Mul(loss, registry.Take(Const(p.Graph(), c.weights), classes))
	}
	return loss
}
