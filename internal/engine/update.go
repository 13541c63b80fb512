package engine

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/runtime"
	"github.com/sentizoo/sentizoo/registry"
)

// An updater applies gradients to a model's weights.
type updater struct {
	*algebra
	stage     *config.Stage
	state     *store // the optimiser's slots and the moving averages
	optimiser *optimiser
}

func newUpdater(weights *store, stage *config.Stage) *updater {
	u := &updater{newAlgebra(weights), stage, newStore(), newOptimiser(weights.backend, stage.Optimizer.Impl)}
	u.state.backend = weights.backend
	return u
}

func (u *updater) close() {
	u.algebra.close()
	u.optimiser.graph.Close()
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
		scalars := []float32{float32(rate), float32(step + 1), float32(scale)}
		if rows := g.tables[name]; rows != nil {
			u.optimiser.updateRows(u.withSlots(name), rows, scalars)
		} else {
			u.optimiser.updateWhole(u.withSlots(name), g.dense[name], g.used[name], scalars)
		}
		runtime.Free(g.dense[name])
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
