package engine

import (
	"context"
	"slices"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/parallel"
	"github.com/sentizoo/sentizoo/internal/runtime"
	"github.com/sentizoo/sentizoo/registry"
)

const (
	defaultBatchTokens = 8192
	gpuBatchTokens     = 1 << 14
	maxBatchTokens     = 1 << 17
	batchesAtOnce      = 4 // more would cost memory, and the backend spreads each one over the cores
)

// reader returns the program that computes the pooled values of some layers.
func (m *Model) reader(stage *config.Stage, refs ...registry.Ref) *program {
	name := ""
	for _, ref := range refs {
		name += string(ref) + " "
	}
	return m.program(name, stage, func(p *pass) (outputs []*graph.Node) {
		for _, ref := range refs {
			outputs = append(outputs, p.Get(ref).Pooled())
		}
		return outputs
	})
}

// program returns the model's program of that name, and makes it if there is none.
func (m *Model) program(name string, stage *config.Stage, build func(*pass) []*graph.Node) *program {
	m.mu.Lock()
	defer m.mu.Unlock()
	if stage != nil {
		name += " in " + stage.Precision
	}
	if m.readers[name] == nil {
		m.readers[name] = &program{model: m, mode: mode{stage: stage}, build: build}
	}
	return m.readers[name]
}

// evaluate returns, for each of some layers, the pooled value of each text. The stage may be nil.
func (m *Model) evaluate(ctx context.Context, stage *config.Stage, b *registry.Batch, refs ...registry.Ref) ([][][]float32, error) {
	results := make([][][]float32, len(refs))
	for i := range results {
		results[i] = make([][]float32, b.Size)
	}
	p, parts := m.arrange(stage, b, refs...)

	read := func(part []int, s *step, g *sized) {
		outputs, _ := p.runOn(g, s)
		defer runtime.Free(outputs...)
		for j, output := range outputs {
			values, dim := m.weights.backend.Download(output), output.Shape().Dim(1)
			for k, text := range part {
				results[j][text] = values[k*dim:][:dim:dim]
			}
		}
	}
	if len(parts) == 1 && !p.wish.Sorted && ctx.Err() == nil { // the batch as it is, which spares a short text most of its time
		s := newStep(b)
		read(parts[0], s, p.choose(p.needs(s)))
		return results, nil
	}

	// Batches run side by side, but choose their graphs in turn, so that results repeat exactly.
	turns := make([]chan struct{}, len(parts)+1)
	for i := range turns {
		turns[i] = make(chan struct{})
	}
	close(turns[0])
	choose := func(i int, s *step) *sized {
		defer close(turns[i+1])
		if ctx.Err() != nil {
			return nil
		}
		need := p.needs(s)
		<-turns[i]
		return p.choose(need)
	}
	parallel.For(len(parts), batchesAtOnce, func(i int) {
		s := newStep(b.Select(parts[i]))
		if g := choose(i, s); g != nil {
			read(parts[i], s, g)
		}
	})
	return results, ctx.Err()
}

// arrange starts the backend, and returns the program that evaluates some layers and its batches.
func (m *Model) arrange(stage *config.Stage, b *registry.Batch, refs ...registry.Ref) (*program, [][]int) {
	p, sizes := m.reader(stage, refs...), lengths(b)
	m.start(sum(sizes))
	p.wished.Do(func() { p.wish = m.batching(refs) })
	if !m.weights.backend.GPU {
		return p, divide(sizes, p.wish)
	}
	parts := divide(sizes, registry.Batching{Tokens: max(p.wish.Tokens, gpuBatchTokens), Sorted: p.wish.Sorted})
	p.compileAhead(len(parts), func(i int) *step { return newStep(b.Select(parts[i])) })
	return p, parts
}

// batching combines the wishes of the layers that refs need.
func (m *Model) batching(refs []registry.Ref) registry.Batching {
	all := registry.Batching{Tokens: maxBatchTokens}
	for _, name := range m.Config.Needs(nil, refs...) {
		layer, wish := m.Config.Model[name].Impl, all
		if b, ok := layer.(registry.Batcher); ok {
			wish = b.Batching()
		} else if reads, _ := layer.Forms(); reads == registry.States {
			wish.Tokens = defaultBatchTokens
		}
		all = registry.Batching{Tokens: min(all.Tokens, wish.Tokens), Sorted: all.Sorted || wish.Sorted}
	}
	return all
}

// divide splits texts of the given lengths into batches that hold about as many tokens each.
func divide(lengths []int, wish registry.Batching) [][]int {
	order, total := count(len(lengths)), sum(lengths)
	if wish.Sorted {
		slices.SortStableFunc(order, func(a, b int) int { return lengths[a] - lengths[b] })
	}
	batches := ceilDiv(total, wish.Tokens)
	var parts [][]int
	start, tokens := 0, 0
	for i, text := range order {
		if tokens += lengths[text]; tokens*batches >= (len(parts)+1)*total || i == len(order)-1 {
			parts, start = append(parts, order[start:i+1]), i+1
		}
	}
	return parts
}
