package engine

import (
	"context"
	"slices"

	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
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

// calibrations gives the place in the record of each classifier that answers.
func (m *Model) calibrations() map[registry.Ref]**Calibration {
	places := map[registry.Ref]**Calibration{m.Config.Exit.At: &m.Record.Exit, m.Config.Output: &m.Record.Calibration}
	delete(places, "")
	return places
}

// Temperature is what the logits of the output layer, or of the exit, are divided by.
func (m *Model) Temperature(classifier registry.Ref) float64 {
	c := m.Record.Calibration
	if classifier != m.Config.Output {
		c = m.Record.Exit
	}
	if c == nil {
		return 1
	}
	return c.Temperature
}

// cool divides a classifier's logits by its temperature, in place.
func (m *Model) cool(classifier registry.Ref, logits [][]float32) {
	scale(logits, 1/m.Temperature(classifier))
}

func scale(rows [][]float32, factor float64) {
	for _, row := range rows {
		for i := range row {
			row[i] *= float32(factor)
		}
	}
}

// calibrate fits each temperature on the validation rows of the last stage that trained its classifier
// with labels. A classifier that is still that of the model to start from keeps the one that it had.
func (r *run) calibrate(ctx context.Context) (err error) {
	places := r.model.calibrations()
	for _, classifier := range config.Names(places) {
		changed := func(layer registry.Ref) bool { return r.altered[layer] || !r.inherited[layer] }
		if slices.ContainsFunc(r.model.Config.Needs(nil, classifier), changed) {
			if *places[classifier], err = r.fitTemperature(ctx, classifier); err != nil {
				return err
			}
		} else if old := r.From.calibrations()[classifier]; old != nil {
			*places[classifier] = *old
		}
	}
	return nil
}

func (r *run) fitTemperature(ctx context.Context, classifier registry.Ref) (*Calibration, error) {
	m := r.model
	for _, name := range slices.Backward(r.stages) {
		stage := m.Config.Stages[name]
		if judge(m.Config, stage) != classifier {
			continue
		}
		b := r.role(stage.Data).validation
		if !m.Config.Calibrate || b.Size < CalibrationRows {
			break
		}
		logits, err := m.evaluate(ctx, nil, b, classifier)
		if err != nil {
			return nil, err
		}
		c := calibration(logits[0], b.Classes[classifier])
		r.notef("the scores of %s are calibrated on %d validation rows: temperature %.2f", classifier, b.Size, c.Temperature)
		return c, nil
	}
	return nil, nil
}

func calibration(logits [][]float32, classes []int32) *Calibration {
	c := &Calibration{Rows: len(classes), Temperature: 1 / nn.FitMix([][][]float32{logits}, classes)[0]}
	scale(logits, 1/c.Temperature)
	wrong, tops := 0, make([]float64, len(classes))
	for i, class := range classes {
		if tops[i] = slices.Max(nn.Probabilities(logits[i])); nn.Best(logits[i]) != int(class) {
			wrong++
		}
	}
	slices.Sort(tops)
	c.Accuracy, c.Threshold = 1-float64(wrong)/float64(c.Rows), tops[min(wrong, c.Rows-1)]
	return c
}
