package transformer_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/internal/fixture"
	"github.com/sentizoo/sentizoo/registry"
	"github.com/sentizoo/sentizoo/zoo"
)

// golden is what transformers computes for a checkpoint. scripts/make_test_checkpoints.py writes it.
type golden struct {
	Rows []struct {
		Text, Aspect string
		IDs          []int32
		Hidden       [][]float64
		Logits       []float64
	}
	Training *struct {
		Texts        []string
		Labels       []int
		LearningRate float64 `json:"learning_rate"`
		Losses       []float64
	}
}

// eachClassifier runs a test on the tiny checkpoints, or on those in $SENTIZOO_GOLDEN.
func eachClassifier(t *testing.T, test func(t *testing.T, dir string, g golden)) {
	files := check.Must(filepath.Glob(filepath.Join(cmp.Or(os.Getenv("SENTIZOO_GOLDEN"), "../../testdata/checkpoints"), "*", "golden.json")))
	if len(files) == 0 {
		t.Fatal("no checkpoints")
	}
	for _, file := range files {
		var g golden
		check.OK(t, json.Unmarshal(check.Must(os.ReadFile(file)), &g))
		if dir := filepath.Dir(file); g.Training != nil {
			t.Run(filepath.Base(dir), func(t *testing.T) { test(t, dir, g) })
		}
	}
}

// flatten shows the states of a batch of one text as its pooled value.
type flatten struct{}

func (flatten) Forms() (reads, gives registry.Form) { return registry.States, registry.Pooled }

func (flatten) Forward(_ registry.Pass, x registry.Value) registry.Value {
	return registry.Vector(graph.Reshape(x.States(), 1, -1))
}

func init() {
	registry.Register(registry.Heads, "flatten", "", func() registry.Layer { return &flatten{} })
}

func TestMatchesTransformers(t *testing.T) { fixture.BothWays(t, matchesTransformers) }

func matchesTransformers(t *testing.T) {
	eachClassifier(t, func(t *testing.T, dir string, g golden) {
		var rows []zoo.Row
		for _, row := range g.Rows {
			rows = append(rows, zoo.Row{Text: row.Text, Aspect: row.Aspect})
		}
		for _, backend := range check.Backends() {
			m := check.Must(zoo.Load(t.Context(), dir, zoo.WithBackend(backend)))
			ids, logits := check.Must(m.Tokenize(rows)), check.Must(m.Embed(t.Context(), rows, "label"))
			for i, want := range g.Rows {
				check.Equal(t, "ids", ids[i], want.IDs)
				check.Close(t, backend+" logits", logits[i], want.Logits, 1e-4)
			}
			check.OK(t, m.Close())
		}

		m := check.Must(zoo.Train(t.Context(), "roberta", zoo.TrainOptions{Backend: "go", Set: []string{
			"checkpoint=" + dir, "stages=null", "model.flat={type: flatten, in: [encoder]}",
		}}))
		defer m.Close()
		for i, row := range g.Rows {
			want := slices.Concat(row.Hidden...)
			check.Close(t, "hidden states", check.Must(m.Embed(t.Context(), rows[i:i+1], "flat"))[0][:len(want)], want, 1e-4)
		}
	})
}

func TestTrainsLikeTransformers(t *testing.T) {
	eachClassifier(t, func(t *testing.T, dir string, g golden) {
		from := check.Must(zoo.Load(t.Context(), dir))
		defer from.Close()
		var rows []zoo.Row
		for i, text := range g.Training.Texts {
			rows = append(rows, zoo.Row{Text: text, Label: from.Labels()[g.Training.Labels[i]]})
		}
		m := check.Must(zoo.Train(t.Context(), "roberta", zoo.TrainOptions{
			Data: zoo.Rows(rows), From: from, Epochs: len(g.Training.Losses),
			Set: append(strings.Fields(`data.train.validation=0 model.label.dropout=0 model.encoder.dropout=0 model.encoder.attention_dropout=0
				stages.fit.warmup=0 stages.fit.decay=none stages.fit.clip=0 stages.fit.optimizer.type=adamw`),
				fmt.Sprintf("stages.fit.learning_rate=%.8f", g.Training.LearningRate)),
		}))
		defer m.Close()
		var losses []float64
		for _, epoch := range m.Record().Stages[0].Epochs {
			losses = append(losses, epoch.Loss)
		}
		check.Close(t, "losses", losses, g.Training.Losses, 1e-3)
	})
}
