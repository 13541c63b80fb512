package zoo_test

import (
	"path/filepath"
	"testing"

	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/internal/fixture"
	"github.com/sentizoo/sentizoo/zoo"
)

// The import is checked against transformers, so an export that it reads alike is one that transformers
// does. scripts/check_export.py asks transformers itself.
func TestAnExportScoresTheSame(t *testing.T) {
	for family, name := range map[string]string{"bert": "roberta-lora", "roberta": "roberta", "xlm-roberta": "roberta", "albert": "albert", "distilbert": "roberta"} {
		t.Run(family, func(t *testing.T) {
			t.Parallel()
			rows := fixture.Reviews()
			m := check.Must(zoo.Train(t.Context(), name, zoo.TrainOptions{
				Data: zoo.Rows(rows[:16]), Dev: zoo.Rows(rows), Backend: "go", Epochs: 1,
				Set: []string{"checkpoint=../testdata/checkpoints/" + family + "-mlm", "inputs.pieces.max_len=48", "stages.fit={batch: 4, learning_rate: 0.01}"},
			}))
			if m.Record().Calibration.Temperature == 1 {
				t.Error("there is no temperature to fold in")
			}
			dir := filepath.Join(t.TempDir(), "exported")
			check.OK(t, m.Export(dir))
			texts := []string{"Awful.", "I love it"}
			want := check.Must(m.Predict(t.Context(), texts))
			for i, got := range check.Must(check.Must(zoo.Load(t.Context(), dir)).Predict(t.Context(), texts)) {
				check.Close(t, "score", []float64{got.Scores["positive"]}, []float64{want[i].Scores["positive"]}, 1e-5)
			}
			check.Fails(t, m.Export(dir), "already exists")
		})
	}
	check.Fails(t, check.Must(zoo.Load(t.Context(), format1+"/textcnn")).Export(t.TempDir()), "cnn is not such a transformer")
}
