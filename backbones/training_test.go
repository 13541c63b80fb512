package backbones_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/internal/fixture"
	"github.com/sentizoo/sentizoo/zoo"
)

func TestPretrainedVectors(t *testing.T) {
	file := filepath.Join(t.TempDir(), "vectors.txt")
	check.OK(t, os.WriteFile(file, []byte("Good 9 9\ngood 1 2\nDULL 3 4\nabsent 5 6\n"), 0o600))
	embed := func(options string) [][]float32 {
		m := check.Must(zoo.Train(t.Context(), "textcnn", zoo.TrainOptions{Data: zoo.Rows(fixture.Rows()), Backend: "go", Set: []string{
			"data.train.validation=0", "model.embed.vectors=" + file, "model.embed={" + options + "}",
		}}))
		defer m.Close()
		return check.Must(m.Embed(t.Context(), []zoo.Row{{Text: "good"}, {Text: "dull"}}, "embed"))
	}
	check.Equal(t, "frozen", embed("frozen: true, normalize: false"), [][]float32{{1, 2}, {3, 4}})
	if trained := embed("normalize: false")[0]; trained[0] == 1 || math.Abs(float64(trained[0])-1) > 0.1 {
		t.Errorf("a trained vector should move a little from [1 2], but is %v", trained)
	}
	scaled := embed("frozen: true, deviation: 0.5")[0]
	check.Close(t, "length", []float64{math.Hypot(float64(scaled[0]), float64(scaled[1]))}, []float64{0.5 * math.Sqrt2}, 1e-5)
}

func TestExponentialGatesStayFinite(t *testing.T) {
	long := []zoo.Row{{Text: strings.Repeat("very good ", 256), Label: "a"}, {Text: strings.Repeat("not good at all ", 128), Label: "b"}}
	for _, cell := range []string{"slstm", "mlstm"} {
		m, err := zoo.Train(t.Context(), "xlstm", zoo.TrainOptions{Data: zoo.Rows(long), Backend: "go", Epochs: 8, Set: []string{
			"model.encoder={dim: 8, cell: " + cell + "}", "model.embed={dim: 8, deviation: 3}", "stages.fit={learning_rate: 1, clip: 0}",
		}})
		check.OK(t, err) // a loss or a gradient that is not finite is an error
		for _, p := range check.Must(m.PredictRows(t.Context(), long)) {
			check.Close(t, cell, []float64{p.Scores["a"] + p.Scores["b"]}, []float64{1}, 1e-9)
		}
	}
}
