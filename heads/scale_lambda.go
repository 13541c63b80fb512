package heads

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"text/tabwriter"

	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

// ScaleLambda rescales each domain's λ on the validation rows, by the DAMA paper's Algorithm 1.
// Where that finds nothing as good as no modulation, λ becomes 0.
type ScaleLambda struct {
	Of         registry.Ref `doc:"The classifier whose accuracy counts."`
	Modulation registry.Ref `doc:"The domain_modulation layer."`
	Alpha      float64      `doc:"α, which divides a λ that does harm." min:"1"`
	Beta       float64      `doc:"β, which multiplies a λ that changes nothing." min:"1"`
	Window     int          `doc:"t. After this many trials that change nothing, the lowest loss decides." min:"1"`
	Rounds     int          `doc:"N_T, the most times that a λ is changed." min:"0"`
	Limit      float64      `doc:"The largest |λ| that is tried." min:"0"`
}

func init() {
	registry.Register(registry.Steps, "scale_lambda", "DAMA's Algorithm 1: rescales each domain's λ on the validation rows.",
		func() registry.Step {
			return &ScaleLambda{Of: "label", Modulation: "modulate", Alpha: 1.5, Beta: 2, Window: 3, Rounds: 6, Limit: 500}
		})
}

// Supervises names the classifier.
func (s *ScaleLambda) Supervises() registry.Ref { return s.Of }

// A search is the state of Algorithm 1 for one domain.
type search struct {
	rows            []int
	learned, lambda float64
	base            trial
	trials          []trial
	done            bool
}

// Run searches all domains side by side, and prints the paper's Table 2.
func (s *ScaleLambda) Run(ctx context.Context, h registry.Host) error {
	layer, ok := h.Layer(s.Modulation).(*DomainModulation)
	u, trained := h.Weight(string(s.Modulation) + "/u")
	if !ok || !trained {
		return fmt.Errorf("%s must be a domain_modulation layer that an earlier stage has trained", s.Modulation)
	}
	b := h.Validation("")
	if b.Size == 0 || slices.Contains(b.Classes[layer.Domain], -1) {
		return errors.New("scale_lambda needs validation rows with domains; set data.train.validation, or give --dev")
	}
	searches := make([]search, len(u.Values))
	for row, domain := range b.Classes[layer.Domain] {
		searches[domain].rows = append(searches[domain].rows, row)
	}
	for i := range searches {
		searches[i].learned = layer.Bound * float64(min(max(u.Values[i], -1), 1))
	}
	bases, err := s.try(ctx, h, b, searches)
	for i := range searches {
		d := &searches[i]
		if d.base, d.done = bases[i], len(d.rows) == 0; !d.done {
			d.lambda = d.learned
		}
	}
	for err == nil && slices.ContainsFunc(searches, func(d search) bool { return !d.done }) {
		var trials []trial
		trials, err = s.try(ctx, h, b, searches)
		for i := range searches {
			if d := &searches[i]; !d.done {
				d.trials = append(d.trials, trials[i])
				d.lambda, d.done = s.next(d.base.accuracy, d.trials)
			}
		}
	}
	if err != nil {
		return err
	}
	s.apply(h, searches)
	_, domains := h.Layer(layer.Domain).(registry.Classifier).Labels()
	return printSearches(h, domains, searches)
}

// apply gives the layer each domain's present λ.
func (s *ScaleLambda) apply(h registry.Host, searches []search) {
	scales := make([]float32, len(searches))
	for i, d := range searches {
		if d.learned != 0 {
			scales[i] = float32(d.lambda / d.learned)
		}
	}
	h.SetWeight(string(s.Modulation)+"/scale", registry.Tensor{Dims: []int{len(scales)}, Values: scales})
}

// try scores the present λ of each domain that is not done.
func (s *ScaleLambda) try(ctx context.Context, h registry.Host, b *registry.Batch, searches []search) ([]trial, error) {
	s.apply(h, searches)
	var rows, domains []int
	trials := make([]trial, len(searches))
	for i, d := range searches {
		if trials[i].lambda = d.lambda; !d.done {
			rows, domains = append(rows, d.rows...), append(domains, slices.Repeat([]int{i}, len(d.rows))...)
		}
	}
	logits, err := h.Evaluate(ctx, b.Select(rows), s.Of)
	if err != nil {
		return trials, err
	}
	for j, row := range rows {
		right, loss := nn.Judge(logits[j], int(b.Classes[s.Of][row]))
		if trials[domains[j]].loss += loss; right {
			trials[domains[j]].accuracy++
		}
	}
	for i, d := range searches {
		trials[i].accuracy /= float64(max(len(d.rows), 1))
	}
	return trials, nil
}

func printSearches(h registry.Host, domains []string, searches []search) error {
	w := tabwriter.NewWriter(h.Notes(), 0, 0, 2, ' ', tabwriter.AlignRight)
	text := "domain\trows\tλ learned\tλ scaled\taccuracy: base\twith λ learned\twith λ scaled\t\n"
	for i, d := range searches {
		first, final := d.base, d.base
		for j, t := range d.trials {
			if j == 0 {
				first = t
			}
			if t.lambda == d.lambda {
				final = t
			}
		}
		text += fmt.Sprintf("%s\t%d\t%.1f\t%.1f\t%.2f\t%.2f\t%.2f\t\n", domains[i], len(d.rows), d.learned, d.lambda, 100*d.base.accuracy, 100*first.accuracy, 100*final.accuracy)
	}
	_, err := fmt.Fprint(w, text)
	return errors.Join(err, w.Flush())
}
