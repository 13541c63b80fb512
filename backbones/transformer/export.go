package transformer

import (
	"maps"
	"slices"
	"strings"

	"github.com/sentizoo/sentizoo/internal/checkpoint"
	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

// Shape describes the encoder over a word table as a checkpoint. Only its Unigram tokenizer tells
// XLM-RoBERTa from RoBERTa.
func (e *Encoder) Shape(words registry.Tensor, unigram bool) checkpoint.Shape {
	family := "bert"
	switch {
	case e.Shared:
		family = "albert"
	case e.Segments == 0:
		family = "distilbert"
	case e.PositionOffset > 0 && unigram:
		family = "xlm-roberta"
	case e.PositionOffset > 0:
		family = "roberta"
	}
	return checkpoint.Shape{
		Family: family, Vocabulary: words.Dims[0], EmbeddingDim: words.Dims[1], Dim: e.Dim, Layers: e.Layers, Heads: e.Heads, Inner: e.Inner,
		Positions: e.Positions, PositionOffset: e.PositionOffset, Segments: e.Segments, SharedLayers: e.Shared,
		Activation: e.Activation, PoolerActivation: e.Pooler, Epsilon: e.Epsilon,
	}
}

// Merged returns the weights with LoRA's updates added in: W + scale·A·B.
func (e *Encoder) Merged(weights map[string]registry.Tensor) map[string]registry.Tensor {
	merged := maps.Clone(weights)
	for name, a := range weights {
		if linear, ok := strings.CutSuffix(name, "lora_a"); ok {
			w, b := weights[linear+"weight"], weights[linear+"lora_b"]
			w.Values = slices.Clone(w.Values)
			for i, v := range a.Values {
				nn.AddScaled(w.Values[i/e.Lora*e.Dim:][:e.Dim], b.Values[i%e.Lora*e.Dim:], v*float32(e.LoraScale))
			}
			merged[linear+"weight"] = w
			delete(merged, name)
			delete(merged, linear+"lora_b")
		}
	}
	return merged
}
