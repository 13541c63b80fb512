package bench

import (
	"math"
	"time"

	"github.com/sentizoo/sentizoo/zoo"
)

// A Score is the result of one cell. Shares lie between 0 and 1.
type Score struct {
	Error string `json:"error,omitempty"` // if it failed

	Rows     int                `json:"rows,omitempty"`
	Accuracy float64            `json:"accuracy,omitempty"`
	MacroF1  float64            `json:"macro_f1,omitempty"`
	Domains  map[string]float64 `json:"domains,omitempty"`
	Overlap  int                `json:"overlap,omitempty"` // test rows that were trained on
	Unseen   float64            `json:"unseen,omitempty"`  // the accuracy on the others
	Right    []byte             `json:"right,omitempty"`   // a bit for each test row

	CalibrationError float64   `json:"calibration_error,omitempty"`
	Estimate         float64   `json:"estimate,omitempty"`  // of the accuracy, without the test labels
	Selection        float64   `json:"selection,omitempty"` // what swept values are chosen by
	Curve            []float64 `json:"curve,omitempty"`     // validation accuracy, epoch by epoch

	Backend        string  `json:"backend,omitempty"`
	TrainSeconds   float64 `json:"train_seconds,omitempty"`
	TextsPerSecond float64 `json:"texts_per_second,omitempty"`
}

func (s Score) right(row int) float64 { return float64(s.Right[row/8] >> (row % 8) & 1) }

// A tally adds up the reports of one or more models. Until score is called, its shares are sums over rows.
type tally struct {
	Score
	predicting time.Duration
}

func newTally(rows int) *tally {
	return &tally{Score: Score{Right: make([]byte, (rows+7)/8), Domains: map[string]float64{}}}
}

func (t *tally) mark(row int, right bool) {
	if right {
		t.Right[row/8] |= 1 << (row % 8)
	}
}

func (t *tally) add(m *zoo.Model, r *zoo.Report, took time.Duration) {
	n := float64(r.Rows)
	t.Rows, t.Overlap, t.predicting, t.Backend = t.Rows+r.Rows, t.Overlap+r.Overlap, t.predicting+took, m.Backend()
	t.Accuracy, t.MacroF1 = t.Accuracy+n*r.Accuracy, t.MacroF1+n*r.MacroF1
	t.CalibrationError, t.Estimate = t.CalibrationError+n*r.CalibrationError, t.Estimate+n*r.Estimate
	if r.Unseen != nil {
		t.Unseen += float64(r.Unseen.Rows) * r.Unseen.Accuracy
	} else if r.Overlap == 0 {
		t.Unseen += n * r.Accuracy
	}
	for name, metrics := range r.Domains {
		t.Domains[name] = round(metrics.Accuracy)
	}
	t.Curve = nil
	for _, stage := range m.Record().Stages {
		for _, epoch := range stage.Epochs {
			if epoch.Validation != nil && epoch.Validation.Accuracy > 0 {
				t.Curve = append(t.Curve, round(epoch.Validation.Accuracy))
			}
		}
	}
}

func (t *tally) score() Score {
	s := t.Score
	for _, sum := range []*float64{&s.Accuracy, &s.MacroF1, &s.CalibrationError, &s.Estimate, &s.Selection} {
		*sum = round(*sum / float64(max(s.Rows, 1)))
	}
	s.Unseen = round(s.Unseen / float64(max(s.Rows-s.Overlap, 1)))
	s.TrainSeconds, s.TextsPerSecond = math.Round(s.TrainSeconds*10)/10, math.Round(float64(s.Rows)/max(t.predicting.Seconds(), 1e-6)*10)/10
	if len(s.Domains) < 2 {
		s.Domains = nil
	}
	return s
}

func round(share float64) float64 { return math.Round(share*1e5) / 1e5 }
