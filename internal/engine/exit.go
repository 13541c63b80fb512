package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/suggest"
	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

// answer is readWhole for the model's calibrated logits, and then for other layers. Where the model has
// an exit, the output layer reads only the texts that the exit is unsure of.
func (m *Model) answer(ctx context.Context, stage *config.Stage, b *registry.Batch, others ...registry.Ref) (values [][][]float32, truncated []bool, err error) {
	exit := m.Config.Exit
	first := cmp.Or(exit.At, m.Config.Output)
	if values, truncated, err = m.readWhole(ctx, stage, b, append([]registry.Ref{first}, others...)...); err != nil {
		return nil, nil, err
	}
	logits := values[0]
	if m.cool(first, logits); first == m.Config.Output {
		return values, truncated, nil
	}
	tokens := lengths(b)
	unsure := slices.DeleteFunc(count(b.Size), func(i int) bool {
		return tokens[i] >= exit.Shortest && slices.Max(nn.Probabilities(logits[i])) >= exit.Confidence
	})
	better, _, err := m.readWhole(ctx, stage, b.Select(unsure), m.Config.Output)
	if err != nil {
		return nil, nil, err
	}
	m.cool(m.Config.Output, better[0])
	for i, text := range unsure {
		logits[text] = better[0][i]
	}
	return values, truncated, nil
}

// checkExit refuses an exit whose logits could not stand in for the output layer's.
func (m *Model) checkExit() error {
	if at := m.Config.Exit.At; at != "" && !slices.Equal(m.classesOf(at), m.Classes()) {
		return fmt.Errorf("the exit %s has the classes [%s], but the output layer has [%s]; a stage must train each on the same labels",
			at, suggest.List(m.classesOf(at)), suggest.List(m.Classes()))
	}
	return nil
}
