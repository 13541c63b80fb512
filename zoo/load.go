package zoo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/sentizoo/sentizoo/internal/engine"
)

// An Option changes how a model is loaded.
type Option func(*loadOptions)

type loadOptions struct {
	backend   string
	notes     io.Writer
	threshold float64
	int8      bool
}

// WithBackend runs the model on "cuda", "cpu" or "go". It is an error if that backend is missing.
// By default the model's size and that of its first call decide, as docs/backends.md describes.
func WithBackend(name string) Option { return func(o *loadOptions) { o.backend = name } }

// WithNotes shows the progress of downloads.
func WithNotes(w io.Writer) Option { return func(o *loadOptions) { o.notes = w } }

// WithThreshold makes the label Uncertain wherever the highest score is below a confidence, such as 0.8.
func WithThreshold(confidence float64) Option {
	return func(o *loadOptions) { o.threshold = confidence }
}

// WithInt8 makes a large model faster by rounding the factors of its products, which moves
// its scores a little. It changes nothing but on a CPU with AVX-512 VNNI.
func WithInt8(on bool) Option { return func(o *loadOptions) { o.int8 = on } }

// wrap applies the options to a model that has been loaded.
func (o loadOptions) wrap(m *engine.Model) *Model {
	m.Int8 = o.int8
	return &Model{m, o.threshold}
}

func gather(options []Option) loadOptions {
	o := loadOptions{notes: io.Discard}
	for _, option := range options {
		option(&o)
	}
	return o
}

// Load opens an entry of the catalogue, the folder of a saved model, or a Hugging Face checkpoint by
// its id or its folder.
// A folder that has the name of an entry is reached as "./name".
func Load(ctx context.Context, name string, options ...Option) (*Model, error) {
	m, err := load(ctx, name, options)
	if err != nil {
		return nil, fmt.Errorf("model %s: %w", name, err)
	}
	return m, nil
}

func load(ctx context.Context, name string, options []Option) (m *Model, err error) {
	entry, listed := findEntry(name)
	switch {
	case entry.Checkpoint != "":
		if m, err = loadCheckpoint(ctx, entry.Checkpoint, gather(options)); err == nil {
			entry.rename(m.engine.Config)
		}
	case !listed && isCheckpoint(name):
		m, err = loadCheckpoint(ctx, name, gather(options))
	default:
		m, err = loadFolder(ctx, name, options)
	}
	if err == nil && listed {
		m.engine.Card, err = Card(name)
	}
	return m, err
}

func loadFolder(ctx context.Context, name string, options []Option) (*Model, error) {
	fsys, done, err := openFolder(name)
	if err != nil {
		return nil, err
	}
	defer done()
	return LoadFS(ctx, fsys, options...)
}

// openFolder returns the files of an entry, or of a folder that no link can lead out of.
func openFolder(name string) (fsys fs.FS, done func(), err error) {
	if entry, ok := findEntry(name); ok {
		fsys, err = entry.open()
		return fsys, func() {}, err
	}
	root, err := os.OpenRoot(name)
	if errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(name, `/\`) {
		return nil, nil, fmt.Errorf("no such folder, and %w", unknownEntry(name))
	} else if err != nil {
		return nil, nil, err
	}
	return root.FS(), func() { _ = root.Close() }, nil
}

// LoadFS opens a saved model at the root of fsys. If the root holds only one folder, as that of an
// embed.FS does, the model is looked for in there.
func LoadFS(ctx context.Context, fsys fs.FS, options ...Option) (*Model, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if entries, err := fs.ReadDir(fsys, "."); err == nil && len(entries) == 1 && entries[0].IsDir() {
		inner, err := fs.Sub(fsys, entries[0].Name())
		if err != nil {
			return nil, err
		}
		return LoadFS(ctx, inner, options...)
	}
	o := gather(options)
	m, err := engine.Load(fsys, o.backend)
	if err != nil {
		return nil, err
	}
	return o.wrap(m), nil
}
