package heads_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/sentizoo/sentizoo/internal/bench"
	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/fixture"
	"github.com/sentizoo/sentizoo/zoo"
)

func TestHinge(t *testing.T) {
	p, want := probe(t, alone("{type: hinge}")...), 0.0
	for i, logits := range values(t, p, "train", "label") {
		class := p.Training("").Classes["label"][i]
		want += (math.Pow(max(0, 1-logits[class]), 2) + math.Pow(max(0, 1+logits[1-class]), 2)) / 5
	}
	checkLoss(t, p, want)
}

// made returns texts in which one word of each class's own gives the label away.
func made(n int, words map[string]string) (rows []zoo.Row) {
	r, fillers := rand.New(rand.NewPCG(uint64(n), 1)), []string{"the", "thing", "was", "very", "so", "it", "is", "quite"}
	for len(rows) < n {
		for _, label := range []string{"negative", "neutral", "positive"} {
			if word := words[label]; word != "" {
				rows = append(rows, zoo.Row{Text: fmt.Sprint(fillers[r.IntN(8)], " ", word, " ", fillers[r.IntN(8)], " ", len(rows)), Label: label})
			}
		}
	}
	return rows
}

var (
	plain   = map[string]string{"negative": "bad", "positive": "good"}
	ironic  = map[string]string{"negative": "good", "positive": "bad"}
	smaller = "model={embed: {dim: 8}, cnn: {filters: 8}}"
)

func train(t *testing.T, name string, o zoo.TrainOptions) (m *zoo.Model, notes string) {
	t.Helper()
	var b bytes.Buffer
	o.Notes, o.Backend = &b, "go"
	m, err := zoo.Train(t.Context(), name, o)
	check.OK(t, err)
	return m, b.String()
}

func base(t *testing.T, words map[string]string) *zoo.Model {
	m, _ := train(t, "textcnn", zoo.TrainOptions{Data: zoo.Rows(made(200, words)), Set: []string{smaller, "stages.fit={batch: 16, learning_rate: 0.02}"}})
	return m
}

func wantAccuracy(t *testing.T, m *zoo.Model, words map[string]string, least float64) {
	t.Helper()
	if got := check.Must(m.Evaluate(t.Context(), zoo.Rows(made(90, words)))).Accuracy; got < least {
		t.Errorf("the accuracy is %.2f, want at least %.2f", got, least)
	}
}

func TestFineTuningChangesOnlyTheLastLayer(t *testing.T) {
	from := base(t, plain)
	m, notes := train(t, "cnn-ft", zoo.TrainOptions{From: from, Data: zoo.Rows(made(100, ironic)), Set: []string{"stages.tune.step.k=40"}})
	check.Holds(t, notes, "on 40 texts: 0.00% before, 100.00% after", "kept the adapted model")
	wantAccuracy(t, m, ironic, 0.95)
	check.Equal(t, "features", check.Must(m.Embed(t.Context(), fixture.Rows(), "")), check.Must(from.Embed(t.Context(), fixture.Rows(), "")))
}

func TestFineTuningAddsAClass(t *testing.T) {
	three := map[string]string{"negative": "bad", "neutral": "it", "positive": "good"}
	m, _ := train(t, "cnn-ft", zoo.TrainOptions{From: base(t, plain), Target: zoo.Rows(made(120, three))})
	check.Equal(t, "labels", m.Labels(), []string{"negative", "neutral", "positive"})
	wantAccuracy(t, m, three, 0.9)
}

func TestFineTuningKeepsABetterBase(t *testing.T) {
	from, few := base(t, plain), made(4, plain)
	few[0].Label, few[1].Label = few[1].Label, few[0].Label // each half teaches the opposite of the other
	m, notes := train(t, "cnn-ft", zoo.TrainOptions{From: from, Data: zoo.Rows(few), Set: []string{"stages.tune.step={epochs: 200, learning_rate: 1}"}})
	check.Holds(t, notes, "kept the base model")
	check.Equal(t, "predictions", check.Must(m.PredictRows(t.Context(), few)), check.Must(from.PredictRows(t.Context(), few)))
}

