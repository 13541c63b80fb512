package engine

import (
	"sync"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/internal/kernel"
	"github.com/sentizoo/sentizoo/internal/parallel"
	"github.com/sentizoo/sentizoo/internal/runtime"
	"github.com/sentizoo/sentizoo/registry"
)

// An optimiser runs a stage's plugin on one weight at a time. So it needs room for only one new weight, and its graph is
// compiled once for each shape of weight, not each size of batch. On a CPU, an elementwise one runs in place as a formula.
//
// Its scalars are the rate, the step and the gradient's scale. Its arrays are the weight and then the slots.
type optimiser struct {
	registry.Optimizer
	backend  *runtime.Backend
	graph    *runtime.Kernel
	machines map[int]*sync.Pool // by the rank of the weight; nil where there is no formula
}

const (
	formulaBlock = 1 << 10 // values that a formula takes at once
	graphBlock   = 1 << 16 // about as many values of a table's rows go to the graph at once: one shape, which fits the cache
	valueCost    = 64      // updating a value takes as long as so many multiplications in a product
)

func newOptimiser(backend *runtime.Backend, plugin registry.Optimizer) *optimiser {
	o := &optimiser{Optimizer: plugin, backend: backend, machines: map[int]*sync.Pool{}}
	o.graph = backend.Kernel(func(x []*graph.Node) []*graph.Node {
		scalar := func(i int) *graph.Node { return graph.Reshape(graph.Slice(x[0], graph.AxisElem(i))) }
		arrays := x[2 : 3+o.Slots()] // a mask of rows may follow them
		updated := o.apply(append([]*graph.Node{scalar(0), scalar(1), scalar(2), x[1]}, arrays...))
		for _, used := range x[2+len(arrays):] {
			for i, old := range arrays {
				updated[i] = graph.Where(graph.IsPositive(used), updated[i], old)
			}
		}
		return updated
	})
	return o
}

// apply takes the scalars, the gradient and the arrays.
func (o *optimiser) apply(x []*graph.Node) []*graph.Node {
	return o.Apply(registry.Update{Rate: x[0], Step: x[1], Gradient: graph.Mul(x[3], x[2]), Weight: x[4], Slots: x[5:]})
}

func (o *optimiser) hasFormula(rank int) bool {
	if _, known := o.machines[rank]; !known && o.backend.Kernels() {
		o.machines[rank] = nil
		if f := kernel.Translate(o.backend.Backend, 3, 2+o.Slots(), rank, o.apply); f != nil {
			o.machines[rank] = &sync.Pool{New: func() any { return f.Machine(formulaBlock) }}
		}
	}
	return o.machines[rank] != nil
}

// inPlace runs the formula on arrays of the gradient's length.
func (o *optimiser) inPlace(rank int, scalars, gradient []float32, arrays [][]float32) {
	m := o.machines[rank].Get().(*kernel.Machine)
	defer o.machines[rank].Put(m)
	defer clear(m.In)
	m.Set(scalars...)
	for from := 0; from < len(gradient); from += formulaBlock {
		to := min(from+formulaBlock, len(gradient))
		m.In[0] = gradient[from:to]
		for i, values := range arrays {
			m.In[1+i] = values[from:to]
		}
		m.Run()
		for i, values := range arrays {
			copy(values[from:to], m.Out[i])
		}
	}
}

// updateWhole updates a weight where it is. If used is not nil, other rows are left as they are.
func (o *optimiser) updateWhole(arrays []*weight, gradient runtime.Buffer, used []int32, scalars []float32) {
	if rank := len(arrays[0].dims); used == nil && o.hasFormula(rank) {
		g, whole := o.backend.View(gradient).([]float32), make([][]float32, len(arrays))
		for i, w := range arrays {
			whole[i] = w.editInPlace()
		}
		parallel.Shares(len(g), valueCost, func(from, to int) {
			parts := make([][]float32, len(whole))
			for i, values := range whole {
				parts[i] = values[from:to]
			}
			o.inPlace(rank, scalars, g[from:to], parts)
		})
		return
	}
	inputs := []runtime.Buffer{o.backend.Upload(scalars, len(scalars)), gradient}
	defer runtime.Free(inputs[0])
	for _, w := range arrays {
		inputs = append(inputs, w.onDevice())
	}
	if used != nil {
		mask := make([]float32, arrays[0].dims[0])
		for _, id := range used {
			if id >= 0 {
				mask[id] = 1
			}
		}
		inputs = append(inputs, o.backend.Upload(mask, len(mask)))
		defer runtime.Free(inputs[len(inputs)-1])
	}
	for i, values := range o.graph.Call(inputs...) {
		arrays[i].become(nil, values)
	}
}

// updateRows updates just the rows of a table that have a gradient, a block at a time.
func (o *optimiser) updateRows(arrays []*weight, g *sparse, scalars []float32) {
	rows, cost := max(1, min(graphBlock/g.dim, 8192)), 0
	update := func(gradient []float32, blocks [][]float32) { o.onGraph(scalars, gradient, blocks, rows, g.dim) }
	if o.hasFormula(2) {
		rows, cost = max(1, 8*formulaBlock/g.dim), valueCost*(g.dim+8) // finding a row costs too
		update = func(gradient []float32, blocks [][]float32) { o.inPlace(2, scalars, gradient, blocks) }
	}
	tables := make([][]float32, len(arrays))
	for i, w := range arrays {
		tables[i] = w.edit()
	}
	parallel.Shares(len(g.IDs), cost, func(from, to int) {
		blocks := make([][]float32, len(tables))
		for i := range blocks {
			blocks[i] = kernel.Borrow(rows * g.dim)
			defer kernel.Return(blocks[i])
		}
		for ; from < to; from += rows {
			ids := g.IDs[from:min(from+rows, to)]
			for i, table := range tables {
				gatherRows(blocks[i], table, ids, g.dim)
			}
			update(g.values[from*g.dim:][:len(ids)*g.dim], blocks)
			for i, table := range tables {
				scatterRows(table, blocks[i], ids, g.dim)
			}
		}
	})
}

// onGraph runs the graph on blocks of the given shape, of which the gradient may fill only a part.
func (o *optimiser) onGraph(scalars, gradient []float32, blocks [][]float32, dims ...int) {
	inputs := []runtime.Buffer{o.backend.Upload(scalars, len(scalars)), upload(o.backend, registry.PerText(gradient, 0, dims[1]), dims[0])}
	for _, block := range blocks {
		inputs = append(inputs, upload(o.backend, registry.PerText(block[:len(gradient)], 0, dims[1]), dims[0]))
	}
	outputs := o.graph.Call(inputs...)
	defer runtime.Free(append(outputs, inputs...)...)
	for i, block := range blocks {
		o.backend.DownloadInto(block, outputs[i])
	}
}
