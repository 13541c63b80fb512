package zoo_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/sentizoo/sentizoo/internal/bench"
	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/zoo"
)

func TestAnExitAnswersOnlyWhereItIsSure(t *testing.T) {
	train := func(name string, from *zoo.Model, set ...string) (*zoo.Model, error) {
		return zoo.Train(t.Context(), name, zoo.TrainOptions{
			Data: zoo.Rows(noisy(400, 0.5, 1)), Dev: zoo.Rows(noisy(200, 0.5, 2)), Backend: "go", From: from,
			Set: slices.Concat(bench.Shrink(check.Must(config.Load(name)), ""), set),
		})
	}
	encoder := check.Must(train("best", nil, "stages.fit={epochs: 3, learning_rate: 0.01}"))
	const count = "stages.count={epochs: 3, learning_rate: 0.05}"
	predict := func(m *zoo.Model) []zoo.Prediction {
		dir := filepath.Join(t.TempDir(), "model")
		check.OK(t, m.Save(dir, zoo.SaveOptions{}))
		return check.Must(check.Must(zoo.Load(t.Context(), dir)).PredictRows(t.Context(), noisy(50, 0.5, 3)))
	}
	with := func(set ...string) *zoo.Model {
		return check.Must(train("early-exit", encoder, append(set, "run=[count]", count)...))
	}
	slow, quick, exited := predict(encoder), predict(with("exit=null", "output=quick")), 0
	for i, got := range predict(with("exit={confidence: 0.8, shortest: 3}")) {
		want := slow[i]
		if quick[i].Confidence() >= 0.8 {
			want, exited = quick[i], exited+1
		}
		check.Close(t, "score", []float64{got.Scores["positive"]}, []float64{want.Scores["positive"]}, 1e-5)
	}
	if exited < 10 || exited > 40 {
		t.Errorf("%d of 50 texts exit, so one of the two ways is hardly tested", exited)
	}
	check.Equal(t, "the predictions when every text exits", predict(with("exit={confidence: 0.1, shortest: 0}")), quick)
	check.Equal(t, "the predictions when every text is too short", predict(with("exit={confidence: 0.1, shortest: 4}")), slow)
	check.Fails(t, with().Export(filepath.Join(t.TempDir(), "model")), "also answers at its exit")
	_, err := train("early-exit", nil, "run=[fit]", "model.bag.weighting=none")
	check.Fails(t, err, "the exit quick has the classes []")
}
