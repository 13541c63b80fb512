package heads_test

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/sentizoo/sentizoo/heads"
	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/engine"
	"github.com/sentizoo/sentizoo/internal/fixture"
	"github.com/sentizoo/sentizoo/registry"
	"github.com/sentizoo/sentizoo/zoo"
)

const memory, matched = 4, 2

// sda has a source memory with one word from each of several texts, so that no match is a tie.
func sda(t *testing.T, set ...string) *engine.Probe {
	p := fixture.Probe(t, check.Must(config.Load("sda", append(set,
		"model={embed: {dim: 5}, cnn: {filters: 2}, can: {memory: 4, match: 2}}", "data.train.validation=0")...)), check.Backends()[0])
	_, encoder := p.Source("can")
	ids := encoder.Encode("book dull plot kettle week film acted music", "").IDs
	copy(p.Layer("can").(*heads.CategoryAttention).Words[0], ids[:memory])
	copy(p.Layer("can").(*heads.CategoryAttention).Words[1], ids[memory:])
	return p
}

// categoryAttention is equations 2 to 4 in plain loops. It returns a text's states, and each class's attention.
func categoryAttention(p *engine.Probe, ids []int32, ofSource bool) (x, attention [][]float64) {
	table, w, bias := fixture.Matrix(p, "embed/table"), fixture.Matrix(p, "can/attention/weight"), fixture.Matrix(p, "can/attention/bias")[0]
	for _, id := range ids {
		x = append(x, table[id])
	}
	for class, words := range p.Layer("can").(*heads.CategoryAttention).Words {
		rows := slices.Clone(fixture.Matrix(p, "can/target")[class*memory:][:memory])
		for i, id := range words {
			if ofSource {
				rows[i] = table[id]
			}
		}
		likeness := func(row []float64) (most float64) {
			most = -1
			for _, state := range x {
				most = max(most, floats.Dot(row, state)/floats.Norm(row, 2)/floats.Norm(state, 2))
			}
			return most
		}
		slices.SortStableFunc(rows, func(a, b []float64) int { return cmp.Compare(likeness(b), likeness(a)) })
		attention = append(attention, make([]float64, len(x)))
		for _, query := range rows[:matched] {
			scores := make([]float64, len(x))
			for l, state := range x {
				for j, q := range query {
					sum := bias[j]
					for i, v := range state {
						sum += v * w[i][j]
					}
					scores[l] += q * math.Tanh(sum)
				}
			}
			floats.AddScaled(attention[class], 1.0/matched, softmax(scores))
		}
	}
	return x, attention
}

func TestCategoryAttention(t *testing.T) {
	p := sda(t)
	b := p.Training("train")
	for i, got := range check.Must(p.Evaluate(t.Context(), b, "can")) {
		x, attention := categoryAttention(p, b.Tokens["words"][i].IDs, true)
		want := make([]float64, len(got))
		for l, state := range x {
			floats.AddScaled(want, attention[0][l]+attention[1][l], state)
		}
		check.Close(t, "value", got, want, 1e-5)
	}
}

func TestDistributionLoss(t *testing.T) {
	divergence := func(s, q []float64) (sum float64) {
		for l := range s {
			sum += s[l] * math.Log((s[l]+1e-4)/(q[l]+1e-4))
		}
		return sum
	}
	over := func(p *engine.Probe, role registry.Role, term func(ids []int32) float64) (mean float64) {
		for _, tokens := range p.Training(role).Tokens["words"] {
			mean += term(tokens.IDs) / float64(p.Training(role).Size)
		}
		return mean
	}
	const only = "stages.adapt.losses={label: {weight: 1e-30}, align: null, attention: {weight: 1}}"
	p := sda(t, only, "stages.adapt.losses.attention.mode=align")
	checkLoss(t, p, over(p, "target", func(ids []int32) float64 {
		_, source := categoryAttention(p, ids, true)
		_, own := categoryAttention(p, ids, false)
		return divergence(source[0], own[0]) + divergence(source[1], own[1])
	}))

	p = sda(t, only, "stages.adapt.losses.attention.mode=separate")
	apart := func(ofSource bool) func(ids []int32) float64 {
		return func(ids []int32) float64 {
			_, s := categoryAttention(p, ids, ofSource)
			return divergence(s[0], s[1]) + divergence(s[1], s[0])
		}
	}
	got, _ := p.Gradient()
	check.Close(t, "separate", []float64{got}, []float64{-over(p, "train", apart(true)) - over(p, "target", apart(false))}, 1e-5)
}

func TestTheMemoryHoldsTheWordsOfEachOfThreeClasses(t *testing.T) {
	var rows []zoo.Row
	for label, text := range map[string]string{"bad": "awful awful poor", "fair": "okay okay plain", "good": "great great fine"} {
		rows = append(rows, zoo.Row{Text: "it is " + text, Label: label}, zoo.Row{Text: text + " it was", Label: label})
	}
	for _, backbone := range []string{"model.can.in=[embed]", "model={states: {type: lstm, in: [embed], dim: 3}, can: {in: [states]}}"} {
		m := check.Must(zoo.Train(t.Context(), "sda", zoo.TrainOptions{
			Data: zoo.Rows(rows), Target: zoo.Rows(fixture.Target()), Backend: "go", Epochs: 1,
			Set: []string{"model={embed: {dim: 4}, cnn: {filters: 2}, can: {memory: 2}}", "data.train.validation=0", backbone},
		}))
		summaries := check.Must(m.Summaries(t.Context()))
		check.Equal(t, "the source's, and the target's before and after", len(summaries), 3)
		check.Equal(t, "words", summaries[0].Words, [][]string{{"awful", "poor"}, {"okay", "plain"}, {"great", "fine"}})
		sums := make([]float64, 3)
		for _, word := range check.Must(m.Explain(t.Context(), zoo.Row{Text: "It was great, really."})).Words {
			floats.Add(sums, fixture.Wide(word.Attention["can"]))
		}
		check.Close(t, "each class's attention", sums, []float64{1, 1, 1}, 1e-5)
	}
}
