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
	mapEncoder(im, f, c.Shape)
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

// A mapper moves weights between our names and a family's, one way or the other.
type mapper interface {
	move(ours, theirs string, dims ...int) bool
	dense(ours, theirs string, in, out int)
}

func mapNorm(m mapper, ours, theirs string, dim int) {
	m.move(ours+"/gain", theirs+".weight", dim)
	m.move(ours+"/bias", theirs+".bias", dim)
}

func mapEncoder(m mapper, f family, s Shape) {
	m.move("words", "embeddings.word_embeddings.weight", s.Vocabulary, s.EmbeddingDim)
	m.move("encoder/positions", "embeddings.position_embeddings.weight", s.Positions, s.EmbeddingDim)
	if s.Segments > 0 {
		m.move("encoder/segments", "embeddings.token_type_embeddings.weight", s.Segments, s.EmbeddingDim)
	}
	mapNorm(m, "encoder/norm", "embeddings.LayerNorm", s.EmbeddingDim)
	if f.project != "" {
		m.dense("encoder/project", f.project, s.EmbeddingDim, s.Dim)
	}
	for n := range s.Layers {
		ours, theirs := fmt.Sprintf("encoder/layer_%d/", n), fmt.Sprintf(f.layer, n)
		m.dense(ours+"query", theirs+f.query, s.Dim, s.Dim)
		m.dense(ours+"key", theirs+f.key, s.Dim, s.Dim)
		m.dense(ours+"value", theirs+f.value, s.Dim, s.Dim)
		m.dense(ours+"output", theirs+f.output, s.Dim, s.Dim)
		mapNorm(m, ours+"attention_norm", theirs+f.attentionNorm, s.Dim)
		m.dense(ours+"expand", theirs+f.expand, s.Dim, s.Inner)
		m.dense(ours+"contract", theirs+f.contract, s.Inner, s.Dim)
		mapNorm(m, ours+"output_norm", theirs+f.outputNorm, s.Dim)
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
	mapNorm(im, "masked_lm/norm", f.finalNorm, s.EmbeddingDim)
	bias := max(0, slices.IndexFunc(f.wordBias, func(name string) bool { return im.has(name) }))
	im.move("masked_lm/bias", f.wordBias[bias], s.Vocabulary)
}
