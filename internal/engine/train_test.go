package engine_test

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/data"
	"github.com/sentizoo/sentizoo/internal/engine"
	"github.com/sentizoo/sentizoo/internal/fixture"
	"github.com/sentizoo/sentizoo/internal/safetensors"
	"github.com/sentizoo/sentizoo/registry"
	_ "github.com/sentizoo/sentizoo/zoo" // the built-in plugins
)

type weights = map[string]safetensors.Tensor

// A trial is a small TextCNN on the sample reviews.
type trial struct {
	engine.Options
	set   []string
	notes bytes.Buffer
}

func small(set ...string) *trial {
	return &trial{
		Options: engine.Options{Backend: "go", Data: map[registry.Role]engine.Source{"train": fixture.Source(fixture.Reviews())}},
		set:     append([]string{"model={embed: {dim: 8}, cnn: {filters: 4}}", "stages.fit={epochs: 3, batch: 16, learning_rate: 0.02}"}, set...),
	}
}

func (r *trial) run(ctx context.Context) (*engine.Model, error) {
	r.Notes = &r.notes
	return engine.Train(ctx, check.Must(config.Load("textcnn", r.set...)), r.Options)
}

func (r *trial) weights(t *testing.T) weights {
	t.Helper()
	m, err := r.run(t.Context())
	check.OK(t, err)
	return saved(t, m)
}

func (r *trial) said(t *testing.T, words string, want bool) {
	t.Helper()
	if strings.Contains(r.notes.String(), words) != want {
		t.Errorf("want %q in the notes: %v, but they are:\n%s", words, want, &r.notes)
	}
}

func saved(t *testing.T, m *engine.Model) weights {
	dir := t.TempDir()
	check.OK(t, m.Save(dir, safetensors.Float32, false))
	file := check.Must(os.ReadFile(filepath.Join(dir, "model.safetensors")))
	tensors, _, err := safetensors.Read(bytes.NewReader(file), int64(len(file)))
	check.OK(t, err)
	return tensors
}

// moved is the distance between two models, over the weights under a prefix.
func moved(a, b weights, prefix string) float64 {
	square := 0.0
	for name, t := range a {
		for i, v := range t.Values {
			if strings.HasPrefix(name, prefix) {
				square += math.Pow(float64(v-b[name].Values[i]), 2)
			}
		}
	}
	return math.Sqrt(square)
}

func TestOneSeedGivesOneModel(t *testing.T) {
	for _, backend := range slices.DeleteFunc(check.Backends(), func(name string) bool { return name == "cuda" }) {
		first, second := small(), small()
		first.Backend, second.Backend = backend, backend
		check.Equal(t, backend, moved(first.weights(t), second.weights(t), ""), 0)
	}
	if base := small().weights(t); moved(weights{"label/logits/weight": base["label/logits/weight"]}, small("seed=2").weights(t), "") == 0 {
		t.Error("another seed gives the same weights")
	}
}

func TestOneSeedGivesOneModelOfVeryShortTexts(t *testing.T) {
	rows := fixture.Reviews()
	for i := range rows {
		rows[i].Text = strings.Join(strings.Fields(rows[i].Text)[:3], " ")
	}
	train := func() weights {
		return saved(t, check.Must(engine.Train(t.Context(), check.Must(config.Load("ngrams", "model.bag.buckets=512")), engine.Options{
			Backend: "go", Data: map[registry.Role]engine.Source{"train": fixture.Source(rows)},
		})))
	}
	for range 3 {
		check.Equal(t, "the distance between two runs", moved(train(), train(), ""), 0)
	}
}

// tripwire calls a function at every step. It takes the gradient twice, since only then is it asked to mix.
type tripwire struct{ registry.Sum }

var onStep = func() {}

func (*tripwire) Tasks(*registry.Batch, []string) []registry.Task { return []registry.Task{{}, {}} }

func (*tripwire) Mix([][]float64, *rand.Rand) []float64 {
	onStep()
	return []float64{0.5, 0.5}
}

func init() {
	registry.Register(registry.Combiners, "tripwire", "", func() registry.Combiner { return &tripwire{} })
}

func TestAResumedRunEqualsAnUnbrokenOne(t *testing.T) {
	for backend, stops := range map[string][]int{"go": {3, 4, 8}, "cpu": {10}} { // an epoch is 7 steps
		if !slices.Contains(check.Backends(), backend) {
			continue
		}
		r := small("stages.fit={combine: {type: tripwire}, warmup: 0.2, losses: {grand: {type: grand, smooth: 0}}}")
		r.Backend = backend
		want := r.weights(t)
		r.Cache = t.TempDir()
		for _, steps := range stops {
			ctx, stop := context.WithCancel(t.Context())
			onStep = func() {
				if steps--; steps == 0 {
					stop()
				}
			}
			_, err := r.run(ctx)
			check.Fails(t, err, "context canceled", "a checkpoint of step")
		}
		onStep = func() {}
		check.Equal(t, backend, moved(want, r.weights(t), ""), 0)
		r.said(t, fmt.Sprint("resuming after step ", stops[0]), true)
	}
}

