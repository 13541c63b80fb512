package kernel

import "math"

// rounded is a matrix in int8, with a scale for each column. A panel holds, for each four rows, each column's four values.
type rounded struct {
	panels       []int8
	scales, sums []float32 // of each column; the sum is that of its rounded values
}

// PackInt8 is Pack of a row-major matrix, for an Affine that rounds both factors to 8 bits. It returns nil if the processor
// has no such products, or the rows are not a whole number of vectors.
func PackInt8(values []float32, rows, columns int) *Matrix {
	if best.tileInt8 == nil || rows%widest != 0 {
		return nil
	}
	width, stride := best.columns, roundUp(columns, best.columns)
	r := &rounded{make([]int8, rows*stride), make([]float32, stride), make([]float32, stride)}
	highest, sums := make([]uint32, columns), make([]int32, columns)
	for i := range rows {
		for j, v := range values[i*columns:][:columns] {
			highest[j] = max(highest[j], math.Float32bits(v)&^(1<<31)) // the bits of a size have its order
		}
	}
	steps := make([]float32, columns) // in one unit
	for j, bits := range highest {
		r.scales[j] = max(math.Float32frombits(bits), 1e-20) / 127
		steps[j] = 1 / r.scales[j]
	}
	for i := range rows {
		for first := 0; first < columns; first += width {
			panel := r.panels[first*rows+i/4*4*width+i%4:]
			for j, v := range values[i*columns:][first:min(first+width, columns)] {
				whole := int32(v*steps[first+j]+128.5) - 128
				panel[4*j], sums[first+j] = int8(whole), sums[first+j]+whole
			}
		}
	}
	for j, sum := range sums {
		r.sums[j] = float32(sum) * r.scales[j]
	}
	return &Matrix{Rows: rows, Stride: stride, rounded: r}
}

// affineInt8 writes each row of a as its least value plus 0 to 255 steps, and multiplies the steps.
func (m *Matrix) affineInt8(c, a, bias []float32, columns span) {
	n, fours := len(a)/m.Rows, m.Rows/4
	scratch := Borrow(n * (fours + 2))
	defer Return(scratch)
	bytes, ranges := scratch[:n*fours], scratch[n*fours:] // the step and the least value of each row
	for i := range n {
		best.round(&bytes[i*fours], &a[i*m.Rows], m.Rows, &ranges[2*i])
	}
	r := m.rounded
	for j := columns.from; j < columns.to; j += best.columns {
		for i := 0; i < n; i += best.rows {
			best.tileInt8(&c[i*m.Stride+j], m.Stride, &bytes[i*fours], fours, &r.panels[j*m.Rows], min(best.rows, n-i), &ranges[2*i], &r.scales[j], &r.sums[j], &bias[j])
		}
	}
}
