//go:build cgo

package runtime

import (
	"github.com/gomlx/compute"
	"github.com/gomlx/go-xla/compute/xla"
	"github.com/gomlx/go-xla/pjrt"
)

const hasXLA = true

func startXLA(name, path string) (compute.Backend, error) {
	if name == CUDA {
		return xla.New(path + ",tf32=false") // TF32 would not agree with the CPU to 1e-4
	}
	// By default the plugin makes four devices and a thread for each, however few the cores.
	return xla.NewWithOptions(path, pjrt.NamedValuesMap{"cpu_device_count": int64(1)})
}
