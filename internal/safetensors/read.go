package safetensors

import (
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/gomlx/compute/dtypes/float16"
)

// Read reads a file of size bytes in one sequential pass, converting F64, F16,
// BF16, I64 and scaled int8 tensors to float32. The header is checked against
// size before any tensor is allocated.
func Read(r io.Reader, size int64) (tensors map[string]Tensor, metadata map[string]string, err error) {
	entries, metadata, err := readHeader(r, size)
	if err != nil {
		return nil, nil, fmt.Errorf("safetensors: %w", err)
	}
	tensors = make(map[string]Tensor, len(entries))
	buffer := make([]byte, min(size, 8*chunkSize))
	for _, e := range entries {
		var scales, values []float32
		if e.DType == i8 {
			scales, err = takeScales(tensors, e)
		}
		if err == nil {
			values, err = readValues(r, e, scales, buffer)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("safetensors: tensor %q: %w", e.name, err)
		}
		tensors[e.name] = Tensor{Dims: e.Shape, Values: values}
	}
	return tensors, metadata, nil
}

// takeScales removes the companion of an int8 tensor from those read so far.
func takeScales(tensors map[string]Tensor, e entry) ([]float32, error) {
	name := e.name + scalesSuffix
	scales, ok := tensors[name]
	if !ok || len(scales.Values) != blocks(e.count) {
		return nil, fmt.Errorf("int8 values must come after a tensor %q of %d scales", name, blocks(e.count))
	}
	delete(tensors, name)
	return scales.Values, nil
}

func readValues(r io.Reader, e entry, scales []float32, buffer []byte) ([]float32, error) {
	values := make([]float32, e.count)
	if e.DType == f32 && littleEndian {
		return values, readFull(r, memoryOf(values))
	}
	for at := 0; at < len(values); at += chunkSize {
		chunk := values[at:min(at+chunkSize, len(values))]
		raw := buffer[:len(chunk)*e.DType.width()]
		if err := readFull(r, raw); err != nil {
			return nil, err
		}
		if e.DType == i8 {
			dequantise(chunk, raw, scales[at/blockSize:])
		} else {
			decode(chunk, raw, e.DType)
		}
	}
	return values, nil
}

func decode(values []float32, raw []byte, d dtype) {
	for i := range values {
		switch d {
		case f64:
			values[i] = float32(math.Float64frombits(le.Uint64(raw[8*i:])))
		case i64:
			values[i] = float32(int64(le.Uint64(raw[8*i:])))
		case f32:
			values[i] = math.Float32frombits(le.Uint32(raw[4*i:]))
		case f16:
			values[i] = float16.FromBits(le.Uint16(raw[2*i:])).Float32()
		case bf16:
			values[i] = math.Float32frombits(uint32(le.Uint16(raw[2*i:])) << 16)
		}
	}
}

// readFull is io.ReadFull with an error that says what an early end means.
func readFull(r io.Reader, into []byte) error {
	_, err := io.ReadFull(r, into)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("the file is cut off: %w", io.ErrUnexpectedEOF)
	}
	return err
}
