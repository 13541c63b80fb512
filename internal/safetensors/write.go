package safetensors

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gomlx/compute/dtypes/float16"
)

const maxFloat16 = 65504

var storedAs = map[Precision]dtype{Float32: f32, Float16: f16, Int8: i8}

// Write streams tensors to w. The same arguments always give the same bytes.
// Tensors of fewer than 4096 values stay float32 under every precision, and a
// value that the precision cannot hold is an error.
func Write(w io.Writer, tensors map[string]Tensor, p Precision, metadata map[string]string) error {
	d, ok := storedAs[p]
	if !ok {
		return fmt.Errorf("safetensors: unknown precision %q: use %s, %s or %s", p, Float32, Float16, Int8)
	}
	var entries []entry
	values := make(map[string][]float32, len(tensors))
	for _, name := range slices.Sorted(maps.Keys(tensors)) {
		e, scales, err := plan(name, tensors[name], d)
		if err != nil {
			return fmt.Errorf("safetensors: tensor %q: %w", name, err)
		}
		entries, values[name] = append(entries, e), tensors[name].Values
		if n := len(scales); n > 0 {
			companion := entry{name: name + scalesSuffix, DType: f32, Shape: []int{n}, count: n}
			entries, values[companion.name] = append(entries, companion), scales
		}
	}
	// Widest first keeps every tensor aligned, and puts scales before their values.
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(b.DType.width(), a.DType.width()) })

	if err := writeHeader(w, entries, metadata); err != nil {
		return fmt.Errorf("safetensors: %w", err)
	}
	buffer := make([]byte, 0, 4*chunkSize)
	for _, e := range entries {
		if err := writeValues(w, e.DType, values[e.name], values[e.name+scalesSuffix], buffer); err != nil {
			return fmt.Errorf("safetensors: tensor %q: %w", e.name, err)
		}
	}
	return nil
}

// plan checks a tensor and decides how it is stored. Only int8 has scales.
func plan(name string, t Tensor, d dtype) (e entry, scales []float32, err error) {
	count, err := countValues(t.Dims)
	switch {
	case err != nil:
	case count != len(t.Values):
		err = fmt.Errorf("shape %v does not fit %d values", t.Dims, len(t.Values))
	case name == metadataKey || strings.HasSuffix(name, scalesSuffix):
		err = errors.New("the name is reserved")
	case count < smallTensor:
		d = f32
	case d == i8:
		scales, err = blockScales(t.Values)
	case d == f16 && slices.ContainsFunc(t.Values, func(v float32) bool { return max(v, -v) > maxFloat16 }):
		err = fmt.Errorf("float16 cannot hold a magnitude over %d", maxFloat16)
	}
	return entry{name: name, DType: d, Shape: t.Dims, count: count}, scales, err
}

func writeValues(w io.Writer, d dtype, values, scales []float32, buffer []byte) error {
	for at := 0; at < len(values); at += chunkSize {
		chunk, raw := values[at:min(at+chunkSize, len(values))], buffer
		switch d {
		case i8:
			raw = quantise(raw, chunk, scales[at/blockSize:])
		case f16:
			for _, v := range chunk {
				raw = le.AppendUint16(raw, float16.FromFloat32(v).Bits())
			}
		default:
			for _, v := range chunk {
				raw = le.AppendUint32(raw, math.Float32bits(v))
			}
		}
		if _, err := w.Write(raw); err != nil {
			return err
		}
	}
	return nil
}
