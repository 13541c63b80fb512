package engine

import (
	"context"
	"slices"

	"github.com/sentizoo/sentizoo/nn"
)

// A Calibration is what the validation rows say about a model's scores.
type Calibration struct {
	Rows        int     `json:"rows"`
	Accuracy    float64 `json:"accuracy"`
	Temperature float64 `json:"temperature"` // divides the logits
	// Threshold is the score that a share of the rows equal to Accuracy reaches. The share of any other
	// texts that reaches it estimates the accuracy on them (Garg et al., 2022).
	Threshold float64 `json:"threshold"`
}

// CalibrationRows is the fewest validation rows that a temperature is fitted on.
const CalibrationRows = 100

// Temperature is what the logits are divided by.
func (m *Model) Temperature() float64 {
	if m.Record.Calibration == nil {
		return 1
	}
	return m.Record.Calibration.Temperature
}

// cooled divides logits by a temperature.
func cooled(logits []float32, temperature float64) []float32 {
	scaled := make([]float32, len(logits))
	nn.AddScaled(scaled, logits, float32(1/temperature))
	return scaled
}

// calibrate fits the temperature on the validation rows of the last stage that trained the output
// layer with labels. A model that is still the one it started from keeps that one's.
func (r *run) calibrate(ctx context.Context) error {
	m := r.model
	if r.From != nil && !r.altered {
		m.Record.Calibration = r.From.Record.Calibration
		return nil
	}
	for _, name := range slices.Backward(r.stages) {
		stage := m.Config.Stages[name]
		if judge(m.Config, stage) != m.Config.Output {
			continue
		}
		b := r.role(stage.Data).validation
		if !m.Config.Calibrate || b.Size < CalibrationRows {
			return nil
		}
		logits, err := m.evaluate(ctx, nil, b, m.Config.Output)
		if err == nil {
			m.Record.Calibration = calibration(logits[0], b.Classes[m.Config.Output])
			r.notef("scores are calibrated on %d validation rows: temperature %.2f", b.Size, m.Temperature())
		}
		return err
	}
	return nil
}

func calibration(logits [][]float32, classes []int32) *Calibration {
	c := &Calibration{Rows: len(classes), Temperature: 1 / nn.FitMix([][][]float32{logits}, classes)[0]}
	wrong, tops := 0, make([]float64, len(classes))
	for i, class := range classes {
		if tops[i] = slices.Max(nn.Probabilities(cooled(logits[i], c.Temperature))); nn.Best(logits[i]) != int(class) {
			wrong++
		}
	}
	slices.Sort(tops)
	c.Accuracy, c.Threshold = 1-float64(wrong)/float64(c.Rows), tops[min(wrong, c.Rows-1)]
	return c
}