func TestStageCache(t *testing.T) {
	cache := t.TempDir()
	second := []string{"run=[fit, more]", "stages.more={epochs: 1, losses: {label: {type: cross_entropy}}}"}
	run := func(hit bool, change func(*trial), set ...string) weights {
		t.Helper()
		r := small(set...)
		r.Cache = cache
		change(r)
		w := r.weights(t)
		r.said(t, "stage fit: taken from the cache", hit)
		return w
	}
	same := func(*trial) {}
	check.Equal(t, "a cached stage", moved(run(false, same), run(true, same), ""), 0)
	check.Equal(t, "a stage after a cached one", moved(run(true, same, second...), small(second...).weights(t), ""), 0)
	run(false, func(r *trial) { r.Fresh = true })
	run(false, same, "model.label.dropout=0.1")
	run(false, same, "stages.fit.clip=1")
	run(false, func(r *trial) {
		rows := fixture.Reviews()
		rows[0].Label = "negative"
		r.Data["train"] = fixture.Source(rows)
	})
	for _, entry := range check.Must(filepath.Glob(filepath.Join(cache, "*", "*"))) {
		check.OK(t, os.Truncate(entry, 100))
	}
	run(false, same)
}

// oneStep is a step of plain SGD on all the rows, which moves the weights by the gradient times the rate.
func oneStep(t *testing.T, set ...string) weights {
	return small(append([]string{
		"data.train.validation=0", "model.label.dropout=0", "stages.fit={epochs: 1, batch: 120, learning_rate: 1, optimizer: {type: sgd}}",
	}, set...)...).weights(t)
}

func TestUpdateRules(t *testing.T) {
	start, plain := oneStep(t, "stages.fit.learning_rate=0"), oneStep(t)
	near := func(what string, got, want float64) {
		t.Helper()
		check.Close(t, what, []float64{got}, []float64{want}, 1e-5)
	}
	if moved(start, plain, "embed/") < 1e-3 {
		t.Fatal("the step is too small to test anything")
	}
	near("accumulation", moved(plain, oneStep(t, "stages.fit={batch: 50, accumulate: 3}"), ""), 0)
	near("a table that is updated whole", moved(plain, oneStep(t, "stages.fit.optimizer.momentum=0.5"), ""), 0)
	near("PCGrad without a conflict", moved(plain, oneStep(t, "stages.fit={combine: {type: pcgrad}, losses: {label: {weight: 0.25}, again: {type: cross_entropy, weight: 0.75}}}"), ""), 0)
	near("clipping", moved(start, oneStep(t, "stages.fit.clip=0.01"), ""), 0.01)
	near("a loss of weight 0", moved(plain, oneStep(t, "stages.fit.losses.grand={type: grand, weight: 0}"), ""), 0)

	changed := oneStep(t, "stages.fit={freeze: [embed], rates: {cnn: 3}}")
	near("a frozen layer", moved(start, changed, "embed/"), 0)
	near("a layer's own rate", moved(start, changed, "cnn/"), 3*moved(start, plain, "cnn/"))
	near("the other layers", moved(plain, changed, "label/"), 0)
}

func TestRulesForStacks(t *testing.T) {
	step := func(set ...string) weights {
		return oneStep(t, append([]string{"model.cnn=null", "model.cnn={type: transformer, in: [embed], dim: 8, inner: 8, layers: 3, dropout: 0, attention_dropout: 0}"}, set...)...)
	}
	start, plain := step("stages.fit.learning_rate=0"), step()
	ratios := func(w weights) (ratios []float64) {
		for layer := range 3 {
			prefix := fmt.Sprint("cnn/layer_", layer)
			ratios = append(ratios, moved(start, w, prefix)/moved(start, plain, prefix))
		}
		return ratios
	}
	check.Close(t, "depth decay", ratios(step("stages.fit={depth_decay: 4, depth_group: 2}")), []float64{0.25, 1, 1}, 1e-3)
	check.Close(t, "top layers", ratios(step("stages.fit.top_layers=1")), []float64{0, 0, 1}, 1e-3)
	lora := step("model.cnn.lora=2")
	check.Close(t, "LoRA leaves the blocks' own weights", ratios(lora), []float64{0, 0, 0}, 0)
	if slices.Max(lora["cnn/layer_0/value/lora_b"].Values) == 0 {
		t.Error("LoRA's update has not moved")
	}
}

