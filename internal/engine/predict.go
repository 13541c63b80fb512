package engine

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/data"
	"github.com/sentizoo/sentizoo/internal/parallel"
	"github.com/sentizoo/sentizoo/internal/suggest"
	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

// A Prediction is the model's answer for one text.
type Prediction struct {
	Class       int       // an index into the model's classes
	Scores      []float64 // each class's probability
	Domain      string
	Truncated   bool
	Unsupported bool
}

// Predict classifies rows. A long text is read in windows, whose logits are averaged.
func (m *Model) Predict(ctx context.Context, rows []data.Row) ([]Prediction, error) {
	predictions := make([]Prediction, len(rows))
	return predictions, m.use(func() error {
		if len(m.Classes()) == 0 {
			return fmt.Errorf("%s has no sequence classifier, so it can tokenize and embed, and be trained with --from, but not predict", m.Config.Name)
		}
		var others []registry.Ref
		if m.Config.Domain != "" {
			others = append(others, m.Config.Domain)
		}
		b, err := m.batchOf(rows)
		if err != nil {
			return err
		}
		values, truncated, err := m.answer(ctx, nil, b, others...)
		if err != nil {
			return err
		}
		inputs := slices.Collect(maps.Values(b.Tokens))
		parallel.Ranges(len(rows), func(from, to int) {
			for i := from; i < to; i++ {
				p := Prediction{Class: nn.Best(values[0][i]), Scores: nn.Probabilities(values[0][i]), Truncated: truncated[i]}
				if math.IsNaN(p.Scores[0]) {
					panic(fmt.Errorf("%s: the model's scores are not finite", rows[i].Where()))
				}
				p.Unsupported = !slices.ContainsFunc(inputs, func(texts []registry.Tokens) bool { return !texts[i].Unreadable })
				if len(others) > 0 {
					p.Domain = m.Domains()[nn.Best(values[1][i])]
				}
				predictions[i] = p
			}
		})
		return nil
	})
}

// Embed returns a layer's pooled value for each row. The default is what the output layer reads.
func (m *Model) Embed(ctx context.Context, rows []data.Row, layer registry.Ref) ([][]float32, error) {
	refs := m.Config.Model[m.Config.Output].In
	if layer = cmp.Or(layer, m.Config.Embed); layer != "" {
		if name, _ := layer.Split(); m.Config.Model[name] == nil {
			return nil, suggest.Unknown("layer", name, config.Names(m.Config.Model))
		}
		refs = []registry.Ref{layer}
	}
	vectors := make([][]float32, len(rows))
	return vectors, m.use(func() error {
		b, err := m.batchOf(rows)
		if err != nil {
			return err
		}
		values, _, err := m.readWhole(ctx, nil, b, refs...)
		for _, part := range values {
			for i := range vectors {
				vectors[i] = append(vectors[i], part[i]...)
			}
		}
		return err
	})
}

// Tokenize returns the ids that the model's first layer reads, with each text cut at its end.
func (m *Model) Tokenize(rows []data.Row) ([][]int32, error) {
	ids, input := make([][]int32, len(rows)), m.Config.Source(m.Config.Output)
	return ids, m.use(func() error {
		for i, t := range m.encode(rows).Tokens[input] {
			ids[i] = t.WithBody(t.Body()[:min(len(t.Body()), room(m.limits(input), t))]).IDs
		}
		return nil
	})
}

// batchOf encodes rows for prediction, after checking their aspects and domains.
func (m *Model) batchOf(rows []data.Row) (*registry.Batch, error) {
	domains := slices.Repeat([]int32{-1}, len(rows))
	known := newClassIndex(m.Domains())
	for i, row := range rows {
		switch {
		case row.Aspect != "" && m.Record.Aspects == NoAspects:
			return nil, fmt.Errorf("%s: has the aspect %q, but the model was trained on whole texts, without aspects", row.Where(), row.Aspect)
		case row.Aspect == "" && m.Record.Aspects == NeedsAspects:
			return nil, fmt.Errorf("%s: has no aspect, but the model was trained on aspects (see --aspect and --aspect-column)", row.Where())
		case row.Domain != "" && m.Config.Domain != "":
			if domains[i] = known.of(row.Domain); domains[i] < 0 {
				return nil, fmt.Errorf("%s: %w", row.Where(), suggest.Unknown("domain", row.Domain, m.Domains()))
			}
		}
	}
	b := m.encode(rows)
	if classifier := m.Config.DomainClassifier(); classifier != "" {
		b.Classes[classifier] = domains
	}
	return b, nil
}

// readWhole evaluates layers on every window of each text, and averages over the windows.
func (m *Model) readWhole(ctx context.Context, stage *config.Stage, b *registry.Batch, refs ...registry.Ref) (values [][][]float32, truncated []bool, err error) {
	windows, owners, truncated := m.windows(b)
	if values, err = m.evaluate(ctx, stage, windows, refs...); err != nil {
		return nil, nil, err
	}
	if windows.Size == b.Size {
		return values, truncated, nil
	}
	counts := make([]float32, b.Size)
	for _, text := range owners {
		counts[text]++
	}
	for j, byWindow := range values {
		values[j] = make([][]float32, b.Size)
		for i, text := range owners {
			if values[j][text] == nil {
				values[j][text] = make([]float32, len(byWindow[i]))
			}
			nn.AddScaled(values[j][text], byWindow[i], 1/counts[text])
		}
	}
	return values, truncated, nil
}
