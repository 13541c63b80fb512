package kernel

import "slices"

// A Matrix is kept in panels of a few columns each, in the order that products read it.
type Matrix struct {
	Rows   int
	Stride int // its columns, and those of zeros that fill the last panel
	panels []float32
}

// PanelWidth is the number of columns in a panel.
func PanelWidth() int { return best.columns }

// Pack copies the matrix that has values[i·rowStride + j·columnStride] in row i and column j.
func Pack(values []float32, rows, columns, rowStride, columnStride int) *Matrix {
	width := best.columns
	m := &Matrix{Rows: rows, Stride: roundUp(columns, width)}
	m.panels = make([]float32, rows*m.Stride)
	for first := 0; first < columns; first += width {
		for i := range rows {
			to, from := m.panels[first*rows+i*width:][:min(width, columns-first)], values[i*rowStride+first*columnStride:]
			if columnStride == 1 {
				copy(to, from)
				continue
			}
			for j := range to {
				to[j] = from[j*columnStride]
			}
		}
	}
	return m
}

// rowsAtOnce is how many rows meet each panel in turn, while they are in the cache.
const rowsAtOnce = 96

// MulAdd sets row i of c to that of a·m plus addends[i], which may be that very row. a is [len(addends), m.Rows], and
// the other rows are m.Stride long. A row's result does not depend on the rows around it.
func (m *Matrix) MulAdd(c, a []float32, addends [][]float32) {
	n := len(addends)
	if len(c) < n*m.Stride || len(a) < n*m.Rows || slices.ContainsFunc(addends, func(row []float32) bool { return len(row) < m.Stride }) {
		panic("kernel: MulAdd is out of range")
	}
	for column := 0; column < m.Stride; column += best.columns {
		for i := 0; i < n; i += best.rows {
			best.tile(&c[i*m.Stride+column], m.Stride, &a[i*m.Rows], m.Rows, &m.panels[column*m.Rows], m.Rows, min(best.rows, n-i), &addends[i], column)
		}
	}
}

// Affine is MulAdd of any number of rows, with one addend for all.
func (m *Matrix) Affine(c, a, bias []float32) {
	n := len(a) / m.Rows
	addends := slices.Repeat([][]float32{bias}, min(n, rowsAtOnce))
	for from := 0; from < n; from += rowsAtOnce {
		m.MulAdd(c[from*m.Stride:], a[from*m.Rows:], addends[:min(rowsAtOnce, n-from)])
	}
}

// MaxOfSums raises top, which is as wide as a panel, to Σₖ products[k][index[t+k]] wherever a run of that many taps
// fits in the index. products is [taps][rows][len(top)].
func MaxOfSums(top, products []float32, taps int, index []int32) {
	stride, highest := len(products)/taps, uint32(0)
	for _, row := range index {
		highest = max(highest, uint32(row))
	}
	if len(top) != best.columns || (int(highest)+1)*len(top) > stride || len(index) < taps {
		panic("kernel: MaxOfSums is out of range")
	}
	best.pool(&top[0], &products[0], stride, &index[0], len(index)-taps+1, taps)
}
