// Package safetensors reads and writes the safetensors format: a little-endian
// length, a JSON header that places each tensor, and the tensors' bytes.
//
// In memory every tensor is float32. Files are treated as untrusted.
package safetensors

import (
	"encoding/binary"
	"unsafe"
)

// Tensor is a dense array in row-major order.
type Tensor struct {
	Dims   []int
	Values []float32
}

// Precision says how Write stores values.
type Precision string

const (
	// Float32 is exact.
	Float32 Precision = "float32"
	// Float16 is IEEE half precision.
	Float16 Precision = "float16"
	// Int8 is symmetric, with a float32 scale for each block of 256 values.
	// The scales of tensor NAME are the tensor NAME:scales.
	Int8 Precision = "int8"
)

const (
	blockSize    = 256 // int8 values that share a scale
	scalesSuffix = ":scales"
	smallTensor  = 4096            // tensors with fewer values are always float32
	chunkSize    = 128 * blockSize // values converted at a time
)

// dtype is an element type, as the header spells it.
type dtype string

const (
	f64  dtype = "F64"
	f32  dtype = "F32"
	f16  dtype = "F16"
	bf16 dtype = "BF16"
	i64  dtype = "I64"
	i8   dtype = "I8"
)

// width returns the bytes of one element, or 0 for an unsupported type.
func (d dtype) width() int {
	switch d {
	case f64, i64:
		return 8
	case f32:
		return 4
	case f16, bf16:
		return 2
	case i8:
		return 1
	}
	return 0
}

// blocks returns how many int8 blocks hold n values.
func blocks(n int) int { return (n + blockSize - 1) / blockSize }

var (
	le = binary.LittleEndian
	// littleEndian is true where float32 values in memory are laid out as in a file.
	littleEndian = binary.NativeEndian.Uint16([]byte{1, 0}) == 1
)

// memoryOf returns the bytes that hold values, without a copy.
func memoryOf(values []float32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), 4*len(values))
}
