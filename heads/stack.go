package heads

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

// Stacking makes one classifier the weighted sum of others that were trained apart, with the weights that
// fit the validation rows best. It reads their features, so it is an ordinary classifier afterwards.
type Stacking struct {
	Of      registry.Ref   `doc:"The classifier that is set. Its in lists each member's features, in order, as MEMBER.features."`
	Members []registry.Ref `doc:"The classifiers that are summed."`
}

func init() {
	registry.Register(registry.Steps, "stack", "Sets a classifier to the best weighted sum of others.", func() registry.Step { return &Stacking{Of: "label"} })
}

// Validate needs members.
func (s *Stacking) Validate() error {
	if len(s.Members) == 0 {
		return errors.New("members must list the classifiers to sum")
	}
	return nil
}

// Supervises names the classifier.
func (s *Stacking) Supervises() registry.Ref { return s.Of }

// Classifiers names the members.
func (s *Stacking) Classifiers() []registry.Ref { return s.Members }

// Run fits the weights, and joins the members' last layers.
func (s *Stacking) Run(ctx context.Context, h registry.Host) (err error) {
	shares := slices.Repeat([]float64{1 / float64(len(s.Members))}, len(s.Members))
	if b := h.Validation(""); b.Size > 0 {
		logits := make([][][]float32, len(s.Members))
		for i, member := range s.Members {
			if logits[i], err = h.Evaluate(ctx, b, member); err != nil {
				return err
			}
		}
		shares = nn.FitMix(logits, b.Classes[s.Of])
	}
	_, classes := h.Layer(s.Of).(registry.Classifier).Labels()
	sum := lastLayer{bias: make([]float32, len(classes))}
	for i, member := range s.Members {
		layer, err := readLastLayer(h, member)
		if err != nil {
			return err
		}
		if len(layer.bias) != len(classes) {
			return fmt.Errorf("%s and %s have different classes", member, s.Of)
		}
		sum.weight = append(sum.weight, make([]float32, len(layer.weight))...)
		nn.AddScaled(sum.weight[len(sum.weight)-len(layer.weight):], layer.weight, float32(shares[i]))
		nn.AddScaled(sum.bias, layer.bias, float32(shares[i]))
	}
	sum.write(h, s.Of)
	return note(h, "%s is the sum of %v with the weights %.2f", s.Of, s.Members, shares)
}
