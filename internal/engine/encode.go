package engine

import (
	"fmt"
	"slices"

	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/data"
	"github.com/sentizoo/sentizoo/internal/parallel"
	"github.com/sentizoo/sentizoo/registry"
)

// encode tokenises rows on every core, and leaves them whole.
func (m *Model) encode(rows []data.Row) *registry.Batch {
	b := &registry.Batch{Size: len(rows), Tokens: map[registry.Ref][]registry.Tokens{}, Classes: map[registry.Ref][]int32{}}
	inputs := config.Names(m.Config.Inputs)
	aligning := slices.ContainsFunc(inputs, func(name registry.Ref) bool { return m.Config.Leader(name) != name })
	for _, name := range inputs {
		b.Tokens[name] = make([]registry.Tokens, len(rows))
	}
	parallel.Ranges(len(rows), func(from, to int) {
		for _, name := range inputs {
			texts, encode := b.Tokens[name], m.encoders[name].Encode
			if quick, ok := m.encoders[name].(registry.QuickEncoder); ok && !aligning {
				encode = quick.EncodeWithoutSpans
			}
			for i := from; i < to; i++ {
				texts[i] = encode(rows[i].Text, rows[i].Aspect)
			}
		}
		for _, name := range inputs {
			for i, leader := from, m.Config.Leader(name); leader != name && i < to; i++ {
				b.Tokens[name][i] = align(b.Tokens[name][i], b.Tokens[leader][i], m.encoders[name])
			}
		}
		for _, name := range inputs {
			texts, limits := b.Tokens[name], m.limits(name)
			for i := from; i < to; i++ {
				if texts[i].Spans = nil; room(limits, texts[i]) < 1 {
					panic(fmt.Errorf("%s: the aspect alone fills the %d tokens of input %s", rows[i].Where(), limits.MaxLen, name))
				}
			}
		}
	})
	return b
}

// unlabelled encodes rows as training does, with no class known.
func (m *Model) unlabelled(rows []data.Row) *registry.Batch {
	b := m.cut(m.encode(rows))
	for name := range m.Config.Model {
		if m.Config.Classifier(name) != nil {
			b.Classes[name] = slices.Repeat([]int32{-1}, b.Size)
		}
	}
	return b
}

// align gives, for each token of the leader, the token of t at the same place in the text.
func align(t, leader registry.Tokens, encoder registry.Encoder) registry.Tokens {
	unknown, _ := encoder.Special("unknown")
	leader.IDs = slices.Repeat([]int32{unknown}, len(leader.IDs))
	at, end := t.Head, len(t.IDs)-t.Tail
	for i := leader.Head; i < len(leader.IDs)-leader.Tail; i++ {
		span := leader.Spans[i]
		for at < end && t.Spans[at].End <= span.Start {
			at++
		}
		if at < end && t.Spans[at].Start < span.End {
			leader.IDs[i] = t.IDs[at]
		}
	}
	return leader
}

func (m *Model) limits(input registry.Ref) *config.Input {
	return m.Config.Inputs[m.Config.Leader(input)]
}

// room is how many tokens of the text itself fit beside the special tokens and the aspect.
func room(limits *config.Input, t registry.Tokens) int {
	return limits.MaxLen - t.Head - t.Tail
}

// shorten cuts the middle out of a text that has more than room tokens.
func shorten(t registry.Tokens, room int) registry.Tokens {
	body := t.Body()
	if len(body) <= room {
		return t
	}
	return t.WithBody(body[:room-room/2], body[len(body)-room/2:])
}

// cut shortens the texts of a batch, in place, to what the model reads at once.
func (m *Model) cut(b *registry.Batch) *registry.Batch {
	for name, texts := range b.Tokens {
		for i, t := range texts {
			texts[i] = shorten(t, room(m.limits(name), t))
		}
	}
	return b
}

// windows splits each long text into windows of equal length. It returns them as a batch, the text
// that each belongs to, and whether each text was too long even for that.
func (m *Model) windows(b *registry.Batch) (windows *registry.Batch, owners []int, truncated []bool) {
	counts := slices.Repeat([]int{1}, b.Size)
	truncated = make([]bool, b.Size)
	for name, texts := range b.Tokens {
		limits := m.limits(name)
		for i, t := range texts {
			room, most := room(limits, t), limits.Windows
			if len(t.Body()) > room*most {
				texts[i], truncated[i] = shorten(t, room*most), true
			}
			counts[i] = max(counts[i], ceilDiv(len(texts[i].Body()), room))
		}
	}
	for i, count := range counts {
		for range count {
			owners = append(owners, i)
		}
	}
	if len(owners) == b.Size {
		return b, owners, truncated
	}
	windows = b.Select(owners)
	for _, texts := range windows.Tokens {
		part := 0
		for i, t := range texts {
			count, body := counts[owners[i]], t.Body()
			if count > 1 && len(body) >= count {
				texts[i] = t.WithBody(body[part*len(body)/count : (part+1)*len(body)/count])
			}
			part = (part + 1) % count
		}
	}
	return windows, owners, truncated
}

// lengths counts the tokens of each text, in the input that has the most.
func lengths(b *registry.Batch) []int {
	lengths := make([]int, b.Size)
	for _, texts := range b.Tokens {
		for i, t := range texts {
			lengths[i] = max(lengths[i], len(t.IDs))
		}
	}
	return lengths
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func sum(values []int) int {
	total := 0
	for _, v := range values {
		total += v
	}
	return total
}

// count returns 0, 1, ..., n-1.
func count(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}
