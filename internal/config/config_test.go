package config_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sentizoo/sentizoo/backbones"
	"github.com/sentizoo/sentizoo/configs"
	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/registry"
	_ "github.com/sentizoo/sentizoo/zoo" // the built-in plugins
)

func write(t *testing.T, dir, name, content string) string {
	path := filepath.Join(dir, name)
	check.OK(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestBuiltInsSurviveBeingWrittenOut(t *testing.T) {
	for _, name := range configs.Names() {
		c := check.Must(config.Load(name))
		if c.Description == "" {
			t.Errorf("%s has no description", name)
		}
		check.Equal(t, name, string(config.YAML(check.Must(config.Parse(config.YAML(c))))), string(config.YAML(c)))
	}
}

func TestExtends(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "base.yaml", "extends: textcnn\nmodel: {cnn: {widths: [2]}}\n")
	c := check.Must(config.Load(write(t, dir, "Mine.v2.yml", "\ufeffExtends: base.yaml\r\nModel:\r\n  cnn.filters: 7\r\nseed: 5\r\n"), "seed=6"))
	check.Equal(t, "maps merge and lists are replaced", c.Model["cnn"].Impl, registry.Layer(&backbones.TextCNN{Widths: []int{2}, Filters: 7}))
	check.Equal(t, "name, seed and run", fmt.Sprintf("%s %d %s", c.Name, c.Seed, c.Run), "Mine.v2 6 [fit]")

	_, err := config.Load(write(t, dir, "loop.yaml", "extends: loop.yaml"))
	check.Fails(t, err, "circle")
	_, err = config.Load(write(t, dir, "huge.yaml", strings.Repeat(" ", config.MaxBytes+1)))
	check.Fails(t, err, "over the limit")
}

func TestANewTypeDropsTheOldOptions(t *testing.T) {
	c := check.Must(config.Load("textcnn", "model.cnn.dim=9", "model.cnn.type=lstm"))
	check.Equal(t, "dim", c.Model["cnn"].Impl.(*backbones.LSTM).Dim, 9)
	check.Equal(t, "in", c.Model["cnn"].In, []registry.Ref{"embed"})
}

func TestValuesKeepTheirCaseAndDots(t *testing.T) {
	c := check.Must(config.Load(write(t, t.TempDir(), "c.yaml", `
extends: textcnn
data: {train: {text: [Review.Body], labels: [V.Good=Very.Positive], bins: [{up_to: 2.5, class: Low.End}]}}
model: {embed: {vectors: My.Files/GloVe.6B.txt}}`)))
	role := c.Role("train")
	check.Equal(t, "values", fmt.Sprint(role.Text, role.Labels, role.Bins, c.Model["embed"].Impl.(*backbones.Embedding).Vectors),
		"[Review.Body] [V.Good=Very.Positive] [{2.5 Low.End}]My.Files/GloVe.6B.txt")
}

func TestMistakes(t *testing.T) {
	for set, want := range map[string]string{
		"model.cnn.filtres=3":                            `model.cnn.filtres: unknown key "filtres"; did you mean "filters"?`,
		"modek.cnn.filters=3":                            `modek: unknown key "modek"; did you mean "model"?`,
		"model.cnnn.filters=3":                           `model.cnnn: unknown name "cnnn"; did you mean "cnn"?`,
		"stages.fitt.epochs=3":                           `stages.fitt: unknown name "fitt"; did you mean "fit"?`,
		"model.cnn.type=txtcnn":                          `model.cnn.type: unknown plugin "txtcnn"; did you mean "textcnn"?`,
		"model.cnn.type=sgd":                             `unknown plugin "sgd"`,
		"model.cnn.in=[embd]":                            `model.cnn.in: unknown layer or input "embd"; did you mean "embed"?`,
		"model.cnn.in=embed":                             "model.cnn.in: want a list",
		"model.cnn.in=[label]":                           "circle",
		"model.cnn.in=[words]":                           "textcnn reads a state per token, but words gives token ids",
		"model.embed.type=ngrams":                        "textcnn reads a state per token, but embed gives one vector per text",
		"model.cnn.filters=0":                            "model.cnn.filters: want at least 1, got 0",
		"model.cnn.filters=2.5":                          "want a whole number",
		"model.cnn.filters='3'":                          `want a number, got the text "3"`,
		"model.cnn.widths=[3, 3]":                        "different numbers",
		"model.label.dropout=1":                          "want less than 1",
		"model.Bad-Name={type: classifier}":              "may hold only",
		"stages.fit.decay=liner":                         `did you mean "linear"?`,
		"stages.fit.freeze=[embedd]":                     `stages.fit.freeze: unknown layer "embedd"`,
		"stages.fit.losses.label.of=cnn":                 "cnn is a textcnn, not a classifier",
		"stages.fit.losses.label=null":                   "needs either losses or a step",
		"stages.fit.losses.x={type: masked_lm, of: cnn}": "needs a state per token",
		"run=[fits]":                                     `did you mean "fit"?`,
		"epochs":                                         "want key=value",
	} {
		_, err := config.Load("textcnn", set)
		check.Fails(t, err, want)
	}
	_, err := config.Load("textcn")
	check.Fails(t, err, `did you mean "textcnn"?`)
}

func TestTheLastOverrideWins(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want, set := map[string]int{"epochs": 4, "batch": 64, "patience": 0}, []string(nil)
		for range rapid.IntRange(0, 6).Draw(t, "overrides") {
			key, value := rapid.SampledFrom(config.Names(want)).Draw(t, "key"), rapid.IntRange(1, 99).Draw(t, "value")
			form := rapid.SampledFrom([]string{"stages.fit.%s=%d", "stages.fit={%s: %d}", "stages={fit: {%s: %d}}"}).Draw(t, "form")
			want[key], set = value, append(set, fmt.Sprintf(form, key, value))
		}
		s := check.Must(config.Load("textcnn", append([]string{"stages.fit.epochs=4"}, set...)...)).Stages["fit"]
		if s.Epochs != want["epochs"] || s.Batch != want["batch"] || s.Patience != want["patience"] || len(s.Losses) != 1 {
			t.Fatalf("got %+v, want %v", s, want)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, name := range []string{"textcnn", "dama", "agtg"} {
		f.Add(config.YAML(check.Must(config.Load(name))))
	}
	f.Fuzz(func(t *testing.T, source []byte) {
		if c, err := config.Parse(source); err == nil {
			_, err := config.Parse(config.YAML(c))
			check.OK(t, err)
		}
	})
}

func TestUnreadableFiles(t *testing.T) {
	for source, want := range map[string]string{
		"model:\n\tcnn: {}":     "line 2: found character that cannot start any token; YAML is indented with spaces",
		"name:\u00a0a\nseed: 1": "no-break space",
		"name: " + strings.Repeat("{a: ", 5000) + strings.Repeat("}", 5000): "more than 32 deep",
		strings.Repeat("# padding\n", 1<<17):                                "over the limit",
	} {
		_, err := config.Parse([]byte(source))
		check.Fails(t, err, want)
	}
}
