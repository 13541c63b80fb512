package config_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/sentizoo/sentizoo/configs"
	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/registry"
)

var update = flag.Bool("update", false, "rewrite the generated files")

func reference() []byte {
	page := bytes.NewBufferString("# Reference\n\n`make generate` writes this page from the code. [Configs](configs.md) explains how the parts fit.\n")
	table := func(options []config.Option) {
		if len(options) > 0 {
			page.WriteString("\n| Key | Default | Meaning |\n|---|---|---|\n")
		}
		for _, o := range options {
			fmt.Fprintf(page, "| `%s` | %s | %s |\n", o.Key, o.Default, strings.ReplaceAll(o.Doc, "|", `\|`))
		}
	}
	page.WriteString("\n## Built-in configs\n\n| Name | What it is |\n|---|---|\n")
	for _, name := range configs.Names() {
		fmt.Fprintf(page, "| [`%s`](../configs/%[1]s.yaml) | %s |\n", name, check.Must(config.Load(name)).Description)
	}
	page.WriteString("\n## Keys\n")
	for _, section := range config.Sections() {
		fmt.Fprintf(page, "\n### %s\n", section.Path)
		table(section.Options)
	}
	page.WriteString("\n## Plugins\n")
	for _, p := range registry.All() {
		fmt.Fprintf(page, "\n### %s (%s)\n\n%s\n", p.Name, p.Kind, p.Doc)
		table(config.Describe(p))
	}
	return page.Bytes()
}

func TestGeneratedFilesAreCurrent(t *testing.T) {
	for path, want := range map[string][]byte{"../../docs/reference.md": reference(), "../../configs/schema.json": config.Schema()} {
		if *update {
			check.OK(t, os.WriteFile(path, want, 0o600))
		}
		if got, _ := os.ReadFile(path); !bytes.Equal(got, want) {
			t.Errorf("%s is out of date; run `make generate`", path)
		}
	}
}

func TestEveryOptionIsExplained(t *testing.T) {
	for _, p := range registry.All() {
		for _, o := range config.Describe(p) {
			if o.Doc == "" {
				t.Errorf("%s.%s has no doc tag", p.Name, o.Key)
			}
		}
	}
}
