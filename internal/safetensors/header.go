package safetensors

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
)

const (
	lengthBytes = 8
	maxHeader   = 16 << 20 // room for some 100,000 tensors
	metadataKey = "__metadata__"
)

// entry describes one stored tensor.
type entry struct {
	DType   dtype    `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`

	name  string
	count int // of values
}

// countValues returns the number of values in a tensor of the given dimensions.
func countValues(dims []int) (int, error) {
	n := 1
	for _, d := range dims {
		if d < 0 || d > 0 && n > math.MaxInt/8/d {
			return 0, fmt.Errorf("impossible shape %v", dims)
		}
		n *= d
	}
	return n, nil
}

// readHeader returns the entries in file order, having checked that they fill
// the rest of a file of the given size exactly.
func readHeader(r io.Reader, size int64) ([]entry, map[string]string, error) {
	if size < lengthBytes {
		return nil, nil, fmt.Errorf("the file is cut off: it has %d bytes", size)
	}
	var prefix [lengthBytes]byte
	if err := readFull(r, prefix[:]); err != nil {
		return nil, nil, err
	}
	length := le.Uint64(prefix[:])
	if length > maxHeader {
		return nil, nil, fmt.Errorf("not a safetensors file: its header claims %d bytes, over the limit of %d", length, maxHeader)
	}
	dataSize := size - lengthBytes - int64(length)
	if dataSize < 0 {
		return nil, nil, fmt.Errorf("the file is cut off: it has %d bytes and its header alone needs %d", size, length)
	}
	raw := make([]byte, length)
	if err := readFull(r, raw); err != nil {
		return nil, nil, err
	}
	entries, metadata, err := parseHeader(raw)
	if err != nil {
		return nil, nil, fmt.Errorf("damaged header: %w", err)
	}
	return entries, metadata, checkLayout(entries, dataSize)
}

func parseHeader(raw []byte) (entries []entry, metadata map[string]string, err error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(raw, &fields); err != nil {
		return nil, nil, err
	}
	for name, field := range fields {
		if name == metadataKey {
			if err := json.Unmarshal(field, &metadata); err != nil {
				return nil, nil, fmt.Errorf("metadata: %w", err)
			}
			continue
		}
		e := entry{name: name}
		if err = json.Unmarshal(field, &e); err == nil {
			e.count, err = countValues(e.Shape)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("tensor %q: %w", name, err)
		}
		entries = append(entries, e)
	}
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(slices.Compare(a.Offsets[:], b.Offsets[:]), cmp.Compare(a.DType, b.DType), cmp.Compare(a.name, b.name))
	})
	return entries, metadata, nil
}

// checkLayout checks that the entries lie end to end over dataSize bytes.
func checkLayout(entries []entry, dataSize int64) error {
	var at int64
	for _, e := range entries {
		need := int64(e.count * e.DType.width())
		switch {
		case e.DType.width() == 0:
			return fmt.Errorf("tensor %q has the unsupported type %q", e.name, e.DType)
		case e.Offsets != [2]int64{at, at + need}:
			return fmt.Errorf("damaged header: tensor %q of shape %v lies at bytes %v, not [%d %d]", e.name, e.Shape, e.Offsets, at, at+need)
		case need > dataSize-at:
			return fmt.Errorf("the file is cut off: tensor %q lacks %d bytes", e.name, need-(dataSize-at))
		}
		at += need
	}
	if at != dataSize {
		return fmt.Errorf("%d stray bytes follow the last tensor", dataSize-at)
	}
	return nil
}

// writeHeader writes the header of tensors that will follow in the order given.
func writeHeader(w io.Writer, entries []entry, metadata map[string]string) error {
	fields := make(map[string]any, len(entries)+1)
	if len(metadata) > 0 {
		fields[metadataKey] = metadata
	}
	var at int64
	for _, e := range entries {
		e.Offsets = [2]int64{at, at + int64(e.count*e.DType.width())}
		e.Shape = append([]int{}, e.Shape...) // a scalar's shape is [], not null
		fields[e.name] = e
		at = e.Offsets[1]
	}
	raw, err := json.Marshal(fields) // sorts the keys
	if err != nil {
		return err
	}
	raw = append(raw, bytes.Repeat([]byte{' '}, -len(raw)&7)...) // aligns the data
	if len(raw) > maxHeader {
		return fmt.Errorf("the header needs %d bytes, over the limit of %d", len(raw), maxHeader)
	}
	_, err = w.Write(append(le.AppendUint64(nil, uint64(len(raw))), raw...))
	return err
}
