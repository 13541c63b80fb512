package checkpoint

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/sentizoo/sentizoo/internal/safetensors"
)

// Export turns a sequence classifier's weights, under the names in the package comment, into the tensors
// and the config.json that transformers loads. It is the import, run backwards.
func Export(s Shape, labels []string, weights map[string]safetensors.Tensor) (map[string]safetensors.Tensor, []byte, error) {
	f := families[s.Family]
	ex := &exporter{prefix: f.prefix, left: maps.Clone(weights), given: tensors{}}
	mapEncoder(ex, f, s)
	if s.Family != "bert" && s.Family != "albert" { // where the pooler belongs to the head
		ex.prefix = ""
	}
	ex.dense("encoder/pooler", f.pooler, s.Dim, s.Dim)
	ex.prefix = ""
	ex.dense("classifier", f.classifier, s.Dim, len(labels))
	for _, name := range slices.Sorted(maps.Keys(ex.left)) {
		ex.err = errors.Join(ex.err, fmt.Errorf("%s has no place for the weight %s", s.Family, name))
	}
	description, err := json.MarshalIndent(describe(s, labels), "", "  ")
	return ex.given, description, errors.Join(ex.err, err)
}

type exporter struct {
	prefix      string
	left, given tensors
	err         error
}

func (ex *exporter) move(ours, theirs string, dims ...int) bool {
	t := ex.left[ours]
	delete(ex.left, ours)
	if !slices.Equal(t.Dims, dims) {
		ex.err = errors.Join(ex.err, fmt.Errorf("the weight %s has the shape %v, not %v", ours, t.Dims, dims))
		return false
	}
	ex.given[ex.prefix+theirs] = t
	return true
}

func (ex *exporter) dense(ours, theirs string, in, out int) {
	if ex.move(ours+"/weight", theirs+".weight", in, out) {
		t := safetensors.Tensor{Dims: []int{out, in}, Values: make([]float32, in*out)}
		transpose(t.Values, ex.given[ex.prefix+theirs+".weight"].Values, in, out)
		ex.given[ex.prefix+theirs+".weight"] = t
	}
	ex.move(ours+"/bias", theirs+".bias", out)
}

// describe returns what config.json holds.
func describe(s Shape, labels []string) map[string]any {
	names, ids := map[int]string{}, map[string]int{}
	for id, label := range labels {
		names[id], ids[label] = label, id
	}
	activation := map[string]string{"gelu": "gelu", "gelu_tanh": "gelu_new", "relu": "relu"}[s.Activation]
	c := map[string]any{
		"model_type": s.Family, "architectures": []string{families[s.Family].class + "ForSequenceClassification"},
		"id2label": names, "label2id": ids, "vocab_size": s.Vocabulary, "max_position_embeddings": s.Positions,
		"pad_token_id": max(s.PositionOffset-1, 0),
	}
	own := map[string]any{
		"hidden_size": s.Dim, "num_hidden_layers": s.Layers, "num_attention_heads": s.Heads, "intermediate_size": s.Inner,
		"hidden_act": activation, "type_vocab_size": s.Segments, "layer_norm_eps": s.Epsilon,
	}
	switch s.Family {
	case "albert":
		own["embedding_size"] = s.EmbeddingDim
	case "distilbert":
		own = map[string]any{"dim": s.Dim, "n_layers": s.Layers, "n_heads": s.Heads, "hidden_dim": s.Inner, "activation": activation}
	}
	maps.Copy(c, own)
	return c
}
