package cli_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sentizoo/sentizoo/cli"
	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/internal/runtime"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"sentizoo": cli.Main}) }

// The scripts start with no plugin. $PLUGIN is the path of one, and the condition [xla] says if there is one.
func TestScripts(t *testing.T) {
	plugin, _ := runtime.Plugin(runtime.CPU)
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("REVIEWS", check.Must(filepath.Abs("../examples/reviews.csv")))
			env.Setenv("TESTDATA", check.Must(filepath.Abs("../testdata")))
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("PJRT_PLUGIN_LIBRARY_PATH", filepath.Join(env.WorkDir, "home/.local/lib/go-xla"))
			env.Setenv("HF_HUB_OFFLINE", "1")
			env.Setenv("PLUGIN", plugin)
			return os.WriteFile(filepath.Join(env.WorkDir, "tiny.yaml"), []byte(tiny), 0o600)
		},
		Condition: func(string) (bool, error) { return plugin != "", nil },
	})
}

const tiny = `
extends: ngrams
model: {bag: {buckets: 4096}}
stages: {fit: {epochs: 8, batch: 16, learning_rate: 0.05}}
`
