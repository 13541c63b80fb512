// Package zoo loads, runs, trains and evaluates sentiment classifiers.
//
// It needs no plugin, no network and no cgo: where XLA is not installed, models run on GoMLX's
// pure-Go backend. It prints nothing and writes no file unless it is asked to.
package zoo

import (
	"cmp"
	"context"
	"slices"

	"github.com/sentizoo/sentizoo/internal/data"
	"github.com/sentizoo/sentizoo/internal/engine"
	"github.com/sentizoo/sentizoo/internal/folder"
	"github.com/sentizoo/sentizoo/internal/parallel"
	"github.com/sentizoo/sentizoo/internal/safetensors"
	"github.com/sentizoo/sentizoo/internal/suggest"
	"github.com/sentizoo/sentizoo/registry"
)

// A Model is a trained classifier. It is safe for concurrent use.
type Model struct {
	engine    *engine.Model
	threshold float64
}

// A Row is a Text with, optionally, the Aspect that it is judged on, its Domain and its Label.
// A row that was read from a file also has its place there, and the file's own columns.
type Row = data.Row

// A Prediction is a model's answer for one text.
type Prediction struct {
	Label  string             `json:"label"`  // or Uncertain, under WithThreshold
	Scores map[string]float64 `json:"scores"` // each label's probability
	// Domain is the domain that the text seems to be from, for a model that tells domains apart.
	Domain string `json:"domain,omitempty"`
	// Truncated is set when the text was too long to be read whole.
	Truncated bool `json:"truncated,omitempty"`
	// Unsupported is set when the text is empty, or has no word or script that the model knows.
	// The label is then only a guess.
	Unsupported bool `json:"unsupported,omitempty"`
}

// Uncertain is the label of a prediction whose confidence is below the model's threshold.
const Uncertain = "uncertain"

// Confidence is the highest of the scores.
func (p Prediction) Confidence() (highest float64) {
	for _, score := range p.Scores {
		highest = max(highest, score)
	}
	return highest
}

// ErrClosed is returned by a model that has been closed.
var ErrClosed = engine.ErrClosed

// Predict classifies texts, and returns a prediction for each in the same order.
// Many texts in one call are much faster than one text in many calls.
func (m *Model) Predict(ctx context.Context, texts []string) ([]Prediction, error) {
	rows := make([]Row, len(texts))
	for i, text := range texts {
		rows[i] = Row{Text: text, File: inMemory, Line: i + 1}
	}
	return m.PredictRows(ctx, rows)
}

// PredictRows is Predict for texts that come with an aspect or a domain.
func (m *Model) PredictRows(ctx context.Context, rows []Row) ([]Prediction, error) {
	answers, err := m.engine.Predict(ctx, located(rows))
	if err != nil {
		return nil, err
	}
	predictions := make([]Prediction, len(rows))
	parallel.Ranges(len(rows), func(from, to int) {
		for i := from; i < to; i++ {
			predictions[i] = m.prediction(answers[i])
		}
	})
	return predictions, nil
}

func (m *Model) prediction(a engine.Prediction) Prediction {
	labels := m.engine.Classes()
	p := Prediction{labels[a.Class], make(map[string]float64, len(labels)), a.Domain, a.Truncated, a.Unsupported}
	for class, score := range a.Scores {
		p.Scores[labels[class]] = score
	}
	if a.Scores[a.Class] < m.threshold {
		p.Label = Uncertain
	}
	return p
}

// Embed returns a vector for each row: the pooled value of a layer or, if layer is empty, what the
// model's classifier reads.
func (m *Model) Embed(ctx context.Context, rows []Row, layer string) ([][]float32, error) {
	return m.engine.Embed(ctx, located(rows), registry.Ref(layer))
}

// Tokenize returns the token ids of each row, cut at the end to the model's length.
func (m *Model) Tokenize(rows []Row) ([][]int32, error) { return m.engine.Tokenize(located(rows)) }

// Labels returns the model's classes.
func (m *Model) Labels() []string { return slices.Clone(m.engine.Classes()) }

// Answers returns the labels that a prediction can have: the classes and, under a threshold, Uncertain.
func (m *Model) Answers() []string {
	if m.threshold > 0 {
		return append(m.Labels(), Uncertain)
	}
	return m.Labels()
}

// Seen reports whether the model or its teacher was trained on a text, whatever its case and punctuation.
func (m *Model) Seen(text string) bool { return m.engine.Seen(text) }

// Domains returns the domains that the model tells apart, if any.
func (m *Model) Domains() []string { return slices.Clone(m.engine.Domains()) }

// Backend names the backend that the model runs on. Unless one was asked for, it is empty until
// the first prediction.
func (m *Model) Backend() string { return m.engine.Backend() }

// Precision is that of the weights in the folder that the model was loaded from, and else "float32".
func (m *Model) Precision() string { return string(m.engine.Precision) }

// A Record says what data and stages made a model, with the validation scores of each epoch.
type Record = engine.Record

// Record returns how the model was trained.
func (m *Model) Record() Record { return m.engine.Record }

// Close waits for calls in flight, and frees the model's memory.
func (m *Model) Close() error { return m.engine.Close() }

// SaveOptions say how a model is saved.
type SaveOptions struct {
	Precision string // of the stored weights: "float32" (the default), "float16" or "int8"
	Overwrite bool   // replaces a model that is already there
}

// Check says why a model could not be saved to dir, so that a program can ask before it trains.
func (o SaveOptions) Check(dir string) error {
	if valid := []safetensors.Precision{safetensors.Float32, safetensors.Float16, safetensors.Int8}; !slices.Contains(valid, o.precision()) {
		return suggest.Unknown("precision", o.precision(), valid)
	}
	return folder.CheckDestination(dir, o.Overwrite)
}

func (o SaveOptions) precision() safetensors.Precision {
	return cmp.Or(safetensors.Precision(o.Precision), safetensors.Float32)
}

// Save writes the model as a folder that Load reads, whole or not at all.
func (m *Model) Save(dir string, o SaveOptions) error {
	if err := o.Check(dir); err != nil {
		return err
	}
	return m.engine.Save(dir, o.precision(), o.Overwrite)
}
