//go:build cgo

package runtime

import (
	"cmp"
	"os"
	"strings"

	"github.com/gomlx/compute"
	"github.com/gomlx/go-xla/compute/xla"
	"github.com/gomlx/go-xla/pjrt"

	"github.com/sentizoo/sentizoo/internal/runtime/nohome"
)

const hasXLA = true

func init() { nohome.Restore() }

// xlaFlags replace XLA's defaults, unless XLA_FLAGS names them.
var xlaFlags = map[string][]string{
	// XLA's own loops use only half of an AVX-512 register unless they are told otherwise.
	CPU: {"--xla_cpu_prefer_vector_width=512"},
	// Searching for the fastest kernel of each product takes longer than most training runs. cuBLAS needs no search.
	CUDA: {"--xla_gpu_autotune_level=0", "--xla_gpu_enable_triton_gemm=false"},
}

func startXLA(name, path string) (compute.Backend, error) {
	if err := os.Setenv("XLA_FLAGS", withDefaults(os.Getenv("XLA_FLAGS"), xlaFlags[name])); err != nil {
		return nil, err
	}
	if name != CUDA {
		// By default the plugin makes four devices and a thread for each, however few the cores.
		return xla.NewWithOptions(path, pjrt.NamedValuesMap{"cpu_device_count": int64(1)})
	}
	// go-xla's check of the plugin's folder only prints a warning, which is false for the plugin that JAX installs.
	if err := os.Setenv("GOPJRT_CUDA_CHECKS", cmp.Or(os.Getenv("GOPJRT_CUDA_CHECKS"), "0")); err != nil {
		return nil, err
	}
	return xla.New(path + ",tf32=false") // TF32 would not agree with the CPU to 1e-4
}

// withDefaults adds to flags each default that they do not name.
func withDefaults(flags string, defaults []string) string {
	for _, flag := range defaults {
		if name, _, _ := strings.Cut(flag, "="); !strings.Contains(flags, name) {
			flags += " " + flag
		}
	}
	return flags
}
