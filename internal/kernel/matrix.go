package kernel

import (
	"slices"

	"github.com/sentizoo/sentizoo/internal/parallel"
)

// A Matrix is kept in panels of a few columns each, in the order that products read it.
type Matrix struct {
	Rows   int
	Stride int // its columns, and those of zeros that fill the last panel

	panels  []float32
	rounded *rounded // in place of the panels
}

// PanelWidth is the number of columns in a panel.
func PanelWidth() int { return best.columns }

// Pack copies the matrix that has values[i·rowStride + j·columnStride] in row i and column j. One of the strides is 1.
func Pack(values []float32, rows, columns, rowStride, columnStride int) *Matrix {
	m := &Matrix{Rows: rows, Stride: roundUp(columns, best.columns)}
	m.panels = make([]float32, rows*m.Stride)
	parallel.Shares(m.Stride/best.columns, rows*best.columns*CopyCost, func(from, to int) {
		for first := from * best.columns; first < to*best.columns; first += best.columns {
			copyMatrix(m.panels[first*rows:], best.columns, values[first*columnStride:], rows, min(best.columns, columns-first), rowStride, columnStride)
		}
	})
	return m
}

// CopyCost is about how many multiplications in a product take as long as a value's way through memory.
const CopyCost = 64

// copyMatrix copies a matrix, one of whose strides is 1, to one whose rows are contiguous.
func copyMatrix(to []float32, toStride int, from []float32, rows, columns, rowStride, columnStride int) {
	if columnStride == 1 {
		for i := range rows {
			copy(to[i*toStride:][:columns], from[i*rowStride:])
		}
		return
	}
	for j := range columns {
		for i, v := range from[j*columnStride:][:rows] {
			to[i*toStride+j] = v
		}
	}
}

// MulAdd sets row i of c to that of a·m plus addends[i], which may be that very row. a is [len(addends), m.Rows], and
// the other rows are m.Stride long. A row's result does not depend on the rows around it.
func (m *Matrix) MulAdd(c, a []float32, addends [][]float32) {
	n := len(addends)
	if len(c) < n*m.Stride || len(a) < n*m.Rows || slices.ContainsFunc(addends, func(row []float32) bool { return len(row) < m.Stride }) {
		panic("kernel: MulAdd is out of range")
	}
	m.mulAdd(c, a, addends, span{0, m.Rows}, span{0, m.Stride})
}

type span struct{ from, to int }

// mulAdd is MulAdd with a part of the matrix.
func (m *Matrix) mulAdd(c, a []float32, addends [][]float32, rows, columns span) {
	for j := columns.from; j < columns.to; j += best.columns {
		panel := &m.panels[j*m.Rows+rows.from*best.columns]
		for i := 0; i < len(addends); i += best.rows {
			best.tile(&c[i*m.Stride+j], m.Stride, &a[i*m.Rows+rows.from], m.Rows, 1, panel, rows.to-rows.from, min(best.rows, len(addends)-i), &addends[i], j)
		}
	}
}

// A block of a, of at most this size, stays in the cache while it meets each panel in turn.
const blockRows, blockColumns = 96, 768

// Affine is MulAdd of any number of rows, with one addend for all, on so many cores.
func (m *Matrix) Affine(c, a, bias []float32, cores int) {
	n, bias := len(a)/m.Rows, bias[:m.Stride]
	blocks, panels, splits := (n+blockRows-1)/blockRows, m.Stride/best.columns, 1
	if blocks < 4*cores { // too few to share out evenly
		splits = min(cores, panels)
	}
	parallel.For(blocks*splits, cores, func(job int) {
		from, split := job/splits*blockRows, job%splits
		rows, columns := min(blockRows, n-from), span{split * panels / splits * best.columns, (split + 1) * panels / splits * best.columns}
		c, a := c[from*m.Stride:][:rows*m.Stride], a[from*m.Rows:][:rows*m.Rows]
		if m.rounded != nil {
			m.affineInt8(c, a, bias, columns)
			return
		}
		addends := slices.Repeat([][]float32{bias}, rows)
		for k := 0; k < m.Rows; k += blockColumns {
			m.mulAdd(c, a, addends, span{k, min(k+blockColumns, m.Rows)}, columns)
			for i := range addends {
				addends[i] = c[i*m.Stride:]
			}
		}
	})
}
