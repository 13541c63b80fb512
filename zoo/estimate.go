package zoo

import (
	"context"
	"errors"
	"fmt"

	"github.com/sentizoo/sentizoo/internal/engine"
)

// An Estimate is a guess at a model's accuracy on texts without labels.
type Estimate struct {
	Rows       int     `json:"rows"`
	Accuracy   float64 `json:"estimated_accuracy"`
	Validation float64 `json:"validation_accuracy"` // in the model's own domain
}

// Estimate finds the share of the texts whose confidence reaches the threshold that, on the validation
// rows, gave the accuracy there (ATC; Garg et al., 2022). An unsupported text counts as a guess.
func (m *Model) Estimate(ctx context.Context, d Data) (Estimate, error) {
	c := m.engine.Record.Calibration
	if c == nil {
		return Estimate{}, fmt.Errorf("the model is not calibrated, which takes %d validation rows in training", engine.CalibrationRows)
	}
	e := Estimate{Validation: c.Accuracy}
	for rows, err := range d.Chunks(ctx) {
		if err != nil {
			return e, err
		}
		predictions, err := m.engine.Predict(ctx, rows)
		if err != nil {
			return e, err
		}
		for _, p := range predictions {
			e.Rows, e.Accuracy = e.Rows+1, e.Accuracy+m.expected(p)
		}
	}
	if e.Rows == 0 {
		return e, errors.New("there are no texts")
	}
	e.Accuracy /= float64(e.Rows)
	return e, nil
}

// expected is what a prediction adds to the estimated number of right answers.
func (m *Model) expected(p engine.Prediction) float64 {
	switch c := m.engine.Record.Calibration; {
	case c != nil && p.Unsupported:
		return 1 / float64(len(p.Scores))
	case c != nil && p.Scores[p.Class] >= c.Threshold:
		return 1
	}
	return 0
}
