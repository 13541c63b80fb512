package zoo_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/zoo"
)

type damage = func(dir string) error

func edit(name, from, to string) damage {
	return func(dir string) error {
		path := filepath.Join(dir, name)
		return os.WriteFile(path, []byte(strings.Replace(string(check.Must(os.ReadFile(path))), from, to, 1)), 0o600)
	}
}

func resize(name string, size int64) damage {
	return func(dir string) error { return os.Truncate(filepath.Join(dir, name), size) }
}

func checksum(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// forge edits the config, and puts its checksum right.
func forge(from, to string) damage {
	const name = "config.yaml"
	return func(dir string) error {
		sum := func() string { return checksum(check.Must(os.ReadFile(filepath.Join(dir, name)))) }
		before := sum()
		return errors.Join(edit(name, from, to)(dir), edit("manifest.json", before, sum())(dir))
	}
}

func predictWith(t *testing.T, d damage) error {
	dir := t.TempDir()
	check.OK(t, errors.Join(os.CopyFS(dir, os.DirFS(format1+"/textcnn")), d(dir)))
	m, err := zoo.Load(t.Context(), dir)
	if err == nil {
		_, err = m.Predict(t.Context(), []string{"great"})
	}
	return err
}

func TestDamagedFoldersAreRefused(t *testing.T) {
	for want, d := range map[string]damage{
		"no manifest.json":           func(dir string) error { return os.Remove(filepath.Join(dir, "manifest.json")) },
		"manifest.json is damaged":   resize("manifest.json", 40),
		"model.safetensors":          resize("model.safetensors", 2000),
		"over the limit of 1 MiB":    resize("manifest.json", 2<<20),
		"over the limit of 1024 MiB": resize("tokenizers/words/vocabulary.txt", 2<<30),
		"format version 2":           edit("manifest.json", `"format": 1`, `"format": 2`),
		"the labels":                 edit("manifest.json", "negative", "bad"),
		"checksum":                   edit("tokenizers/words/vocabulary.txt", "\nand\n", "\naxd\n"),
		"invalid argument":           edit("manifest.json", `"files": {`, `"files": {"tokenizers/words/../../../secret": "",`),
		"but the config needs":       forge("filters: ", "filters: 10000000"),
		"extends is not allowed":     forge("seed: ", "extends: ../other.yaml\nseed: "),
		"escapes": func(dir string) error {
			path := filepath.Join(dir, "config.yaml")
			return errors.Join(os.Remove(path), os.Symlink(check.Must(filepath.Abs(format1+"/textcnn/config.yaml")), path))
		},
	} {
		check.Fails(t, predictWith(t, d), want)
	}
}

func TestPathsInASavedConfigAreNotOpened(t *testing.T) {
	check.OK(t, predictWith(t, func(dir string) error {
		err := errors.Join(forge(`vectors: ""`, "vectors: missing.vec")(dir), forge(`checkpoint: ""`, "checkpoint: ./missing")(dir))
		check.Holds(t, string(check.Must(os.ReadFile(filepath.Join(dir, "config.yaml")))), "missing.vec", "./missing")
		return err
	}))
}

// FuzzLoad changes a model's manifest and config, and keeps the config's checksum right.
func FuzzLoad(f *testing.F) {
	read := func(name string) []byte { return check.Must(os.ReadFile(filepath.Join(format1, "textcnn", name))) }
	f.Add(string(read("manifest.json")), read("config.yaml"))
	f.Fuzz(func(t *testing.T, manifest string, config []byte) {
		files := fstest.MapFS{
			"manifest.json": {Data: []byte(strings.ReplaceAll(manifest, checksum(read("config.yaml")), checksum(config)))},
			"config.yaml":   {Data: config},
		}
		for _, name := range []string{"model.safetensors", "seen.bin", "tokenizers/words/vocabulary.txt"} {
			files[name] = &fstest.MapFile{Data: read(name)}
		}
		m, err := zoo.LoadFS(t.Context(), files, zoo.WithBackend("go"))
		if err != nil {
			return
		}
		defer m.Close()
		if predictions, err := m.Predict(t.Context(), []string{"great"}); err == nil {
			check.Equal(t, "scores", len(predictions[0].Scores), len(m.Labels()))
		}
	})
}
