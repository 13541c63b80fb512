package engine

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/internal/parallel"
	"github.com/sentizoo/sentizoo/internal/runtime"
	"github.com/sentizoo/sentizoo/registry"
)

// A program is a function of the model, with a graph for each size of batch that it has met.
type program struct {
	model *Model
	mode  mode
	build func(p *pass) []*graph.Node

	wished sync.Once
	wish   registry.Batching // of the layers that a reader needs

	mu     sync.Mutex
	survey *trace // a first trace, never compiled, which shows what the function reads
	sizes  sizes
	graphs []*sized

	ahead     sync.WaitGroup // graphs that are being compiled before their first use
	compiling atomic.Int64   // nanoseconds in all
}

// sized is a program's graph for one size. It is compiled when it first runs.
type sized struct {
	extents []extent // of the survey's fed arrays, in order
	mu      sync.Mutex
	trace   *trace
}

// surveyed traces the function once, to learn its feeds and create its weights.
func (p *program) surveyed(s *step) *trace {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.survey == nil {
		t := newTrace(p, s, nil)
		defer t.graph.Finalize()
		p.build(t.root())
		p.survey, t.step = t, nil
	}
	return p.survey
}

// needs does a step's work on the host, and returns the sizes of the results.
func (p *program) needs(s *step) []extent {
	var need []extent
	for _, f := range p.surveyed(s).feeds {
		for _, a := range s.meal(f).arrays {
			need = append(need, extent{rowsOf(a), widthOf(a), a.Tokens})
		}
	}
	return need
}

// choose returns a graph for arrays of the needed sizes.
func (p *program) choose(need []extent) *sized {
	p.mu.Lock()
	defer p.mu.Unlock()
	i := p.sizes.choose(need, p.model.weights.backend.GPU)
	for _, extents := range p.sizes.Graphs[len(p.graphs):] {
		p.graphs = append(p.graphs, &sized{extents: extents})
	}
	return p.graphs[i]
}

func (p *program) compiled(g *sized, s *step) *trace {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.trace == nil {
		extents, rest := map[string][]extent{}, g.extents
		for _, f := range p.survey.feeds {
			n := len(s.meal(f).arrays)
			extents[f.key], rest = rest[:n], rest[n:]
		}
		defer func(start time.Time) { p.compiling.Add(int64(time.Since(start))) }(time.Now())
		g.trace = p.compile(s, extents)
	}
	return g.trace
}

// compile traces the function, and then again for each graph that a step needs, with only the parameters that graphs read.
func (p *program) compile(s *step, extents map[string][]extent) *trace {
	t := newTrace(p, s, extents)
	outputs := p.build(t.root())
	t.step, t.answers = nil, t.answersAmong(outputs)
	t.read = t.parametersRead(outputs)
	t.planMemory()
	again := func() (*trace, []*graph.Node) {
		other := newTrace(p, s, extents)
		other.read = t.read
		defer func() { other.step = nil }()
		return other, p.build(other.root())
	}
	for i := range t.rounds {
		other, _ := again()
		t.rounds[i] = other.rounds[i]
	}
	switch {
	case t.answers != nil:
	case slices.Contains(t.read, false):
		_, t.final = again()
	default:
		t.final = outputs
	}
	all := t.results()
	parallel.For(len(all), 0, func(i int) {
		if err := all[i].graph().Compile(all[i]...); err != nil {
			panic(err)
		}
	})
	return t
}

// runOn runs a step on a graph that fits it. The caller frees the results.
func (p *program) runOn(g *sized, s *step) ([]runtime.Buffer, *trace) {
	t := p.compiled(g, s)
	return t.execute(s), t
}

func (p *program) run(s *step) ([]runtime.Buffer, *trace) { return p.runOn(p.choose(p.needs(s)), s) }

func (p *program) close() {
	p.ahead.Wait()
	for _, g := range p.graphs {
		if g.trace != nil {
			g.trace.graph.Finalize()
			for _, r := range g.trace.results() {
				r.graph().Finalize()
			}
		}
	}
}
