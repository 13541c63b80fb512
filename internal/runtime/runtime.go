// Package runtime finds and starts the backends that graphs are compiled for.
package runtime

import (
	"fmt"
	"sync"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/gobackend"
	"github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/internal/kernel"
	"github.com/sentizoo/sentizoo/internal/suggest"
)

// The backends.
const (
	CUDA = "cuda" // XLA through PJRT on an NVIDIA GPU
	CPU  = "cpu"  // XLA through PJRT on the CPU
	Go   = "go"   // GoMLX's pure-Go backend
)

// Names lists the backends, best first.
var Names = []string{CUDA, CPU, Go}

// A Backend is a started backend. It lives as long as the process.
type Backend struct {
	Name string
	GPU  bool // arithmetic is cheap, and compiling and transfers are dear
	compute.Backend
}

// Kernels reports whether package kernel can work on the backend's buffers.
func (b *Backend) Kernels() bool { return kernel.Available && !b.GPU }

// CPUAsGPU lets tests run, on XLA's CPU backend, all that the engine does for a GPU.
var CPUAsGPU bool

var starters = map[string]func() (compute.Backend, error){
	CUDA: sync.OnceValues(func() (compute.Backend, error) { return startPlugin(CUDA) }),
	CPU:  sync.OnceValues(func() (compute.Backend, error) { return startPlugin(CPU) }),
	Go:   sync.OnceValues(func() (compute.Backend, error) { return gobackend.New("ops_sequential") }), // a small operation is done before another core wakes
}

// Check says why a backend cannot be used, without starting it. The empty name is always usable.
func Check(name string) error {
	switch name {
	case "", Go:
		return nil
	case CUDA, CPU:
		if _, err := Plugin(name); err != nil {
			return fmt.Errorf("backend %s: %w", name, err)
		}
		return nil
	}
	return suggest.Unknown("backend", name, Names)
}

// Best names the first backend that passes Check.
func Best() string {
	for _, name := range Names {
		if Check(name) == nil {
			return name
		}
	}
	return Go
}

// HasVectors reports whether prediction on the pure-Go backend has vector code: its own, or package kernel's.
func HasVectors() bool { return GoHasSIMD || kernel.Available }

// BestToPredict names the backend for a large model or job. With vector code, only a GPU is worth compiling for.
func BestToPredict() string {
	if best := Best(); best == CUDA || !HasVectors() {
		return best
	}
	return Go
}

// Open starts a backend, or the best one if name is empty. It never falls back to another.
func Open(name string) (*Backend, error) {
	if name == "" {
		name = Best()
	}
	if err := Check(name); err != nil {
		return nil, err
	}
	backend, err := starters[name]()
	if err != nil {
		return nil, fmt.Errorf("backend %s did not start (choose another with --backend): %w", name, err)
	}
	return &Backend{name, name == CUDA || name == CPU && CPUAsGPU, backend}, nil
}

// Probe starts a backend, has it compute something, and describes it.
func Probe(name string) (description string, err error) {
	defer Catch(&err)
	b := must(Open(name))
	square := b.Kernel(func(x []*graph.Node) []*graph.Node { return []*graph.Node{graph.Square(x[0])} })
	defer square.Close()
	if got := b.Download(square.Call(b.Upload([]float32{3}))[0])[0]; got != 9 {
		return "", fmt.Errorf("backend %s computes 3² as %v", name, got)
	}
	return b.Description(), nil
}

func startPlugin(name string) (compute.Backend, error) {
	path, err := Plugin(name)
	if err != nil {
		return nil, err
	}
	return startXLA(name, path)
}
