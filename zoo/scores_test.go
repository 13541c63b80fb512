package zoo_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/zoo"
)

// noisy has texts whose label follows from one word: always if that is strong, and else 7 times in 10.
func noisy(n int, strong float64, seed uint64) (rows []zoo.Row) {
	r := rand.New(rand.NewPCG(seed, 1))
	for range n {
		class := r.IntN(2)
		word := []string{"awful", "superb"}[class]
		if r.Float64() >= strong {
			if word = []string{"meh", "okay"}[class]; r.Float64() < 0.3 {
				class = 1 - class
			}
		}
		rows = append(rows, zoo.Row{Text: fmt.Sprint(word, " w", r.IntN(300), " w", r.IntN(300)), Label: []string{"negative", "positive"}[class]})
	}
	return rows
}

func TestCalibrationAndEstimates(t *testing.T) {
	train := func(set string) *zoo.Model {
		m := check.Must(zoo.Train(t.Context(), "logistic", zoo.TrainOptions{
			Data: zoo.Rows(noisy(600, 0.5, 1)), Dev: zoo.Rows(noisy(2000, 0.5, 2)), Backend: "go",
			Set: []string{"model.bag.buckets=8192", "stages.fit={learning_rate: 0.1, select: last}", set},
		}))
		dir := filepath.Join(t.TempDir(), "model")
		check.OK(t, m.Save(dir, zoo.SaveOptions{}))
		return check.Must(zoo.Load(t.Context(), dir))
	}
	raw, m, test := train("calibrate=false"), train("calibrate=true"), zoo.Rows(noisy(3000, 0.5, 3))
	before, after := check.Must(raw.Evaluate(t.Context(), test)), check.Must(m.Evaluate(t.Context(), test))
	if before.Accuracy != after.Accuracy || after.CalibrationError > before.CalibrationError/2 {
		t.Errorf("calibrating takes the error from %.3f to %.3f, and the accuracy from %.3f to %.3f", before.CalibrationError, after.CalibrationError, before.Accuracy, after.Accuracy)
	}
	check.Close(t, "the estimate in the domain", []float64{after.Estimate}, []float64{after.Accuracy}, 0.03)

	harder := zoo.Rows(noisy(3000, 0.1, 4))
	estimate, truth := check.Must(m.Estimate(t.Context(), harder)).Accuracy, check.Must(m.Evaluate(t.Context(), harder)).Accuracy
	if math.Abs(estimate-truth) > (after.Accuracy-truth)/2 {
		t.Errorf("the accuracy falls from %.3f to %.3f, but the estimate is %.3f", after.Accuracy, truth, estimate)
	}
	_, err := raw.Estimate(t.Context(), harder)
	check.Fails(t, err, "not calibrated")
}

func TestCalibrationErrorByHand(t *testing.T) {
	m := check.Must(zoo.Load(t.Context(), format1+"/textcnn"))
	rows := []zoo.Row{{Text: "great", Label: "positive"}, {Text: "great", Label: "negative"}}
	confidence := check.Must(m.PredictRows(t.Context(), rows))[0].Confidence()
	check.Close(t, "error", []float64{check.Must(m.Evaluate(t.Context(), zoo.Rows(rows))).CalibrationError}, []float64{confidence - 0.5}, 1e-9)
}

func TestThreshold(t *testing.T) {
	label := func(threshold float64) (string, float64) {
		p := check.Must(check.Must(zoo.Load(t.Context(), format1+"/textcnn", zoo.WithThreshold(threshold))).Predict(t.Context(), []string{"great"}))[0]
		return p.Label, p.Confidence()
	}
	sure, confidence := label(0)
	at, _ := label(confidence)
	above, _ := label(confidence + 1e-9)
	check.Equal(t, "labels", []string{at, above}, []string{sure, zoo.Uncertain})
}

func TestAWordsWeightIsWhatLeavingItOutDoes(t *testing.T) {
	for _, name := range []string{"reviews-en", format1 + "/textcnn", format1 + "/ngrams", "../testdata/checkpoints/roberta"} {
		m := check.Must(zoo.Load(t.Context(), name))
		const text = "Café: don't buy, it's awful"
		e := check.Must(m.Explain(t.Context(), zoo.Row{Text: text}))
		odds := func(text string) float64 {
			p := check.Must(m.Predict(t.Context(), []string{text}))[0].Scores[e.Label]
			return math.Log(p / (1 - p))
		}
		check.Equal(t, "the first word", e.Words[0].Text, "Café")
		for _, w := range e.Words {
			check.Close(t, name+" "+w.Text, []float64{w.Weight}, []float64{odds(text) - odds(text[:w.Start]+text[w.End:])}, 1e-3)
		}
		check.Equal(t, "the words of an empty text", len(check.Must(m.Explain(t.Context(), zoo.Row{})).Words), 0)
		_, err := m.Explain(t.Context(), zoo.Row{Text: strings.Repeat("a ", zoo.MaxExplained)})
		check.Fails(t, err, "at most 65536")
	}
}
