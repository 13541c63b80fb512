package zoo_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/internal/fixture"
	"github.com/sentizoo/sentizoo/zoo"
)

const format1 = "../testdata/format-1"

// These models were saved by the first release. They are never rewritten.
func TestFormat1KeepsItsScores(t *testing.T) {
	var expected struct {
		Texts  []string
		Scores map[string][]float64 // of "positive", by model
	}
	check.OK(t, json.Unmarshal(check.Must(os.ReadFile(filepath.Join(format1, "scores.json"))), &expected))
	check.Equal(t, "models", len(expected.Scores), 4)
	for name, want := range expected.Scores {
		m := check.Must(zoo.Load(t.Context(), filepath.Join(format1, name)))
		var got []float64
		for _, p := range check.Must(m.Predict(t.Context(), expected.Texts)) {
			got = append(got, p.Scores["positive"])
		}
		check.Close(t, name, got, want, 1e-5)
	}
}

func TestSmallerPrecisions(t *testing.T) {
	m := check.Must(zoo.Train(t.Context(), "textcnn", zoo.TrainOptions{Data: zoo.Rows(fixture.Reviews()), Backend: "go", Set: []string{"model.cnn.filters=8"}}))
	score := func(m *zoo.Model) []float64 {
		return []float64{check.Must(m.Predict(t.Context(), []string{"A waste of money."}))[0].Scores["positive"]}
	}
	for precision, tolerance := range map[string]float64{"float16": 1e-3, "int8": 1e-2} {
		parent := t.TempDir()
		check.OK(t, m.Save(filepath.Join(parent, "model"), zoo.SaveOptions{Precision: precision}))
		check.Close(t, precision, score(check.Must(zoo.LoadFS(t.Context(), os.DirFS(parent)))), score(m), tolerance)
	}
}

func TestLongTextsAreReadInWindows(t *testing.T) {
	m := check.Must(zoo.Load(t.Context(), format1+"/textcnn")) // 16 windows of 16 tokens
	good, bad := strings.Repeat("great ", 16), strings.Repeat("awful ", 16)
	logits := check.Must(m.Embed(t.Context(), []zoo.Row{{Text: good}, {Text: bad}, {Text: good + bad + good}}, "label"))
	check.Close(t, "the mean of the windows", logits[2][:1], []float32{(2*logits[0][0] + logits[1][0]) / 3}, 1e-5)
	p := check.Must(m.Predict(t.Context(), []string{strings.Repeat(good, 16), strings.Repeat(good, 16) + "."}))
	check.Equal(t, "truncated", []bool{p[0].Truncated, p[1].Truncated}, []bool{false, true})
}

func TestConcurrentUse(t *testing.T) {
	for _, c := range []struct{ model, backend string }{
		{format1 + "/textcnn", check.Backends()[0]}, {format1 + "/textcnn", "go"}, {"reviews-en", "go"}, {"../testdata/checkpoints/roberta", "go"},
	} {
		m := check.Must(zoo.Load(t.Context(), c.model, zoo.WithBackend(c.backend)))
		rows, got := fixture.Reviews()[:16], make([]float64, 16)
		var group sync.WaitGroup
		for i := range rows {
			group.Go(func() { got[i] = check.Must(m.PredictRows(t.Context(), rows[i:i+1]))[0].Confidence() })
		}
		group.Wait()
		for i, p := range check.Must(m.PredictRows(t.Context(), rows)) {
			check.Close(t, c.model, got[i:i+1], []float64{p.Confidence()}, 1e-5)
		}
		check.Equal(t, "no texts", len(check.Must(m.Predict(t.Context(), nil))), 0)

		cancelled, cancel := context.WithCancel(t.Context())
		cancel()
		_, err := m.PredictRows(cancelled, rows)
		check.Equal(t, "cancelled", err, context.Canceled)
		check.OK(t, m.Close())
		_, err = m.PredictRows(t.Context(), rows)
		check.Equal(t, "closed", err, zoo.ErrClosed)
	}
}

func TestReport(t *testing.T) {
	m := check.Must(zoo.Load(t.Context(), "reviews-en"))
	const good, bad = "Excellent, I love it.", "Awful, a waste of money."
	r := check.Must(m.Evaluate(t.Context(), zoo.Rows([]zoo.Row{
		{Text: good, Label: "positive", Domain: "a"}, {Text: good, Label: "Positive", Domain: "a"}, {Text: good, Label: "positive", Domain: "B"},
		{Text: good, Label: "negative", Domain: "b"}, {Text: bad, Label: "negative", Domain: "b"},
	})))
	check.Equal(t, "confusion", r.Confusion, [][]int{{1, 1}, {0, 3}})
	check.Close(t, "accuracy, precision, recall, macro-F1, domain b", []float64{r.Accuracy, r.Precision, r.Recall, r.MacroF1, r.Domains["b"].Accuracy},
		[]float64{0.8, (1 + 0.75) / 2, (0.5 + 1) / 2, (2.0/3 + 6.0/7) / 2, 2.0 / 3}, 1e-12)
}

func TestOverlapIsCounted(t *testing.T) {
	m := check.Must(zoo.Load(t.Context(), format1+"/ngrams"))
	r := check.Must(m.Evaluate(t.Context(), zoo.Rows([]zoo.Row{
		{Text: "STOPPED working after a week!!", Label: "negative"}, {Text: "Stopped working after a day.", Label: "negative"},
	})))
	check.Equal(t, "overlap and the rest", []int{r.Overlap, r.Unseen.Rows}, []int{1, 1})
}

func TestChunksAreBounded(t *testing.T) {
	rows, sizes := make([]zoo.Row, 10), []int(nil)
	for i := range rows {
		rows[i].Text = strings.Repeat("a", 1<<20)
	}
	for chunk, err := range zoo.Rows(rows).Chunks(t.Context()) {
		check.OK(t, err)
		sizes = append(sizes, len(chunk))
	}
	if slices.Max(sizes) > 4 || len(sizes) < 3 {
		t.Errorf("ten rows of 1 MiB came in chunks of %v", sizes)
	}
}
