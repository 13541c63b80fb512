package zoo

import (
	"context"
	"fmt"

	"github.com/sentizoo/sentizoo/internal/engine"
	"github.com/sentizoo/sentizoo/registry"
)

// A Word is a part of a text, with its Weight for the predicted label and any layer's Attention to it.
type Word = engine.Word

// An Explanation is a prediction with the words that drove it.
type Explanation struct {
	Prediction
	Text  string `json:"text"`
	Words []Word `json:"words"`
}

// MaxExplained is the length in bytes of the longest text that is explained.
const MaxExplained = 1 << 16

// Explain predicts a row, and weighs each word by how far the log-odds of the label fall without it. That
// reads the text once for each word, so in a long text neighbouring words are weighed together.
func (m *Model) Explain(ctx context.Context, row Row) (Explanation, error) {
	rows := located([]Row{row})
	if len(row.Text) > MaxExplained {
		return Explanation{}, fmt.Errorf("%s: the text has %d bytes, and at most %d are explained", rows[0].Where(), len(row.Text), MaxExplained)
	}
	answers, err := m.engine.Predict(ctx, rows)
	if err != nil {
		return Explanation{}, err
	}
	words, err := m.engine.Explain(ctx, rows[0], answers[0].Class)
	return Explanation{m.prediction(answers[0]), row.Text, append([]Word{}, words...)}, err
}

// A Summary lists words under headings.
type Summary = registry.Summary

// Summaries returns what the model's layers say they have learned, such as the words in SDA's memories.
// Most models have none.
func (m *Model) Summaries(ctx context.Context) ([]Summary, error) { return m.engine.Summaries(ctx) }
