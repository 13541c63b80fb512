package engine

import (
	"context"
	"io"
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/data"
	"github.com/sentizoo/sentizoo/internal/runtime"
	"github.com/sentizoo/sentizoo/registry"
)

// A Word is a part of a text, and what it does to a prediction.
type Word struct {
	Text  string `json:"text"`
	Start int    `json:"start"` // in bytes
	End   int    `json:"end"`
	// Weight is how far the log-odds of the predicted label fall when the word is left out.
	Weight float64 `json:"weight"`
	// Attention holds the weight that each layer with attention gives the word: one for each class, or
	// just one. It covers the tokens that the model reads at once.
	Attention map[string][]float32 `json:"attention,omitempty"`
}

// The most tokens that are read to explain one text. Past that, neighbouring words are left out together.
const (
	explainSmall = 1 << 20
	explainLarge = 1 << 14 // for a model that is not small
	fewestParts  = 8
)

// Explain weighs the words of a text by what the model says without each of them.
func (m *Model) Explain(ctx context.Context, row data.Row, class int) (words []Word, err error) {
	err = m.use(func() error {
		input := m.Config.Leader(m.Config.Source(m.Config.Output))
		tokens := m.encoders[input].Encode(row.Text, row.Aspect)
		budget := explainSmall
		if m.Record.Multiplied >= smallModel {
			budget = explainLarge
		}
		words = wordsOf(row.Text, tokens.Spans, max(budget/len(tokens.IDs), fewestParts))
		rows := slices.Repeat([]data.Row{row}, 1+len(words))
		for i, word := range words {
			rows[1+i].Text = row.Text[:word.Start] + row.Text[word.End:]
		}
		b, err := m.batchOf(rows)
		if err != nil {
			return err
		}
		first := b.Select([]int{0})
		logits, _, err := m.answer(ctx, nil, b)
		if err != nil {
			return err
		}
		for i := range words {
			words[i].Weight = logOdds(logits[0][0], class) - logOdds(logits[0][1+i], class)
		}
		m.addAttention(words, first, input, tokens.Spans)
		return nil
	})
	return words, err
}

func logOdds(logits []float32, class int) float64 {
	others := slices.Delete(slices.Clone(logits), class, class+1)
	top, total := float64(slices.Max(others)), 0.0
	for _, logit := range others {
		total += math.Exp(float64(logit) - top)
	}
	return float64(logits[class]) - top - math.Log(total)
}

// wordsOf joins tokens into words, and those into at most the given number of parts.
func wordsOf(text string, spans []registry.Span, most int) (parts []Word) {
	var words []Word
	for _, span := range spans {
		start, end := int(span.Start), int(span.End)
		switch last := len(words) - 1; {
		case blank(text[start:end]):
		case last >= 0 && (start < words[last].End || start == words[last].End && insideWord(text, start)):
			words[last].End = max(words[last].End, end)
		default:
			words = append(words, Word{Start: start, End: end})
		}
	}
	for part := range slices.Chunk(words, max(1, ceilDiv(len(words), most))) {
		start, end := part[0].Start, part[len(part)-1].End
		parts = append(parts, Word{Text: text[start:end], Start: start, End: end})
	}
	return parts
}

func blank(text string) bool {
	return !slices.ContainsFunc([]rune(text), func(r rune) bool { return !unicode.IsSpace(r) })
}

// insideWord reports whether a place lies between two letters of a script that is written with spaces.
func insideWord(text string, at int) bool {
	const thai = 0x0e00 // the first script that is not
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	return unicode.IsLetter(before) && unicode.IsLetter(after) && max(before, after) < thai
}

// addAttention gives each word the sum of its tokens' attention. b holds the text alone.
func (m *Model) addAttention(words []Word, b *registry.Batch, input registry.Ref, spans []registry.Span) {
	for name, texts := range b.Tokens {
		texts[0] = texts[0].WithBody(texts[0].Body()[:min(len(texts[0].Body()), room(m.limits(name), texts[0]))])
	}
	t := b.Tokens[input][0]
	for _, layer := range m.Config.Needs(nil, m.Config.Output) {
		if _, ok := m.Config.Model[layer].Impl.(registry.Attender); !ok || m.Config.Leader(m.Config.Source(layer)) != input {
			continue
		}
		outputs, _ := m.program("attention of "+string(layer), nil, func(p *pass) []*graph.Node {
			return []*graph.Node{p.Get(layer + ".attention").States()}
		}).run(newStep(b))
		values, width := m.weights.backend.Download(outputs[0]), outputs[0].Shape().Dim(1)
		runtime.Free(outputs...)
		for i := range words {
			if words[i].Attention == nil {
				words[i].Attention = map[string][]float32{}
			}
			sum := make([]float32, width)
			for token, span := range spans[:len(t.IDs)-t.Tail] {
				if span.Start < span.End && int(span.Start) >= words[i].Start && int(span.End) <= words[i].End {
					for j := range sum {
						sum[j] += values[token*width+j]
					}
				}
			}
			words[i].Attention[string(layer)] = sum
		}
	}
}

// Summaries returns what the model's layers have to say about what they have learned.
func (m *Model) Summaries(ctx context.Context) (all []registry.Summary, err error) {
	err = m.use(func() error {
		r := &run{model: m, Options: Options{Notes: io.Discard}}
		for _, name := range config.Names(m.Config.Model) {
			if s, ok := m.Config.Model[name].Impl.(registry.Summariser); ok {
				summaries, err := s.Summarise(ctx, r.host(string(name)))
				if all = append(all, summaries...); err != nil {
					return err
				}
			}
		}
		return nil
	})
	return all, err
}
