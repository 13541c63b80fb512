package zoo_test

import (
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sentizoo/sentizoo/configs"
	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/fixture"
	"github.com/sentizoo/sentizoo/zoo"
)

var backends = flag.String("backends", "go", "the backends that every config is trained on, and which must agree")

// toySize shrinks a config, and keeps its structure.
func toySize(c *config.Config) (set []string) {
	if c.Checkpoint != "" {
		set = append(set, "checkpoint=../testdata/checkpoints/albert-mlm")
	}
	smaller := map[string]string{"embedding": "dim=8", "textcnn": "filters=4", "lstm": "dim=4", "xlstm": "dim=4", "ngrams": "buckets=512"}
	for name, layer := range c.Model {
		if option, ok := smaller[layer.Type]; ok {
			set = append(set, fmt.Sprintf("model.%s.%s", name, option))
		}
	}
	for name := range c.Inputs {
		set = append(set, fmt.Sprintf("inputs.%s.max_len=48", name))
	}
	for name := range c.Stages {
		set = append(set, fmt.Sprintf("stages.%s.epochs=1", name))
	}
	return set
}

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
					Data: zoo.Rows(rows[:80]), Target: zoo.Rows(rows[80:]), Backend: backend, Set: toySize(check.Must(config.Load(name))),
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
