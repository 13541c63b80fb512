// Package configs holds the built-in configs, one YAML file for each, and the benchmark suites.
package configs

import (
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"
)

//go:embed *.yaml suites/*.yaml
var files embed.FS

// Names lists the built-in configs in alphabetical order.
func Names() []string { return list(".") }

// Suites lists the built-in suites in alphabetical order.
func Suites() []string { return list("suites") }

// Source returns the YAML of a built-in config.
func Source(name string) (yaml []byte, ok bool) { return read(".", name) }

// Suite returns the YAML of a built-in suite.
func Suite(name string) (yaml []byte, ok bool) { return read("suites", name) }

func list(dir string) []string {
	names, _ := fs.Glob(files, path.Join(dir, "*.yaml")) // the pattern is well formed
	for i, name := range names {
		names[i] = strings.TrimSuffix(path.Base(name), ".yaml")
	}
	slices.Sort(names)
	return names
}

func read(dir, name string) (yaml []byte, ok bool) {
	yaml, err := files.ReadFile(path.Join(dir, name+".yaml"))
	return yaml, err == nil && !strings.Contains(name, "/")
}
