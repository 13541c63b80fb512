// Package configs holds the built-in configs, one YAML file for each.
package configs

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed *.yaml
var files embed.FS

// Names lists the built-in configs in alphabetical order.
func Names() []string {
	names, _ := fs.Glob(files, "*.yaml") // the pattern is well formed
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".yaml")
	}
	return names
}

// Source returns the YAML of a built-in config.
func Source(name string) (yaml []byte, ok bool) {
	yaml, err := files.ReadFile(name + ".yaml")
	return yaml, err == nil
}
