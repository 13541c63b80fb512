package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/viper"
	"go.yaml.in/yaml/v3"

	"github.com/sentizoo/sentizoo/configs"
	"github.com/sentizoo/sentizoo/internal/suggest"
)

// Limits on a config.
const (
	MaxBytes   = 1 << 20
	maxExtends = 16
	maxDepth   = 32 // of maps and lists
)

// Load reads a built-in config or a file, applies overrides of the form key=value, and checks it.
func Load(nameOrPath string, overrides ...string) (*Config, error) {
	t, err := resolve(nameOrPath, "", 0)
	if err != nil {
		return nil, err
	}
	c, err := build(t, overrides)
	if err != nil {
		return nil, fmt.Errorf("config %s: %w", nameOrPath, err)
	}
	return c, nil
}

// Parse is Load for a config that stands alone, such as the one in a saved model.
func Parse(source []byte, overrides ...string) (*Config, error) {
	edits, parent, err := parse(source)
	if err != nil {
		return nil, err
	}
	if parent != "" {
		return nil, errors.New("extends is not allowed here")
	}
	t := tree{}
	apply(t, edits)
	return build(t, overrides)
}

func build(t tree, overrides []string) (*Config, error) {
	var edits []edit
	for _, override := range overrides {
		e, err := parseOverride(override)
		if err != nil {
			return nil, err
		}
		edits = append(edits, e)
	}
	if err := checkNames(t, edits); err != nil {
		return nil, err
	}
	apply(t, edits)
	c := &Config{}
	if err := decodeInto(c, t); err != nil {
		return nil, err
	}
	if len(c.Run) == 0 && len(c.Stages) == 1 {
		c.Run = Names(c.Stages)
	}
	return c, c.check()
}

// resolve returns a config laid over all that it extends. Paths are relative to dir.
func resolve(name, dir string, depth int) (tree, error) {
	if depth > maxExtends {
		return nil, fmt.Errorf("config %s: extends goes round in a circle, or more than %d deep", name, maxExtends)
	}
	source, builtIn := configs.Source(name)
	if !builtIn {
		if !filepath.IsAbs(name) {
			name = filepath.Join(dir, name)
		}
		var err error
		if source, err = readFile(name); err != nil {
			return nil, err
		}
	}
	edits, parent, err := parse(source)
	if err != nil {
		return nil, fmt.Errorf("config %s: %w", name, err)
	}
	t := tree{}
	if parent != "" {
		if t, err = resolve(parent, filepath.Dir(name), depth+1); err != nil {
			return nil, err
		}
	}
	t["name"] = strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))
	delete(t, "description")
	if err := checkNames(t, edits); err != nil {
		return nil, fmt.Errorf("config %s: %w", name, err)
	}
	apply(t, edits)
	return t, nil
}

func readFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && filepath.Ext(path) == "":
		return nil, suggest.Unknown("config", filepath.Base(path), configs.Names())
	case err == nil && info.Size() > MaxBytes:
		return nil, fmt.Errorf("config %s is over the limit of %d bytes", path, MaxBytes)
	}
	return os.ReadFile(path)
}

// parse returns a file's settings, and the config that it extends.
func parse(source []byte) (edits []edit, parent string, err error) {
	if len(source) > MaxBytes {
		return nil, "", fmt.Errorf("the config is over the limit of %d bytes", MaxBytes)
	}
	var document yaml.Node
	switch err := yaml.Unmarshal(source, &document); {
	case err != nil && bytes.Contains(source, []byte("\n\t")):
		return nil, "", fmt.Errorf("%w; YAML is indented with spaces, not tabs", err)
	case err != nil && bytes.ContainsRune(source, '\u00a0'):
		return nil, "", fmt.Errorf("%w; the file has a no-break space, which YAML does not take for a space", err)
	case err != nil:
		return nil, "", err
	case deeperThan(&document, maxDepth):
		return nil, "", fmt.Errorf("the config is nested more than %d deep", maxDepth)
	}
	v := viper.New()
	v.SetConfigType("yaml")
	if err := v.ReadConfig(bytes.NewReader(source)); err != nil {
		return nil, "", err
	}
	for _, key := range slices.Sorted(slices.Values(v.AllKeys())) {
		if name, ok := v.Get(key).(string); ok && key == "extends" {
			parent = name
		} else {
			edits = append(edits, edit{strings.Split(key, "."), v.Get(key)})
		}
	}
	return edits, parent, nil
}

func deeperThan(node *yaml.Node, depth int) bool {
	return depth < 0 || slices.ContainsFunc(node.Content, func(child *yaml.Node) bool { return deeperThan(child, depth-1) })
}

func parseOverride(override string) (edit, error) {
	key, text, ok := strings.Cut(override, "=")
	if !ok || key == "" {
		return edit{}, fmt.Errorf("--set %s: want key=value", override)
	}
	e := edit{path: strings.Split(strings.ToLower(strings.TrimSpace(key)), ".")}
	if err := yaml.Unmarshal([]byte(cmp.Or(text, `""`)), &e.value); err != nil {
		return edit{}, fmt.Errorf("--set %s: %w", override, err)
	}
	return e, nil
}
