package checkpoint

import (
	"context"
	"fmt"
	"slices"

	"github.com/sentizoo/sentizoo/internal/safetensors"
)

// Weights reads the tensors afresh, under the names in the package comment.
// A missing, unexpected or wrongly shaped tensor is an error. Heads that have
// no use here, such as a token classifier or an untied masked LM, are left out.
func (c *Checkpoint) Weights(ctx context.Context) (map[string]safetensors.Tensor, error) {
	weights, err := readTensors(ctx, c.Repo)
	if err == nil {
		weights, err = c.convert(weights)
	}
	if err != nil {
		return nil, fmt.Errorf("checkpoint %s: %w", c.Repo.Pinned(), err)
	}
	return weights, nil
}

func (c *Checkpoint) convert(original tensors) (tensors, error) {
	f := families[c.Shape.Family]
	im := newImporter(original, f.prefix)
	importEncoder(im, f, c.Shape)
	importClassifier(im, f, c.Shape, len(c.Labels))
	if c.untied {
		im.drop(f.transform+".", f.finalNorm+".")
		im.drop(f.wordBias...)
	} else if im.has(f.transform+".", f.finalNorm+".") {
		importMaskedLM(im, f, c.Shape)
	}
	im.drop(f.harmless...)
	im.drop(harmlessAnywhere...)
	return im.finish()
}

func importEncoder(im *importer, f family, s Shape) {
	im.move("words", "embeddings.word_embeddings.weight", s.Vocabulary, s.EmbeddingDim)
	im.move("encoder/positions", "embeddings.position_embeddings.weight", s.Positions, s.EmbeddingDim)
	if s.Segments > 0 {
		im.move("encoder/segments", "embeddings.token_type_embeddings.weight", s.Segments, s.EmbeddingDim)
	}
	im.norm("encoder/norm", "embeddings.LayerNorm", s.EmbeddingDim)
	if f.project != "" {
		im.dense("encoder/project", f.project, s.EmbeddingDim, s.Dim)
	}
	for n := range s.Layers {
		to, from := fmt.Sprintf("encoder/layer_%d/", n), fmt.Sprintf(f.layer, n)
		im.dense(to+"query", from+f.query, s.Dim, s.Dim)
		im.dense(to+"key", from+f.key, s.Dim, s.Dim)
		im.dense(to+"value", from+f.value, s.Dim, s.Dim)
		im.dense(to+"output", from+f.output, s.Dim, s.Dim)
		im.norm(to+"attention_norm", from+f.attentionNorm, s.Dim)
		im.dense(to+"expand", from+f.expand, s.Dim, s.Inner)
		im.dense(to+"contract", from+f.contract, s.Inner, s.Dim)
		im.norm(to+"output_norm", from+f.outputNorm, s.Dim)
		if s.SharedLayers {
			break
		}
	}
}

func importClassifier(im *importer, f family, s Shape, classes int) {
	if classes > 0 || im.has(f.pooler+".") {
		im.dense("encoder/pooler", f.pooler, s.Dim, s.Dim)
	}
	if classes > 0 {
		im.dense("classifier", f.classifier, s.Dim, classes)
	} else {
		im.drop("classifier.") // of tokens or of choices
	}
}

func importMaskedLM(im *importer, f family, s Shape) {
	im.dense("masked_lm/transform", f.transform, s.Dim, s.EmbeddingDim)
	im.norm("masked_lm/norm", f.finalNorm, s.EmbeddingDim)
	bias := max(0, slices.IndexFunc(f.wordBias, func(name string) bool { return im.has(name) }))
	im.move("masked_lm/bias", f.wordBias[bias], s.Vocabulary)
}