func TestCNNFTIsRefusedBeforeTraining(t *testing.T) {
	for want, o := range map[string]zoo.TrainOptions{
		"--target":                    {},
		"only 20 labelled rows":       {Target: zoo.Rows(made(20, plain)), Set: []string{"stages.tune.step.k=21"}},
		"negative, neutral, positive": {Target: zoo.Rows(made(21, map[string]string{"negative": "a", "neutral": "b", "positive": "c"}))},
	} {
		var notes bytes.Buffer
		o.Data, o.Notes, o.Backend = zoo.Rows(made(20, plain)), &notes, "go"
		_, err := zoo.Train(t.Context(), "cnn-ft", o)
		check.Fails(t, err, want)
		check.Equal(t, "whether a stage ran", bytes.Contains(notes.Bytes(), []byte("stage")), false)
	}
}

func TestAStudentLearnsWhatOnlyItsTeacherKnows(t *testing.T) {
	other := map[string]string{"negative": "awful", "positive": "superb"}
	teacher, target := base(t, other), made(160, other)
	for i := range target {
		target[i].Label = "misleading"
	}
	o := zoo.TrainOptions{Data: zoo.Rows(made(100, plain)), Target: zoo.Rows(target), Teacher: teacher, Cache: t.TempDir(), Set: []string{
		smaller, "stages.fit={batch: 16, learning_rate: 0.02, select: last, losses: {soft: {type: distill, data: target}}}",
	}}
	m, notes := train(t, "textcnn", o)
	check.Holds(t, notes, "the teacher labels 160 target texts")
	wantAccuracy(t, m, other, 0.95)
	check.Equal(t, "whether it counts the teacher's texts as seen", m.Seen(made(200, other)[7].Text), true)

	o.Teacher = base(t, map[string]string{"negative": "superb", "positive": "awful"})
	m, _ = train(t, "textcnn", o) // from which the cache must tell the first
	wantAccuracy(t, m, map[string]string{"negative": "superb", "positive": "awful"}, 0.95)

	o.Teacher = base(t, map[string]string{"negative": "a", "neutral": "b"})
	_, err := zoo.Train(t.Context(), "textcnn", o)
	check.Fails(t, err, "the teacher has the labels negative, neutral")
	_, err = zoo.Train(t.Context(), "textcnn", zoo.TrainOptions{Data: o.Data, Teacher: teacher})
	check.Fails(t, err, "no loss that learns from a teacher")
}

func TestStackingSumsItsMembers(t *testing.T) {
	m, notes := train(t, "reviews-en", zoo.TrainOptions{Data: zoo.Rows(made(60, plain)), Set: []string{
		"model={embed: {dim: 4}, encoder: {dim: 3}, bag: {buckets: 256}}", "data.train.validation=0", "stages.warm.epochs=1",
	}})
	check.Holds(t, notes, "with the weights [0.50 0.50]")
	logits := func(layer string) []float32 {
		return check.Must(m.Embed(t.Context(), []zoo.Row{{Text: "so good"}}, layer))[0]
	}
	reader, counter := logits("reader"), logits("counter")
	check.Close(t, "logits", logits("label"), []float32{(reader[0] + counter[0]) / 2, (reader[1] + counter[1]) / 2}, 1e-5)
}

func TestUnsupervisedMethodsNeverSeeTargetLabels(t *testing.T) {
	for _, name := range []string{"sda", "dann", "msda", "scl-mi", "adapt", "student"} {
		scores := func(label func(i int) string) []zoo.Prediction {
			target := fixture.Reviews()[80:]
			for i := range target {
				target[i].Label = label(i)
			}
			m, _ := train(t, name, zoo.TrainOptions{
				Data: zoo.Rows(fixture.Reviews()[:40]), Target: zoo.Rows(target), Set: bench.Shrink(check.Must(config.Load(name)), ""),
			})
			return check.Must(m.Predict(t.Context(), []string{"A waste of money.", "I love it."}))
		}
		check.Equal(t, name, scores(func(i int) string { return []string{"negative", "positive"}[i%2] }), scores(func(int) string { return "" }))
	}
}
