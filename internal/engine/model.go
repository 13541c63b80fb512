// Package engine trains, runs, saves and loads the model that a config describes. It names no plugin.
//
// Graph code reports mistakes by panicking, and so does the code here that drives it. Every exported
// function turns such a panic into an error.
package engine

import (
	"errors"
	"fmt"
	"sync"

	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/runtime"
	"github.com/sentizoo/sentizoo/internal/safetensors"
	"github.com/sentizoo/sentizoo/registry"
)

// A Model is a config with its vocabularies and weights. Once trained, it is safe for concurrent use.
type Model struct {
	Config    *config.Config
	Record    Record
	Precision safetensors.Precision // that it was loaded from
	Int8      bool                  // lets prediction round the factors of large products
	Card      string                // replaces the card that Save would write

	files    map[registry.Ref]map[string][]byte // each input's vocabulary, as it is saved
	encoders map[registry.Ref]registry.Encoder
	weights  *store
	seen     textSet // the texts that it was trained on
	sealed   bool    // no more weights may be created

	backendName string // what was asked for; empty leaves the choice to the engine
	life        sync.RWMutex
	closed      bool
	mu          sync.Mutex          // guards the start of the backend, and readers
	readers     map[string]*program // programs that evaluate layers, by their names
}

func newModel(c *config.Config, backend string) *Model {
	return &Model{
		Config: c, Precision: safetensors.Float32, backendName: backend, weights: newStore(),
		files:    map[registry.Ref]map[string][]byte{},
		encoders: map[registry.Ref]registry.Encoder{},
		readers:  map[string]*program{},
	}
}

// Classes returns the labels that the model can answer, in the order of its scores.
func (m *Model) Classes() []string { return m.classesOf(m.Config.Output) }

// Domains returns the domains that the model knows, if it tells domains apart.
func (m *Model) Domains() []string {
	if m.Config.Domain == "" {
		return nil
	}
	return m.classesOf(m.Config.DomainClassifier())
}

func (m *Model) classesOf(classifier registry.Ref) []string {
	_, classes := m.Config.Classifier(classifier).Labels()
	return classes
}

// Backend names the backend in use. It is empty until the first prediction has chosen one.
func (m *Model) Backend() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.weights.backend == nil {
		return m.backendName
	}
	return m.weights.backend.Name
}

// Sizes of a model, in weights that are multiplied as opposed to looked up.
const (
	tinyModel  = 5e5 // its products are too small for XLA to gain on
	smallModel = 5e6
	smallJob   = 2e10 // those weights times the tokens of the first call: the pure-Go backend is done before XLA has compiled
)

// start opens the backend, once. Unless one was asked for, that is the pure-Go one wherever XLA would
// not win back the time that it takes to compile.
func (m *Model) start(tokens int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.weights.backend != nil {
		return
	}
	size, name := float64(m.Record.Multiplied), m.backendName
	switch {
	case name != "":
	case size < smallModel && size*float64(tokens) < smallJob, size < tinyModel && runtime.HasVectors():
		name = runtime.Go
	default:
		name = runtime.BestToPredict()
	}
	m.weights.backend = must(runtime.Open(name))
}

// ErrClosed is returned by a model that has been closed.
var ErrClosed = errors.New("the model is closed")

// use runs f unless the model is closed, and keeps it open meanwhile.
func (m *Model) use(f func() error) (err error) {
	m.life.RLock()
	defer m.life.RUnlock()
	if m.closed {
		return ErrClosed
	}
	defer runtime.Catch(&err)
	return f()
}

// Close waits for calls in flight, then frees the model's graphs and buffers.
func (m *Model) Close() (err error) {
	m.life.Lock()
	defer m.life.Unlock()
	defer runtime.Catch(&err)
	m.closed = true
	m.forgetGraphs()
	m.weights.clear()
	return nil
}

func (m *Model) forgetGraphs() {
	for _, p := range m.readers {
		p.close()
	}
	clear(m.readers)
}

func (m *Model) openInput(name registry.Ref, files map[string][]byte) error {
	encoder, err := m.Config.Inputs[name].Impl.Open(files)
	if err != nil {
		return fmt.Errorf("input %s: %w", name, err)
	}
	m.files[name], m.encoders[name] = files, encoder
	return nil
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
