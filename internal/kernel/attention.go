package kernel

import (
	"math"
	"slices"
)

// Attend sets out to softmax(QKᵀ/√dim)·V for one head. Each array has rows of dim values that lie stride apart.
//
// It takes a panel of queries at a time, as columns. Their scores are then a panel too, with no sum across a vector.
func Attend(out, query, key, value []float32, queries, keys, dim, stride int) {
	width, scale := best.columns, float32(1/math.Sqrt(float64(dim)))
	_, _ = key[(keys-1)*stride+dim-1], value[(keys-1)*stride+dim-1]
	scratch := Borrow((dim + keys + 2) * width)
	defer Return(scratch)
	clear(scratch[:(dim+1)*width])
	zeros, columns, sums, scores := slices.Repeat([][]float32{scratch}, best.rows), scratch[width:], scratch[(dim+1)*width:], scratch[(dim+2)*width:]
	for first := 0; first < queries; first += width {
		n := min(width, queries-first)
		copyMatrix(columns, width, query[first*stride:], dim, n, 1, stride)
		for i := 0; i < keys; i += best.rows { // [keys, queries]
			best.tile(&scores[i*width], width, &key[i*stride], stride, 1, &columns[0], dim, min(best.rows, keys-i), &zeros[0], 0)
		}
		best.weigh(&scores[0], keys, scale, &sums[0])
		for i := 0; i < dim; i += best.rows { // [dim, queries]
			best.tile(&columns[i*width], width, &value[i], 1, stride, &scores[0], keys, min(best.rows, dim-i), &zeros[0], 0)
		}
		for j, sum := range sums[:n] {
			row, share := out[(first+j)*stride:][:dim], 1/sum
			for i := range row {
				row[i] = columns[i*width+j] * share
			}
		}
	}
}
