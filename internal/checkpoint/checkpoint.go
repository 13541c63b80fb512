// Package checkpoint imports Hugging Face checkpoints of BERT, RoBERTa,
// XLM-RoBERTa, ALBERT and DistilBERT into one naming scheme.
//
// With V words of size E, P positions, S segments, a width of D and C classes,
// and every dense weight as [in, out]:
//
//	words                             [V, E]
//	encoder/positions                 [P, E]
//	encoder/segments                  [S, E], if S > 0
//	encoder/norm/{gain,bias}          [E]
//	encoder/project/{weight,bias}     E to D, in ALBERT
//	encoder/layer_N/{query,key,value,output,expand,contract}/{weight,bias}
//	encoder/layer_N/{attention_norm,output_norm}/{gain,bias}
//
// Shared layers are stored once, as layer_0. These parts are each whole or absent:
//
//	encoder/pooler/{weight,bias}      D to D, under the sequence classifier
//	classifier/{weight,bias}          D to C
//	masked_lm/transform/{weight,bias} D to E, with masked_lm/norm/{gain,bias} [E]
//	                                  and masked_lm/bias [V]; the decoder is words
package checkpoint

import (
	"context"
	"fmt"
	"io"

	"github.com/sentizoo/sentizoo/internal/hub"
)

// Shape describes an encoder.
type Shape struct {
	Family           string // bert, roberta, xlm-roberta, albert or distilbert
	Vocabulary       int
	EmbeddingDim     int // equal to Dim but in ALBERT
	Dim              int
	Layers           int
	Heads            int
	Inner            int // the width of the feed-forward block
	Positions        int // rows of the position table, the offset included
	PositionOffset   int // the first token's row: 2 for the RoBERTas
	Segments         int // 0 for DistilBERT
	SharedLayers     bool
	Activation       string // gelu, gelu_tanh or relu
	PoolerActivation string // tanh, or relu for DistilBERT
	Epsilon          float64
}

// Checkpoint is a pretrained encoder whose weights are yet to be read.
type Checkpoint struct {
	Repo   *hub.Repo
	Shape  Shape
	Labels []string // in id order; nil unless it is a sequence classifier

	untied bool // its masked-LM decoder is not the word table
}

// Open reads the config.json of a Hugging Face id or a folder.
// Downloads are shown on progress, unless it is nil.
func Open(ctx context.Context, idOrFolder string, progress io.Writer) (*Checkpoint, error) {
	repo, err := hub.Open(ctx, idOrFolder, progress)
	if err != nil {
		return nil, err
	}
	raw, err := repo.ReadFile(ctx, "config.json")
	if err != nil {
		return nil, err
	}
	c, err := parseConfig(raw)
	if err != nil {
		return nil, fmt.Errorf("%s: config.json: %w", idOrFolder, err)
	}
	c.Repo = repo
	return c, nil
}
