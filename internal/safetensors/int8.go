package safetensors

import (
	"errors"
	"math"
	"slices"
)

// blockScales returns the scale of each block: its largest magnitude over 127.
func blockScales(values []float32) ([]float32, error) {
	scales := make([]float32, 0, blocks(len(values)))
	for block := range slices.Chunk(values, blockSize) {
		var peak float32
		for _, v := range block {
			peak = max(peak, v, -v)
		}
		if !(peak <= math.MaxFloat32) {
			return nil, errors.New("int8 cannot hold an infinity or a NaN")
		}
		scales = append(scales, peak/math.MaxInt8)
	}
	return scales, nil
}

// quantise appends the int8 form of values, which begin at a block's start.
func quantise(raw []byte, values, scales []float32) []byte {
	for i, v := range values {
		var level float64
		if scale := scales[i/blockSize]; scale > 0 {
			level = math.RoundToEven(float64(v / scale))
		}
		raw = append(raw, byte(int8(max(-math.MaxInt8, min(level, math.MaxInt8)))))
	}
	return raw
}

// levels holds each int8 as a float32: a look-up is faster than a conversion.
var levels = func() (table [256]float32) {
	for i := range table {
		table[i] = float32(int8(i))
	}
	return table
}()

// dequantise is the inverse of quantise.
func dequantise(values []float32, raw []byte, scales []float32) {
	for at := 0; at < len(raw); at += blockSize {
		block, scale := raw[at:min(at+blockSize, len(raw))], scales[at/blockSize]
		into := values[at:][:len(block)]
		for ; len(block) >= 8 && len(into) >= 8; block, into = block[8:], into[8:] { // unrolled for speed
			into[0], into[1], into[2], into[3] = levels[block[0]]*scale, levels[block[1]]*scale, levels[block[2]]*scale, levels[block[3]]*scale
			into[4], into[5], into[6], into[7] = levels[block[4]]*scale, levels[block[5]]*scale, levels[block[6]]*scale, levels[block[7]]*scale
		}
		for i, b := range block {
			into[i] = levels[b] * scale
		}
	}
}
