package engine

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/data"
	"github.com/sentizoo/sentizoo/internal/runtime"
	"github.com/sentizoo/sentizoo/registry"
)

// A Record says how a model came to be. It is saved in the manifest.
type Record struct {
	Aspects     Aspects       `json:"aspects"`
	Multiplied  int           `json:"multiplied_weights"` // weights that prediction multiplies by, as opposed to looks up
	From        string        `json:"from,omitempty"`     // the config of the model that training started from
	Teacher     string        `json:"teacher,omitempty"`  // the config of the model that it learned from
	Calibration *Calibration  `json:"calibration,omitempty"`
	Exit        *Calibration  `json:"exit_calibration,omitempty"`
	Data        []DataRecord  `json:"data,omitempty"`
	Stages      []StageRecord `json:"stages,omitempty"`
}

// Aspects says whether a model's input is a text alone or a text with an aspect.
type Aspects string

// The kinds of input.
const (
	NoAspects    Aspects = "none"
	NeedsAspects Aspects = "required"
	MayAspects   Aspects = "optional" // a checkpoint does not say what it was trained on
)

// A DataRecord describes the data of one role.
type DataRecord struct {
	Role       registry.Role `json:"role"`
	Files      []string      `json:"files"`
	Rows       int           `json:"rows"`
	Validation int           `json:"validation_rows"`
	SHA256     string        `json:"sha256"`
}

// A StageRecord describes a finished stage.
type StageRecord struct {
	Name    string        `json:"name"`
	Backend string        `json:"backend,omitempty"`
	Epochs  []EpochRecord `json:"epochs,omitempty"`
	Kept    int           `json:"kept_epoch,omitempty"` // counted from 1
}

// Score returns the validation score of the epoch that was kept, or nil.
func (s StageRecord) Score() *Score {
	if s.Kept < 1 || s.Kept > len(s.Epochs) {
		return nil
	}
	return s.Epochs[s.Kept-1].Validation
}

// An EpochRecord holds the scores after one epoch.
type EpochRecord struct {
	Loss       float64 `json:"loss"`
	Validation *Score  `json:"validation,omitempty"`
}

// A Score is a result on the validation rows.
type Score struct {
	Accuracy float64 `json:"accuracy"`
	Loss     float64 `json:"loss"`
}

const namedFiles = 32 // a folder of classes may hold thousands

// record notes what data the run has, and reports it.
func (r *run) record() error {
	m := r.model
	if m.Record.Aspects = NoAspects; len(r.stages) == 0 {
		m.Record.Aspects = MayAspects
	}
	for _, name := range config.Names(r.roles) {
		role := r.roles[name]
		d := DataRecord{Role: name, Rows: len(role.kept), Validation: len(role.held), SHA256: role.digest}
		for _, row := range role.rows {
			if file := filepath.Base(row.File); len(d.Files) < namedFiles && !slices.Contains(d.Files, file) {
				d.Files = append(d.Files, file)
			}
		}
		m.Record.Data = append(m.Record.Data, d)
		r.notef("%s data: %d rows, and %d held out for validation", name, d.Rows, d.Validation)
		if slices.Contains(role.supervises, m.Config.Output) && slices.ContainsFunc(role.rows, hasAspect) {
			m.Record.Aspects = NeedsAspects
			if i := slices.IndexFunc(role.rows, func(row data.Row) bool { return !hasAspect(row) }); i >= 0 {
				return fmt.Errorf("%s: the row has no aspect, though others have", role.rows[i].Where())
			}
		}
	}
	if dev := r.roles[config.Dev]; dev != nil {
		training, shared := textSet{}.with(r.roles[config.Train].fingerprints), 0
		for _, f := range dev.fingerprints {
			if training.has(f) {
				shared++
			}
		}
		if shared > 0 {
			r.notef("note: %d of the dev texts are also in the training data", shared)
		}
	}
	return nil
}

func hasAspect(row data.Row) bool { return row.Aspect != "" }

// multiplied traces a prediction, which creates any weight that no stage has used, and counts the
// weights that go into the graph.
func (m *Model) multiplied() int {
	m.weights.backend = must(runtime.Open(runtime.Go)) // tracing runs nothing, so any backend will do
	defer m.weights.leave()
	defer m.forgetGraphs()
	b := m.unlabelled([]data.Row{{}})
	refs := m.Config.Model[m.Config.Output].In
	if len(m.Classes()) > 0 {
		refs = config.Names(m.calibrations())
	}
	return m.reader(nil, refs...).surveyed(newStep(b)).multiplied()
}
