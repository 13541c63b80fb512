package heads

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/sentizoo/sentizoo/internal/vectors"
	"github.com/sentizoo/sentizoo/registry"
)

// These methods fill the category memory, and read it out.

// Prepare picks each class's words by equation 1, one class against the rest, with add-one smoothing.
func (c *CategoryAttention) Prepare(ctx context.Context, h registry.Host) error {
	input, encoder := h.Source(h.Self())
	b := h.Training(c.Data)
	if slices.Contains(b.Classes[c.Of], -1) {
		return fmt.Errorf("no stage trains %s on the %s data, so its words cannot be counted", c.Of, c.Data)
	}
	_, c.Classes = h.Layer(c.Of).(registry.Classifier).Labels()
	counts, totals := make([]map[int32]float64, len(c.Classes)), make([]float64, encoder.Size())
	for class := range counts {
		counts[class] = map[int32]float64{}
	}
	for i, t := range b.Tokens[input] {
		for _, id := range t.Body() {
			counts[b.Classes[c.Of][i]][id]++
			totals[id]++
		}
	}
	words := ordinary(encoder)
	c.Words = make([][]int32, len(c.Classes))
	for class, own := range counts {
		ratios := make([]float64, len(totals))
		for _, id := range words {
			ratios[id] = math.Log1p(own[id]) - math.Log1p(totals[id]-own[id])
		}
		slices.SortFunc(words, func(a, b int32) int { return cmp.Or(cmp.Compare(ratios[b], ratios[a]), cmp.Compare(a, b)) })
		c.Words[class] = slices.Repeat(words, 1+c.Memory/len(words))[:c.Memory]
	}
	if c.Shared {
		return nil
	}
	// The target's memory is kept as it starts too, for Summarise.
	states, err := h.Evaluate(ctx, b.Words(words[:1]), h.Self()+".input")
	if err != nil {
		return err
	}
	rows, dim := len(c.Words)*c.Memory, len(states[0])
	start := registry.Tensor{Dims: []int{rows, dim}, Values: make([]float32, rows*dim)}
	targetStart(h.Rand(), start)
	h.SetWeight("target", registry.Tensor{Dims: start.Dims, Values: slices.Clone(start.Values)})
	h.SetWeight("target_start", start)
	return nil
}

var mark = regexp.MustCompile(`^(<.+>|\[.+\])$`)

// ordinary lists the ids of a vocabulary, but for those of marks such as <unknown> and [CLS].
func ordinary(encoder registry.Encoder) (ids []int32) {
	for id := range int32(encoder.Size()) {
		if !mark.MatchString(encoder.Token(id)) {
			ids = append(ids, id)
		}
	}
	return ids
}

// shown is how many words of a class are listed.
const shown = 12

// Summarise gives the paper's Tables 1 and 4.
func (c *CategoryAttention) Summarise(ctx context.Context, h registry.Host) ([]registry.Summary, error) {
	_, encoder := h.Source(h.Self())
	summary := func(title string, id func(class, row int) int32) registry.Summary {
		s := registry.Summary{Title: title, Headings: c.Classes, Words: make([][]string, len(c.Words))}
		for class := range c.Words {
			for row := range min(shown, c.Memory) {
				s.Words[class] = append(s.Words[class], encoder.Token(id(class, row)))
			}
		}
		return s
	}
	all := []registry.Summary{summary("The source memory's words", func(class, row int) int32 { return c.Words[class][row] })}
	if c.Shared {
		return all, nil
	}
	ids := ordinary(encoder)
	states, err := h.Evaluate(ctx, h.Encode("").Words(ids), h.Self()+".input")
	if err != nil {
		return nil, err
	}
	table := vectors.Table{Dim: len(states[0]), Values: slices.Concat(states...)}
	for _, memory := range [][2]string{{"target_start", "before"}, {"target", "after"}} {
		w, _ := h.Weight(memory[0])
		all = append(all, summary("The words nearest the target memory "+memory[1]+" training", func(class, row int) int32 {
			return ids[table.Nearest(w.Values[(class*c.Memory+row)*table.Dim:][:table.Dim], 1)[0].Row]
		}))
	}
	return all, nil
}
