package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/runtime"
	"github.com/sentizoo/sentizoo/registry"
)

// objective is the sum of a stage's losses, each with the share that the step gives it.
func objective(p *pass, stage *config.Stage) *Node {
	var terms []*Node
	for _, name := range stage.Terms() {
		loss := stage.Losses[name]
		q := p.on(loss.Data)
		term := loss.Impl.Loss(q.named(lossScope(name)))
		term = stage.Combine.Impl.Weigh(q.named(lossScope("")), name, term)
		if !term.IsScalar() {
			if texts := q.Texts(); term.Shape().Equal(texts.Shape()) {
				term = Div(ReduceAllSum(Where(IsPositive(texts), term, ZerosLike(term))), ReduceAllSum(texts))
			} else {
				panic(fmt.Errorf("loss %s gives the shape %s, not a scalar or a value per text", name, term.Shape()))
			}
		}
		terms = append(terms, term)
	}
	shares := p.setting("shares", len(terms), func(s *step) any { return s.shares })
	return ReduceAllSum(Mul(Stack(terms, 0), shares))
}

// lossProgram computes a stage's objective, with dropout off.
func (m *Model) lossProgram(stage *config.Stage) *program {
	return &program{model: m, mode: mode{stage: stage}, build: func(p *pass) []*Node {
		return []*Node{objective(p, stage)}
	}}
}

// gradientProgram computes a stage's objective, then the gradient of each of the trace's leaves.
func (m *Model) gradientProgram(mode mode) *program {
	return &program{model: m, mode: mode, build: func(p *pass) []*Node {
		loss := objective(p, mode.stage)
		if p.keepLeavesOf(loss); len(p.leaves) == 0 {
			panic(errors.New("every weight that the losses depend on is frozen"))
		}
		var nodes []*Node
		for _, l := range p.leaves {
			nodes = append(nodes, l.node)
		}
		return append([]*Node{loss}, p.packGradients(autodiff.Gradient(loss, nodes...))...)
	}}
}

// sharesOf returns the weight of each loss in a task that makes up a given part of a step.
func sharesOf(stage *config.Stage, task registry.Task, part float64) []float32 {
	var shares []float32
	for _, name := range stage.Terms() {
		share := 0.0
		if task.Losses == nil || slices.Contains(task.Losses, name) {
			share = part * stage.Losses[name].Weight
		}
		shares = append(shares, float32(share))
	}
	return shares
}

// differentiate runs a gradient program.
func (p *program) differentiate(s *step) (loss float64, g gradient) {
	outputs, t := p.run(s)
	backend := p.model.weights.backend
	g = newGradient()
	for i, l := range t.leaves {
		if g.rates[l.name] = l.rate; l.feed == nil {
			g.dense[l.name] = outputs[1+i]
			for _, f := range t.lookups[l.name] {
				if !t.whole[l.name] {
					g.used[l.name] = append(g.used[l.name], s.meal(f).arrays[0].Values.([]int32)...)
				}
			}
			continue
		}
		g.addRows(l.name, s.meal(l.feed).usage.gradient(backend.Download(outputs[1+i]), l.node.Shape().Dim(1)), 1)
		runtime.Free(outputs[1+i])
	}
	defer runtime.Free(outputs[0])
	return float64(backend.Download(outputs[0])[0]), g
}
