package engine

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/split"
	"github.com/sentizoo/sentizoo/registry"
)

func TestMixedBatchesHoldAboutAsManyTokensEach(t *testing.T) {
	r, lengths := rand.New(rand.NewPCG(1, 1)), make([]int, 6390)
	for i := range lengths {
		lengths[i] = min(512, 1+int(120*r.ExpFloat64()))
	}
	for _, grouped := range []bool{false, true} {
		batches := epochOrder(lengths, 64, grouped, r)
		check.Equal(t, "all texts, once", slices.Sorted(slices.Values(slices.Concat(batches...))), count(len(lengths)))
		for _, batch := range batches {
			own := split.Pick(lengths, batch)
			if uneven := sum(own) > sum(lengths)/100*103/100; len(batch) < 63 || len(batch) > 64 || !grouped && uneven {
				t.Fatalf("a batch has %d texts and %d tokens", len(batch), sum(own))
			}
			if grouped && slices.Max(own) > 100+slices.Min(own) {
				t.Fatalf("a grouped batch has the lengths %v", own)
			}
		}
	}
}

func TestTheNumberOfGraphsIsBounded(t *testing.T) {
	s, r := sizes{}, rand.New(rand.NewPCG(1, 1))
	for range 50000 {
		tokens := 1 + r.IntN(1<<r.IntN(16))
		need := []extent{{tokens, 1, 1}, {1 + tokens/(2+r.IntN(3)), 300, 1}, {1 + tokens/(1+r.IntN(500)), 1, 0}}
		for i, have := range s.Graphs[s.choose(need, false)] {
			if have.Rows < need[i].Rows {
				t.Fatalf("%v does not hold %v", have, need[i])
			}
		}
	}
	if len(s.Graphs) > 120 {
		t.Errorf("batches of every size made %d graphs", len(s.Graphs))
	}
}

func TestLongTexts(t *testing.T) {
	m := &Model{Config: &config.Config{Inputs: map[registry.Ref]*config.Input{"in": {MaxLen: 7, Windows: 2}}}}
	batch := func(lengths ...int) *registry.Batch {
		b := &registry.Batch{Size: len(lengths), Tokens: map[registry.Ref][]registry.Tokens{}}
		for _, n := range lengths {
			t := registry.Tokens{IDs: []int32{-1}, Head: 1, Tail: 2}
			for i := range n {
				t.IDs = append(t.IDs, int32(i))
			}
			t.IDs = append(t.IDs, -2, -3)
			b.Tokens["in"] = append(b.Tokens["in"], t)
		}
		return b
	}
	check.Equal(t, "training keeps the start, the end and the aspect", m.cut(batch(9)).IDs("in"), []int32{-1, 0, 1, 7, 8, -2, -3})
	windows, owners, truncated := m.windows(batch(1, 6, 11))
	check.Equal(t, "windows", windows.IDs("in"), []int32{
		-1, 0, -2, -3,
		-1, 0, 1, 2, -2, -3, -1, 3, 4, 5, -2, -3,
		-1, 0, 1, 2, 3, -2, -3, -1, 7, 8, 9, 10, -2, -3,
	})
	check.Equal(t, "owners", owners, []int{0, 1, 1, 2, 2})
	check.Equal(t, "truncated", truncated, []bool{false, false, true})
}

type noSpecials struct{ registry.Encoder }

func (noSpecials) Special(string) (int32, bool) { return 0, false }

func TestAlign(t *testing.T) { // "unhappy cat" as [CLS] un ##happy cat [SEP], and as two words
	first, second := registry.Span{End: 7}, registry.Span{Start: 8, End: 11}
	pieces := registry.Tokens{IDs: make([]int32, 5), Spans: []registry.Span{{}, first, first, second, {}}, Head: 1, Tail: 1}
	words := registry.Tokens{IDs: []int32{40, 41}, Spans: []registry.Span{first, second}}
	check.Equal(t, "ids", align(words, pieces, noSpecials{}).IDs, []int32{0, 40, 40, 41, 0})
}

func TestSchedule(t *testing.T) {
	for decay, want := range map[string][]float64{
		"none": {1, 2, 2, 2, 2, 2}, "linear": {1, 2, 2, 1.5, 1, 0.5}, "cosine": {1, 2, 2, 1.70711, 1, 0.29289},
	} {
		var got []float64
		for step := range 6 {
			got = append(got, rate(&config.Stage{LearningRate: 2, Warmup: 0.34, Decay: decay}, step, 6))
		}
		check.Close(t, decay, got, want, 1e-5)
	}
}
