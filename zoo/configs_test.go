package zoo_test

import (
	"errors"
	"flag"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sentizoo/sentizoo/configs"
	"github.com/sentizoo/sentizoo/internal/bench"
	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/fixture"
	_ "github.com/sentizoo/sentizoo/tokenize/chinese"
	_ "github.com/sentizoo/sentizoo/tokenize/japanese"
	"github.com/sentizoo/sentizoo/zoo"
)

var backends = flag.String("backends", "go", "the backends that every config is trained on, and which must agree")

func TestEveryConfig(t *testing.T) {
	rows := fixture.Reviews()
	scores := func(m *zoo.Model) (scores []float64) {
		for _, p := range check.Must(m.PredictRows(t.Context(), rows[:10])) {
			scores = append(scores, p.Scores["positive"])
		}
		return scores
	}
	for _, name := range configs.Names() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var first []float64
			for _, backend := range strings.Split(*backends, ",") {
				m, err := zoo.Train(t.Context(), name, zoo.TrainOptions{
					Data: zoo.Rows(rows[:80]), Target: zoo.Rows(rows[80:]), Backend: backend, Set: bench.Shrink(check.Must(config.Load(name)), "../testdata/checkpoints/albert-mlm"),
				})
				check.OK(t, err)
				dir := filepath.Join(t.TempDir(), "model")
				check.OK(t, m.Save(dir, zoo.SaveOptions{}))
				loaded := check.Must(zoo.Load(t.Context(), dir, zoo.WithBackend(backend)))
				check.Close(t, "scores after loading", scores(loaded), scores(m), 1e-6)
				if first == nil {
					first = scores(m)
				}
				check.Close(t, "scores after training on "+backend, scores(m), first, 5e-3)
				check.OK(t, errors.Join(m.Close(), loaded.Close()))
			}
		})
	}
}