func TestLazyAdamEqualsAdamWhenEveryRowIsUsed(t *testing.T) {
	run := func(optimizer string) weights {
		return oneStep(t, "stages.fit={epochs: 3, learning_rate: 0.01}", "stages.fit.optimizer.type="+optimizer)
	}
	check.Close(t, "distance", []float64{moved(run("adamw"), run("lazy_adamw"), "")}, []float64{0}, 1e-3)
}

func TestEarlyStoppingKeepsTheBestWeights(t *testing.T) {
	flipped := fixture.Reviews() // validation only gets worse
	for i, row := range fixture.Reviews() {
		flipped[i^1].Label = row.Label
	}
	run := func(set string) *engine.Model {
		r := small("stages.fit={decay: none, select: loss}", set)
		r.Data["dev"] = fixture.Source(flipped)
		return check.Must(r.run(t.Context()))
	}
	stopped := run("stages.fit={epochs: 20, patience: 2}")
	record := stopped.Record.Stages[0]
	check.Equal(t, "epochs run", len(record.Epochs), record.Kept+2)
	check.Equal(t, "distance", moved(saved(t, stopped), saved(t, run(fmt.Sprintf("stages.fit={epochs: %d, select: last}", record.Kept))), ""), 0)
}

func TestANonFiniteLossStopsTheRun(t *testing.T) {
	r := small("stages.fit={learning_rate: 1e30, optimizer: {type: sgd}}")
	r.Cache = t.TempDir()
	_, err := r.run(t.Context())
	check.Fails(t, err, "stage fit", "not finite at step 2", "a checkpoint of step 1 is kept")
}

func TestTargetLabelsAreNeverSeen(t *testing.T) {
	run := func(label func(i int) string) weights {
		target := fixture.Reviews()[:40]
		for i := range target {
			target[i].Label = label(i)
		}
		r := small("stages.fit.losses.align={type: mmd, of: [cnn]}")
		r.Data["target"] = fixture.Source(target)
		return r.weights(t)
	}
	check.Equal(t, "distance", moved(run(func(int) string { return "" }), run(func(i int) string { return fmt.Sprint(i % 3) }), ""), 0)
}

func TestStartingFromAModel(t *testing.T) {
	base := check.Must(small().run(t.Context()))
	from := func(rows []data.Row, set ...string) (*engine.Model, error) {
		r := small(append(set, "stages.fit.learning_rate=0", "seed=9")...)
		r.From, r.Data["train"] = base, fixture.Source(rows)
		return r.run(t.Context())
	}
	check.Equal(t, "distance", moved(saved(t, base), saved(t, check.Must(from(fixture.Rows()))), ""), 0)

	wider := check.Must(from(append(fixture.Rows(), data.Row{Text: "so so", Label: "neutral"})))
	check.Equal(t, "classes", wider.Classes(), []string{"negative", "neutral", "positive"})
	before, after := check.Must(base.Predict(t.Context(), fixture.Rows()))[0].Scores, check.Must(wider.Predict(t.Context(), fixture.Rows()))[0].Scores
	check.Close(t, "the odds of the old classes", []float64{after[2] / after[0]}, []float64{before[1] / before[0]}, 1e-4)

	_, err := from([]data.Row{{Text: "a", Label: "0"}, {Text: "b", Label: "1"}})
	check.Fails(t, err, "0, 1", "negative, positive", "--labels")
	_, err = from(fixture.Rows(), "model.cnn.filters=5")
	check.Fails(t, err, "cnn/width_3/weight", "shape")
}

func TestRolesAreChecked(t *testing.T) {
	_, err := small("stages.fit.losses.align={type: mmd, of: [cnn]}").run(t.Context())
	check.Fails(t, err, "--target")

	r := small("stages.fit.losses.extra={type: cross_entropy, data: more}")
	r.Data["morr"] = fixture.Source(fixture.Rows())
	_, err = r.run(t.Context())
	check.Fails(t, err, `did you mean "more"?`)

	delete(r.Data, "morr")
	r.Data["more"] = fixture.Source([]data.Row{{Text: "a", Label: "bad"}, {Text: "b", Label: "good"}})
	_, err = r.run(t.Context())
	check.Fails(t, err, "bad, good", "negative, positive")
}

func TestAnExcludedTextIsNoCropEither(t *testing.T) {
	r := small("data.target.crops=3", "stages.fit={epochs: 1, losses: {soft: {type: distill, data: target}}}")
	r.Data["target"] = fixture.Source([]data.Row{{Text: "It hums. It leaks. It rusts."}})
	r.Exclude = fixture.Source([]data.Row{{Text: "it leaks"}})
	r.weights(t)
	r.said(t, "target data: 3 rows", true) // the text, and two of its three sentences
}
