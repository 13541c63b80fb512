package runtime

import (
	"fmt"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
)

// Like GoMLX's graph code, the functions here panic when the backend fails. Catch turns that into
// an error at the edge of the engine.

// A Buffer is an array on a backend's device.
type Buffer = *tensors.Tensor

// Catch is deferred to turn a panic into the function's error.
func Catch(err *error) {
	switch failure := recover().(type) {
	case nil:
	case error:
		*err = failure
	default:
		*err = fmt.Errorf("%v", failure)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// Shape is the shape of an array of []float32 or []int32.
func Shape(values any, dims ...int) shapes.Shape {
	if _, whole := values.([]int32); whole {
		return shapes.Make(dtypes.Int32, dims...)
	}
	return shapes.Make(dtypes.Float32, dims...)
}

// Upload copies a []float32 or an []int32 to the device.
func (b *Backend) Upload(values any, dims ...int) Buffer {
	return must(tensors.FromBuffer(must(b.BufferFromFlatData(0, values, Shape(values, dims...)))))
}

// Zeros returns a buffer of floats that the host can fill through View.
func (b *Backend) Zeros(dims ...int) Buffer {
	buffer, _, err := b.NewSharedBuffer(0, Shape(nil, dims...))
	return must(tensors.FromBuffer(must(buffer, err)))
}

// View returns the memory of a buffer on a CPU, as a []float32 or an []int32. It lasts until the buffer is freed.
func (b *Backend) View(buffer Buffer) any { return must(must(buffer.Buffer(b.Backend, 0)).Data()) }

// Download copies a buffer of floats to the host.
func (b *Backend) Download(buffer Buffer) []float32 {
	values := make([]float32, buffer.Size())
	b.DownloadInto(values, buffer)
	return values
}

// DownloadInto is Download into a slice of the buffer's size.
func (b *Backend) DownloadInto(values []float32, buffer Buffer) {
	if err := must(buffer.Buffer(b.Backend, 0)).ToFlatData(values); err != nil {
		panic(err)
	}
}

// Run executes a compiled graph.
func (b *Backend) Run(g *graph.Graph, inputs []Buffer) []Buffer {
	buffers := make([]compute.Buffer, len(inputs))
	for i, input := range inputs {
		buffers[i] = must(input.Buffer(b.Backend, 0))
	}
	return g.RunWithBuffers(buffers, make([]bool, len(buffers)), 0)
}

// Free releases buffers at once, since the garbage collector cannot see how large they are.
func Free(buffers ...Buffer) {
	for _, buffer := range buffers {
		if buffer != nil {
			buffer.MustFinalizeAll()
		}
	}
}
