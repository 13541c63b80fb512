package engine

import (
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
	formulas map[*weight]*kernel.Formula
}

// About so many values of a table's rows are updated at once: a block that fits the cache, and one shape of graph.
const formulaBlock, graphBlock = 1 << 13, 1 << 16

func newOptimiser(backend *runtime.Backend, plugin registry.Optimizer) *optimiser {
	o := &optimiser{Optimizer: plugin, backend: backend, formulas: map[*weight]*kernel.Formula{}}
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

// formula returns nil where there is none.
func (o *optimiser) formula(w *weight) *kernel.Formula {
	if _, known := o.formulas[w]; !known && o.backend.Kernels() {
		o.formulas[w] = kernel.Translate(o.backend.Backend, 3, 2+o.Slots(), w.dims, o.apply)
	}
	return o.formulas[w]
}

// updateWhole updates a weight where it is. If used is not nil, other rows are left as they are.
func (o *optimiser) updateWhole(arrays []*weight, gradient runtime.Buffer, used []int32, scalars []float32) {
	if f := o.formula(arrays[0]); f != nil && used == nil {
		values := [][]float32{o.backend.View(gradient).([]float32)}
		for _, w := range arrays {
			values = append(values, w.editInPlace())
		}
		f.MapOnCores(scalars, values, values[1:])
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
	if f := o.formula(arrays[0]); f != nil {
		rows, cost = max(1, formulaBlock/g.dim), kernel.CopyCost*g.dim
		update = func(gradient []float32, blocks [][]float32) {
			f.Map(scalars, append([][]float32{gradient}, blocks...), blocks)
		}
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
