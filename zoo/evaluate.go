package zoo

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/data"
	"github.com/sentizoo/sentizoo/internal/engine"
	"github.com/sentizoo/sentizoo/internal/suggest"
)

// A Report scores a model on labelled data.
type Report struct {
	Metrics
	Labels    []string           `json:"labels"`
	Classes   map[string]Class   `json:"classes"`
	Confusion [][]int            `json:"confusion"` // [right label][predicted label], in the order of Labels
	Domains   map[string]Metrics `json:"domains,omitempty"`

	// Overlap counts the rows whose text the model was trained on, whatever its case and punctuation.
	// If there are any, Unseen scores the others.
	Overlap     int      `json:"overlap"`
	Unseen      *Metrics `json:"unseen,omitempty"`
	Truncated   int      `json:"truncated"`
	Unsupported int      `json:"unsupported"`

	// CalibrationError is the mean gap between confidence and accuracy, over 15 bands of confidence.
	CalibrationError float64 `json:"calibration_error"`
	// Estimate is what Estimate makes of the texts without their labels, if the model is calibrated.
	Estimate float64 `json:"estimated_accuracy,omitempty"`

	gaps [15]float64 // in each band, the summed confidence less the right answers
}

// Evaluate scores the model. Each renaming maps a label of the data to one of the model, as in
// "1=positive"; "3=" leaves those rows out. The renamings and bins that training used apply too.
func (m *Model) Evaluate(ctx context.Context, d Data, renamings ...string) (*Report, error) {
	return m.EvaluateEach(ctx, d, nil, renamings...)
}

// EvaluateEach is Evaluate that also hands each row's prediction to a function, with whether it is right.
func (m *Model) EvaluateEach(ctx context.Context, d Data, each func(Row, Prediction, bool), renamings ...string) (*Report, error) {
	classOf, err := m.labelReader(renamings)
	if err != nil {
		return nil, err
	}
	labels := m.Labels()
	report := &Report{Labels: labels}
	all, unseen, domains := newConfusion(labels), newConfusion(labels), byDomain{}
	strangers := &strangers{model: labels}
	for chunk, err := range d.chunks(ctx, data.Options{NeedLabel: true}) {
		if err != nil {
			return nil, err
		}
		var rows []Row
		var classes []int
		for _, row := range chunk {
			class, keep := classOf(row.Label)
			if strangers.note(row, keep && class < 0); keep {
				rows, classes = append(rows, row), append(classes, class)
			}
		}
		if strangers.first != nil {
			continue // read on, to list all of the file's labels
		}
		predictions, err := m.engine.Predict(ctx, rows)
		if err != nil {
			return nil, err
		}
		for i, p := range predictions {
			all[classes[i]][p.Class]++
			if !m.engine.Seen(rows[i].Text) {
				unseen[classes[i]][p.Class]++
			}
			domains.add(rows[i].Domain, labels, classes[i], p.Class)
			report.count(p, classes[i])
			if report.Estimate += m.expected(p); each != nil {
				each(rows[i], m.prediction(p), p.Class == classes[i])
			}
		}
	}
	if err := strangers.err(); err != nil {
		return nil, err
	}
	return report.fill(all, unseen, domains)
}

func (r *Report) count(p engine.Prediction, class int) {
	confidence := p.Scores[p.Class]
	gap := &r.gaps[min(int(confidence*float64(len(r.gaps))), len(r.gaps)-1)]
	if *gap += confidence; p.Class == class {
		*gap--
	}
	if p.Truncated {
		r.Truncated++
	}
	if p.Unsupported {
		r.Unsupported++
	}
}

func (r *Report) fill(all, unseen confusion, domains byDomain) (*Report, error) {
	if r.Metrics = all.metrics(); r.Rows == 0 {
		return nil, errors.New("there are no rows to evaluate")
	}
	r.Estimate /= float64(r.Rows)
	for _, gap := range r.gaps {
		r.CalibrationError += math.Abs(gap) / float64(r.Rows)
	}
	r.Confusion, r.Classes, r.Domains = all, map[string]Class{}, map[string]Metrics{}
	for i, label := range r.Labels {
		r.Classes[label] = all.class(i)
	}
	for _, d := range domains {
		r.Domains[d.name()] = d.metrics()
	}
	rest := unseen.metrics()
	if r.Overlap = r.Rows - rest.Rows; r.Overlap > 0 && rest.Rows > 0 {
		r.Unseen = &rest
	}
	return r, nil
}

// labelReader returns a function that gives a label's class, or -1, and whether to keep its row.
func (m *Model) labelReader(renamings []string) (func(label string) (class int, keep bool), error) {
	asTrained := m.engine.Config.Role(config.Train)
	relabel, err := engine.NewRelabeler(slices.Concat(asTrained.Labels, renamings), asTrained.Bins)
	classOf := engine.ClassOf(m.Labels())
	return func(label string) (int, bool) {
		if renamed, err := relabel(label); err == nil {
			label = renamed
		}
		return classOf(label), label != ""
	}, err
}

// strangers words the error for labels that the model does not have.
type strangers struct {
	model []string
	file  map[string]bool
	first *Row
}

func (s *strangers) note(row Row, strange bool) {
	if s.file == nil {
		s.file = map[string]bool{}
	}
	if len(s.file) < engine.MaxClasses {
		s.file[row.Label] = true
	}
	if strange && s.first == nil {
		s.first = new(row)
	}
}

func (s *strangers) err() error {
	if s.first == nil {
		return nil
	}
	return fmt.Errorf("%s: the model has no label %q. It has: %s. The data has: %s. Map them with --labels FILE_LABEL=MODEL_LABEL,... (an empty MODEL_LABEL leaves those rows out)",
		s.first.Where(), s.first.Label, suggest.List(s.model), suggest.List(config.Names(s.file)))
}
