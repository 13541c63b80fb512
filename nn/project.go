package nn

import (
	"slices"
	"sync"

	"github.com/sentizoo/sentizoo/internal/kernel"
	"github.com/sentizoo/sentizoo/internal/parallel"
	"github.com/sentizoo/sentizoo/registry"
)

// packed returns some rows of a matrix, ready for products.
func packed(matrix registry.Operand, from, rows, columns int) *kernel.Matrix {
	return registry.Derive(matrix, [2]int{from, rows}, func() *kernel.Matrix {
		return kernel.Pack(matrix.Floats()[from*columns:], rows, columns, columns, 1)
	})
}

// coresFor returns how many cores a product is worth. Fetching the matrix takes as long as some more rows would.
func coresFor(m *kernel.Matrix, rows []float32) int {
	return parallel.Worth((len(rows) + 8*m.Rows) * m.Stride)
}

// A projection is some rows times a matrix, plus a bias.
type projection struct {
	rows     [][]float32 // that of zeros, then that of each row, with the padding of the matrix
	products []float32   // their memory, which is borrowed
	index    []int32     // each token's row, unless they are the same
}

func project(rows []float32, m *kernel.Matrix, bias []float32) projection {
	products := kernel.Borrow((1 + len(rows)/m.Rows) * m.Stride)
	clear(products[copy(products, bias):m.Stride])
	m.Affine(products[m.Stride:], rows, products, coresFor(m, rows))
	return projection{rows: slices.AppendSeq(make([][]float32, 0, len(products)/m.Stride), slices.Chunk(products, m.Stride)), products: products}
}

func (p projection) of(token int) []float32 {
	if p.index != nil {
		token = int(p.index[token])
	}
	return p.rows[1+token]
}

// A memo keeps the products of a table's first rows from batch to batch.
type memo struct {
	mu   sync.RWMutex
	byID [][]float32
}

// newMemo makes room for some thousand rows, in at most 32 MB. The first ids are the commonest words, which are most tokens.
func newMemo(m *kernel.Matrix) *memo {
	return &memo{byID: make([][]float32, min(1<<13, 1<<23/m.Stride))}
}

// project is that function for the rows of a table with the given ids. It multiplies only those that are not kept.
func (k *memo) project(rows []float32, ids []int32, m *kernel.Matrix, bias []float32) projection {
	all, missing := make([][]float32, 1+len(ids)), []int(nil)
	k.mu.RLock()
	for i, id := range ids {
		if id >= 0 && int(id) < len(k.byID) && k.byID[id] != nil {
			all[1+i] = k.byID[id]
		} else {
			missing = append(missing, i)
		}
	}
	k.mu.RUnlock()
	some := make([]float32, 0, len(missing)*m.Rows)
	for _, i := range missing {
		some = append(some, row(rows, i, m.Rows)...)
	}
	p := project(some, m, bias)
	k.mu.Lock()
	defer k.mu.Unlock()
	for j, i := range missing {
		if all[1+i] = p.rows[1+j]; ids[i] >= 0 && int(ids[i]) < len(k.byID) {
			k.byID[ids[i]] = slices.Clone(p.rows[1+j])
		}
	}
	all[0], p.rows = p.rows[0], all
	return p
}
