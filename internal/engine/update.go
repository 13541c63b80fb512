package engine

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/runtime"
	"github.com/sentizoo/sentizoo/registry"
)

// An updater applies gradients to a model's weights, one weight at a time. So it needs room for only
// one new weight, and its graph is compiled once for each shape of weight, not each size of batch.
type updater struct {
	*algebra
	stage *config.Stage
	state *store // the optimiser's slots and the moving averages
	apply *runtime.Kernel
}

func newUpdater(weights *store, stage *config.Stage) *updater {
	u := &updater{algebra: newAlgebra(weights), stage: stage, state: newStore()}
	u.state.backend = weights.backend
	u.apply = weights.backend.Kernel(func(x []*graph.Node) []*graph.Node {
		scalar := func(i int) *graph.Node { return graph.Reshape(graph.Slice(x[0], graph.AxisElem(i))) }
		arrays := x[2 : 3+stage.Optimizer.Impl.Slots()] // a mask of rows may follow them
		updated := stage.Optimizer.Impl.Apply(registry.Update{
			Rate: scalar(0), Step: scalar(1), Gradient: graph.Mul(x[1], scalar(2)), Weight: arrays[0], Slots: arrays[1:],
		})
		for _, used := range x[2+len(arrays):] {
			for i, old := range arrays {
				updated[i] = graph.Where(graph.IsPositive(used), updated[i], old)
			}
		}
		return updated
	})
	return u
}

func (u *updater) close() {
	u.algebra.close()
	u.apply.Close()
	u.state.clear()
}

// rate is the stage's learning rate at a step, which is counted from 0.
func rate(stage *config.Stage, step, steps int) float64 {
	warm := int(math.Round(stage.Warmup * float64(steps)))
	if step < warm {
		return stage.LearningRate * float64(step+1) / float64(warm)
	}
	done := float64(step-warm) / float64(steps-warm)
	switch stage.Decay {
	case "linear":
		return stage.LearningRate * (1 - done)
	case "cosine":
		return stage.LearningRate * (1 + math.Cos(math.Pi*done)) / 2
	}
	return stage.LearningRate
}

// relativeRate is the learning rate of a layer's block at some depth, as a multiple of the stage's.
func relativeRate(stage *config.Stage, layer registry.Ref, depth int) float64 {
	factor, ok := stage.Rates[layer]
	if !ok {
		factor = 1
	}
	return factor / math.Pow(stage.DepthDecay, float64(depth/stage.DepthGroup))
}

// update takes one step down a gradient of the given norm, and uses the gradient up.
func (u *updater) update(g gradient, norm float64, step, steps int) {
	scale := 1.0
	if u.stage.Clip > 0 && norm > u.stage.Clip {
		scale = u.stage.Clip / norm
	}
	for _, name := range config.Names(g.rates) {
		rate := rate(u.stage, step, steps) * g.rates[name]
		scalars := u.weights.backend.Upload([]float32{float32(rate), float32(step + 1), float32(scale)}, 3)
		if rows := g.tables[name]; rows != nil {
			u.updateRows(u.withSlots(name), rows, scalars)
		} else {
			u.updateWhole(u.withSlots(name), g.dense[name], g.used[name], scalars)
		}
		runtime.Free(scalars, g.dense[name])
	}
	u.updateAverages()
}

// withSlots returns a weight, then the optimiser's state for it.
func (u *updater) withSlots(name string) []*weight {
	all := []*weight{u.weights.get(name)}
	for i := range u.stage.Optimizer.Impl.Slots() {
		key := fmt.Sprint("slot/", i, "/", name)
		if u.state.get(key) == nil {
			u.state.set(key, zeros(all[0].dims))
		}
		all = append(all, u.state.get(key))
	}
	return all
}

// updateWhole runs the optimiser on the device. If used is not nil, other rows are left as they are.
func (u *updater) updateWhole(arrays []*weight, gradient runtime.Buffer, used []int32, scalars runtime.Buffer) {
	inputs := []runtime.Buffer{scalars, gradient}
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
		inputs = append(inputs, u.weights.backend.Upload(mask, len(mask)))
		defer runtime.Free(inputs[len(inputs)-1])
	}
	for i, values := range u.apply.Call(inputs...) {
		arrays[i].become(nil, values)
	}
}

// rowsAtOnce is about how many values of a table are updated in one call: one shape, which fits the cache.
const rowsAtOnce = 1 << 16

// updateRows runs the optimiser on just the rows of a table that have a gradient.
func (u *updater) updateRows(arrays []*weight, g *sparse, scalars runtime.Buffer) {
	backend, dim := u.weights.backend, g.dim
	rows := max(1, min(rowsAtOnce/dim, 8192))
	block := make([]float32, rows*dim)
	for from := 0; from < len(g.ids); from += rows {
		ids := g.ids[from:min(from+rows, len(g.ids))]
		copy(block, g.values[from*dim:])
		inputs := []runtime.Buffer{scalars, backend.Upload(block, rows, dim)}
		for _, w := range arrays {
			table := w.onHost()
			for i, id := range ids {
				copyRow(block[i*dim:][:dim], table[int(id)*dim:])
			}
			inputs = append(inputs, backend.Upload(block, rows, dim))
		}
		outputs := u.apply.Call(inputs...)
		for j, w := range arrays {
			table := w.edit()
			backend.DownloadInto(block, outputs[j])
			for i, id := range ids {
				copyRow(table[int(id)*dim:][:dim], block[i*dim:])
			}
		}
		runtime.Free(append(outputs, inputs[1:]...)...)
	}
}

// copyRow spares a narrow row the call, so that many reads of a table can be in flight at once.
func copyRow(to, from []float32) {
	if len(to) > 8 {
		copy(to, from)
		return
	}
	for i := range to {
		to[i] = from[i]
	}
}

// average returns the moving average of a weight, which starts at the weight itself.
func (u *updater) average(name string, w *weight, beta float64) *weight {
	key := fmt.Sprint("average/", beta, "/", name)
	if u.state.get(key) == nil {
		u.state.set(key, w.snapshot())
	}
	return u.state.get(key)
}

func (u *updater) updateAverages() {
	for _, key := range u.state.names() {
		if parts := strings.SplitN(key, "/", 3); parts[0] == "average" {
			beta, average := must(strconv.ParseFloat(parts[1], 64)), u.state.get(key)
			average.become(nil, u.mix(beta, average.onDevice(), 1-beta, u.weights.get(parts[2]).onDevice()))
		}
	}
}
