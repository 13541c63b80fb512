//go:build cgo

package runtime

import (
	"os"
	"strings"

	"github.com/gomlx/compute"
	"github.com/gomlx/go-xla/compute/xla"
	"github.com/gomlx/go-xla/pjrt"
)

const hasXLA = true

func startXLA(name, path string) (compute.Backend, error) {
	if name == CUDA {
		return xla.New(path + ",tf32=false") // TF32 would not agree with the CPU to 1e-4
	}
	// XLA's own loops use only half of an AVX-512 register unless they are told otherwise.
	if flags := os.Getenv("XLA_FLAGS"); !strings.Contains(flags, "xla_cpu_prefer_vector_width") {
		if err := os.Setenv("XLA_FLAGS", flags+" --xla_cpu_prefer_vector_width=512"); err != nil {
			return nil, err
		}
	}
	// By default the plugin makes four devices and a thread for each, however few the cores.
	return xla.NewWithOptions(path, pjrt.NamedValuesMap{"cpu_device_count": int64(1)})
}
