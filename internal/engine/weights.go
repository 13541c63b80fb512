package engine

import (
	"fmt"
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/runtime"
	"github.com/sentizoo/sentizoo/registry"
)

// A weight lives on the host, on the device or on both, and moves when it is needed elsewhere.
type weight struct {
	store *store
	dims  []int

	mu      sync.Mutex
	host    []float32      // nil when only the device has the values
	device  runtime.Buffer // nil when only the host has them
	derived sync.Map       // what calls have made of the values
	changed bool           // since the stage began
}

func (w *weight) onHost() []float32 {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.host == nil {
		w.host = w.store.backend.Download(w.device)
	}
	return w.host
}

func (w *weight) onDevice() runtime.Buffer {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.device == nil {
		w.device, w.host = w.store.backend.Upload(w.host, w.dims...), nil
	}
	return w.device
}

// operand returns the values where they are, on a CPU.
func (w *weight) operand() registry.Operand {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.host == nil {
		return registry.Operand{Values: w.store.backend.View(w.device), Derived: &w.derived}
	}
	return registry.Operand{Values: w.host, Derived: &w.derived}
}

// tensor returns the values for reading, without keeping a second copy of them.
func (w *weight) tensor() registry.Tensor {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.host == nil {
		return registry.Tensor{Dims: w.dims, Values: w.store.backend.Download(w.device)}
	}
	return registry.Tensor{Dims: w.dims, Values: w.host}
}

// snapshot returns values that later changes leave alone.
func (w *weight) snapshot() registry.Tensor {
	t := w.tensor()
	if w.host != nil {
		t.Values = slices.Clone(t.Values)
	}
	return t
}

// edit returns the host's values for changing in place.
func (w *weight) edit() []float32 {
	w.become(w.onHost(), nil)
	return w.host
}

// editInPlace is edit on a CPU, for a weight that is to stay on the device if it is there.
func (w *weight) editInPlace() []float32 {
	if w.device == nil {
		return w.edit()
	}
	w.become(nil, w.device)
	return w.operand().Floats()
}

// become takes ownership of new values, on the host or on the device.
func (w *weight) become(host []float32, device runtime.Buffer) {
	if w.device != device {
		runtime.Free(w.device)
	}
	w.host, w.device, w.changed = host, device, true
	w.derived.Clear()
}

// A store holds weights by their full names, "layer/weight".
type store struct {
	backend *runtime.Backend
	mu      sync.Mutex
	byName  map[string]*weight
	members map[string]member // the weights that are in packs, during a stage on a GPU
}

func newStore() *store { return &store{byName: map[string]*weight{}} }

func (s *store) get(name string) *weight {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.byName[name]
}

// set takes ownership of t. A weight keeps its identity, since compiled graphs point at it.
func (s *store) set(name string, t registry.Tensor) *weight {
	s.mu.Lock()
	defer s.mu.Unlock()
	w := s.byName[name]
	if w == nil {
		w = &weight{store: s}
		s.byName[name] = w
	}
	w.dims = t.Dims
	w.become(t.Values, nil)
	return w
}

func (s *store) setAll(tensors map[string]registry.Tensor) {
	for name, t := range tensors {
		s.set(name, t)
	}
}

// tensors returns, for reading, the weights that keep accepts.
func (s *store) tensors(keep func(name string, w *weight) bool) map[string]registry.Tensor {
	tensors := map[string]registry.Tensor{}
	for name, w := range s.byName {
		if keep(name, w) {
			tensors[name] = w.tensor()
		}
	}
	return tensors
}

func everyWeight(string, *weight) bool { return true }

func (s *store) names() []string { return config.Names(s.byName) }

func (s *store) remove(unwanted func(name string) bool) {
	maps.DeleteFunc(s.byName, func(name string, w *weight) bool {
		if !unwanted(name) {
			return false
		}
		runtime.Free(w.device)
		return true
	})
}

// leave moves the weights to the host, so that any backend can take them up.
func (s *store) leave() {
	for _, w := range s.byName {
		w.edit()
	}
	s.backend = nil
}

func (s *store) clear() { s.remove(func(string) bool { return true }) }

// weight returns a weight of the model, and creates it if the model is still being trained. Its first
// values depend only on the seed and its name, so models that share a layer start alike.
func (m *Model) weight(name string, init registry.Init, dims []int) *weight {
	w := m.weights.get(name)
	switch {
	case w == nil && m.sealed:
		panic(fmt.Errorf("the model has no weight %s", name))
	case w == nil:
		t := zeros(dims)
		init(random(m.Config.Seed, name), t)
		return m.weights.set(name, t)
	case !slices.Equal(w.dims, dims):
		panic(fmt.Errorf("weight %s has the shape %v, but the config needs %v", name, w.dims, dims))
	}
	return w
}

// MaxWeight is the most values that one weight may hold.
const MaxWeight = 1 << 30

func zeros(dims []int) registry.Tensor {
	size := 1
	for _, dim := range dims {
		if dim <= 0 || dim > MaxWeight/size {
			panic(fmt.Errorf("a weight of shape %v is empty, or over the limit of %d values", dims, MaxWeight))
		}
		size *= dim
	}
	return registry.Tensor{Dims: slices.Clone(dims), Values: make([]float32, size)}
}

// owner returns the layer or the loss that a weight belongs to.
func owner(weight string) registry.Ref {
	name, _, _ := strings.Cut(weight, "/")
	return registry.Ref(name)
}

// lossScope prefixes the weights of a loss. No layer can have such a name.
func lossScope(name string) string { return "loss:" + name }

func isLoss(weight string) bool { return strings.HasPrefix(weight, lossScope("")) }

// random returns a generator that depends only on the seed and the purpose.
func random(seed int, purpose ...any) *rand.Rand {
	return rand.New(rand.NewPCG(uint64(seed), hashOf(purpose...)))
}

func hashOf(parts ...any) uint64 {
	h := fnv.New64a()
	_, _ = fmt.Fprintln(h, parts...) // a hash does not fail
	return h.Sum64()
}
