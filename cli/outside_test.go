package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sentizoo/sentizoo/internal/check"
)

const conformance = `package main

import (
	"testing"

	"github.com/sentizoo/sentizoo/registry/plugintest"
)

func TestGated(t *testing.T) { plugintest.Run(t, plugintest.Plugin{Type: "gated", Options: "dim: 4"}) }
`

// The example plugin is built as a module of its own, which cannot import anything internal.
func TestPluginFromAnotherModule(t *testing.T) {
	root, dir := check.Must(filepath.Abs("..")), t.TempDir()
	read := func(name string) string { return string(check.Must(os.ReadFile(filepath.Join(root, name)))) }
	const module = "github.com/sentizoo/sentizoo"
	for name, content := range map[string]string{
		"go.mod":       strings.Replace(read("go.mod"), module, "example.com/outside", 1) + "\nrequire " + module + " v0.0.0\nreplace " + module + " => " + root + "\n",
		"go.sum":       read("go.sum"),
		"main.go":      read("examples/plugin/main.go"),
		"main_test.go": conformance,
	} {
		check.OK(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	run := func(want, program string, args ...string) {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "SENTIZOO_CACHE=", "PJRT_PLUGIN_LIBRARY_PATH=")
		if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), want) {
			t.Fatalf("%s %s: %v; want %q in:\n%s", program, args, err, want, out)
		}
	}
	run("", "go", "build", "-o", "outside")
	outside := filepath.Join(dir, "outside")
	run("The width of the output.", outside, "describe", "gated")
	run(`"gated"`, outside, "schema")
	run("saved", outside, "train", "textcnn", "--set", "model.cnn={type: gated, dim: 16}", "--set", "stages.fit.learning_rate=0.02",
		"--epochs", "20", "--data", filepath.Join(root, "examples/reviews.csv"), "--out", "model")
	run(`{"label":"negative"`, outside, "predict", "--model", "model", "--format", "jsonl", "--text", "Terrible, useless and a waste of money.")
	run("--- PASS: TestGated/cross_entropy", "go", "test", "-v", "-vet=off", ".")
}
