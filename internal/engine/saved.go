package engine

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/folder"
	"github.com/sentizoo/sentizoo/internal/parallel"
	"github.com/sentizoo/sentizoo/internal/runtime"
	"github.com/sentizoo/sentizoo/internal/safetensors"
	"github.com/sentizoo/sentizoo/registry"
)

// The files of a saved model, besides its manifest and its card.
const (
	configFile  = "config.yaml"
	weightsFile = "model.safetensors"
	seenFile    = "seen.bin"
	inputsDir   = "tokenizers"
)

type manifest struct {
	folder.Listing
	Labels    []string              `json:"labels"`
	Precision safetensors.Precision `json:"precision"`
	Record
}

// Save writes the model as a folder, whole or not at all.
func (m *Model) Save(dir string, precision safetensors.Precision, overwrite bool) error {
	return m.use(func() error {
		files := map[string]folder.Content{
			configFile:      folder.Bytes(config.YAML(m.Config)),
			seenFile:        folder.Bytes(m.seen),
			folder.CardFile: m.writeCard,
			weightsFile: func(w io.Writer) error {
				return safetensors.Write(w, m.weights.tensors(everyWeight), precision, nil)
			},
		}
		for input, vocabulary := range m.files {
			for name, content := range vocabulary {
				files[path.Join(inputsDir, string(input), name)] = folder.Bytes(content)
			}
		}
		saved := &manifest{Labels: m.Classes(), Precision: precision, Record: m.Record}
		return folder.Write(dir, overwrite, files, &saved.Listing, saved)
	})
}

// Load reads a saved model. It reads nothing outside fsys, and starts no backend.
func Load(fsys fs.FS, backend string) (_ *Model, err error) {
	defer runtime.Catch(&err)
	if err := runtime.Check(backend); err != nil {
		return nil, err
	}
	var saved manifest
	if err := folder.ReadManifest(fsys, &saved); err != nil {
		return nil, err
	}
	source, err := saved.Read(fsys, configFile)
	if err != nil {
		return nil, err
	}
	c, err := config.Parse(source)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", configFile, err)
	}
	m := newModel(c, backend)
	if m.Record, m.Precision, m.sealed = saved.Record, saved.Precision, true; !slices.Equal(saved.Labels, m.Classes()) {
		return nil, fmt.Errorf("the labels in %s are not those in %s", folder.ManifestFile, configFile)
	}
	for classifier := range m.calibrations() {
		if t := m.Temperature(classifier); t <= 0 {
			return nil, fmt.Errorf("%s is damaged: the temperature is %v", folder.ManifestFile, t)
		}
	}
	if err := m.checkExit(); err != nil {
		return nil, fmt.Errorf("%s: %w", configFile, err)
	}
	jobs := []func() error{
		func() error { return saved.Stream(fsys, weightsFile, m.readWeights) },
		func() error { return m.readInputs(fsys, saved.Listing) },
		func() (err error) {
			m.seen, err = saved.Read(fsys, seenFile)
			return err
		},
	}
	failures := make([]error, len(jobs))
	parallel.For(len(jobs), 0, func(i int) { failures[i] = jobs[i]() })
	if err := errors.Join(failures...); err != nil {
		return nil, err
	}
	return m, nil
}

// Parts returns the model's weights and its inputs' files, for reading.
func (m *Model) Parts() (weights map[string]registry.Tensor, files map[registry.Ref]map[string][]byte, err error) {
	err = m.use(func() error {
		weights = m.weights.tensors(everyWeight)
		return nil
	})
	return weights, m.files, err
}

func (m *Model) readWeights(r io.Reader, size int64) error {
	tensors, _, err := safetensors.Read(r, size)
	m.weights.setAll(tensors)
	return err
}

func (m *Model) readInputs(fsys fs.FS, listing folder.Listing) (err error) {
	for input := range m.Config.Inputs {
		files := map[string][]byte{}
		for full := range listing.Files {
			if name, ok := strings.CutPrefix(full, path.Join(inputsDir, string(input))+"/"); ok {
				if files[name], err = listing.Read(fsys, full); err != nil {
					return err
				}
			}
		}
		if err := m.openInput(input, files); err != nil {
			return err
		}
	}
	return nil
}
