//go:build cgo

package runtime

import (
	"github.com/gomlx/compute"
	"github.com/gomlx/go-xla/compute/xla"
)

const hasXLA = true

func startXLA(config string) (compute.Backend, error) { return xla.New(config) }
