package engine_test

import (
	"testing"

	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/internal/data"
	"github.com/sentizoo/sentizoo/internal/fixture"
	"github.com/sentizoo/sentizoo/internal/kernel"
)

func TestKernelsGiveWhatGraphsDo(t *testing.T) {
	if !kernel.Available {
		t.Skip("this processor has only graphs")
	}
	const domains = "model.domain={type: classifier, in: [cnn], column: domain}"
	for name, set := range map[string][]string{
		"textcnn":                  {"model.cnn={filters: 70, widths: [1, 4]}"},
		"the mean embedding":       {"model.cnn=null", "model.label={in: [embed], hidden: 5}"},
		"stacked lstms":            {"model.cnn={type: lstm, dim: 17, layers: 2, bidirectional: true, dropout: 0.2}", "model.embed.dropout=0.1"},
		"an slstm on two parts":    {"model.below={type: lstm, in: [embed], dim: 5}", "model.cnn={type: xlstm, in: [below, embed], dim: 9}"},
		"a transformer":            {"model.cnn={type: transformer, dim: 16, inner: 24, lora: 2, activation: gelu_tanh}"},
		"a transformer on lstms":   {"model.below={type: lstm, in: [embed], dim: 5}", "model.cnn={type: transformer, in: [below], dim: 8, inner: 8, layers: 1}"},
		"an lstm on a transformer": {"model.below={type: transformer, in: [embed], dim: 8, inner: 8}", "model.cnn={type: lstm, in: [below], dim: 5}"},
		"a gradient in prediction": {
			"model.modulate={type: domain_modulation, in: [embed], domain: domain}", "model.cnn={type: xlstm, in: [modulate], dim: 6}", domains,
			"stages.fit.losses.domain={type: cross_entropy, of: domain}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			run := func(kernels bool) (_ weights, scores []float64) {
				defer func() { kernel.Available = true }()
				kernel.Available = kernels
				r := small()
				// With so large an epsilon, Adam does not blow up the rounding of a gradient that is nearly 0.
				r.set = append([]string{"model.embed.dim=8", "stages.fit={epochs: 1, batch: 40, learning_rate: 0.02, optimizer: {epsilon: 1e-3}}"}, set...)
				m := check.Must(r.run(t.Context()))
				defer m.Close()
				for _, rows := range [][]data.Row{fixture.Rows()[:1], fixture.Reviews()} { // the first leaves some products kept
					for _, p := range check.Must(m.Predict(t.Context(), rows)) {
						scores = append(scores, p.Scores...)
					}
				}
				for _, v := range check.Must(m.Embed(t.Context(), fixture.Rows(), "label.features"))[0] {
					scores = append(scores, float64(v))
				}
				return saved(t, m), scores
			}
			got, gotScores := run(true)
			want, wantScores := run(false)
			check.Close(t, "scores and features", gotScores, wantScores, 1e-4)
			check.Close(t, "distance", []float64{moved(want, got, "")}, []float64{0}, 1e-4)
		})
	}
}
