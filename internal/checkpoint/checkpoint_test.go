package checkpoint

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sentizoo/sentizoo/internal/safetensors"
)

type settings = map[string]any

func tiny(name string) string { return filepath.Join("..", "..", "testdata", "checkpoints", name) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func load(t *testing.T, folder string) (*Checkpoint, tensors, error) {
	c, err := Open(t.Context(), folder, nil)
	if err != nil {
		return nil, nil, err
	}
	weights, err := c.Weights(t.Context())
	return c, weights, err
}

func original(t *testing.T, name string) tensors {
	weights, err := readShard(filepath.Join(tiny(name), weightsFile))
	check(t, err)
	return weights
}

func writeJSON(t *testing.T, path string, value any) {
	raw, err := json.Marshal(value)
	check(t, err)
	check(t, os.WriteFile(path, raw, 0o600))
}

// variant writes a tiny checkpoint's config with changes, and the given files of weights.
func variant(t *testing.T, name string, changes settings, files map[string]tensors) string {
	folder := t.TempDir()
	raw, err := os.ReadFile(filepath.Join(tiny(name), "config.json"))
	check(t, err)
	var config settings
	check(t, json.Unmarshal(raw, &config))
	maps.Copy(config, changes)
	writeJSON(t, filepath.Join(folder, "config.json"), config)
	for file, weights := range files {
		var data bytes.Buffer
		check(t, safetensors.Write(&data, weights, safetensors.Float32, nil))
		check(t, os.WriteFile(filepath.Join(folder, file), data.Bytes(), 0o600))
	}
	return folder
}

func TestFamilies(t *testing.T) {
	for name, differ := range map[string]func(*Shape){
		"bert":        func(*Shape) {},
		"roberta":     func(s *Shape) { s.Positions, s.PositionOffset, s.Segments, s.Epsilon = 98, 2, 1, 1e-5 },
		"xlm-roberta": func(s *Shape) { s.Positions, s.PositionOffset, s.Segments, s.Epsilon = 98, 2, 1, 1e-5 },
		"albert":      func(s *Shape) { s.EmbeddingDim, s.SharedLayers, s.Activation = 8, true, "gelu_tanh" },
		"distilbert":  func(s *Shape) { s.Segments, s.PoolerActivation = 0, "relu" },
	} {
		for folder, head := range map[string]string{name: "classifier/weight", name + "-mlm": "masked_lm/bias"} {
			c, weights, err := load(t, tiny(folder))
			check(t, err)
			want := Shape{
				Family: name, Vocabulary: weights["words"].Dims[0], EmbeddingDim: 16, Dim: 16, Layers: 2, Heads: 2, Inner: 32,
				Positions: 96, Segments: 2, Activation: "gelu", PoolerActivation: "tanh", Epsilon: 1e-12,
			}
			if differ(&want); c.Shape != want {
				t.Errorf("%s: got %+v, want %+v", folder, c.Shape, want)
			}
			if _, ok := weights[head]; !ok || len(weights) != len(original(t, folder)) {
				t.Errorf("%s: imported %v", folder, slices.Sorted(maps.Keys(weights)))
			}
			if slices.Equal(c.Labels, []string{"negative", "positive"}) != (folder == name) {
				t.Errorf("%s: labels %v", folder, c.Labels)
			}
		}
	}
}

func TestDenseWeightsAreTransposed(t *testing.T) {
	_, weights, err := load(t, tiny("bert"))
	check(t, err)
	got, from := weights["encoder/layer_1/expand/weight"], original(t, "bert")["bert.encoder.layer.1.intermediate.dense.weight"]
	if !slices.Equal(got.Dims, []int{16, 32}) {
		t.Fatalf("shape %v", got.Dims)
	}
	for i, v := range got.Values {
		if want := from.Values[i%32*16+i/32]; v != want {
			t.Fatalf("value %d is %v, want %v", i, v, want)
		}
	}
}

func TestOldShardedCheckpointWithExtras(t *testing.T) {
	_, want, err := load(t, tiny("bert-mlm"))
	check(t, err)
	old := strings.NewReplacer("LayerNorm.weight", "LayerNorm.gamma", "LayerNorm.bias", "LayerNorm.beta", "bert.", "")
	files := map[string]tensors{"a": {}, "b": {}}
	index := map[string]string{}
	for name, tensor := range original(t, "bert-mlm") {
		name = old.Replace(name)
		index[name] = string("ab"[len(name)%2])
		files[index[name]][name] = tensor
	}
	for _, extra := range []string{"embeddings.position_ids", "cls.seq_relationship.bias", "cls.predictions.decoder.weight", "cls.predictions.decoder.bias"} {
		files["a"][extra] = want["words"]
	}
	folder := variant(t, "bert-mlm", nil, files)
	writeJSON(t, filepath.Join(folder, indexFile), settings{"weight_map": index})
	if _, got, err := load(t, folder); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("the weights differ; error %v", err)
	}
}

func TestUnusableHeadsAreLeftOut(t *testing.T) {
	for name, changes := range map[string]settings{
		"bert":        {"architectures": []string{"BertForTokenClassification"}},
		"roberta-mlm": {"tie_word_embeddings": false},
	} {
		_, weights, err := load(t, variant(t, name, changes, map[string]tensors{weightsFile: original(t, name)}))
		check(t, err)
		for weight := range weights {
			if begins(weight, []string{"classifier/", "masked_lm/"}) {
				t.Errorf("%s kept %s", name, weight)
			}
		}
	}
}

func TestUnnamedLabels(t *testing.T) {
	c, err := Open(t.Context(), variant(t, "bert", settings{"id2label": nil}, nil), nil)
	if err != nil || !slices.Equal(c.Labels, []string{"LABEL_0", "LABEL_1"}) {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestRefusals(t *testing.T) {
	files := map[string]tensors{weightsFile: original(t, "bert")}
	for cause, changes := range map[string]settings{
		`unknown architecture "gpt2"`: {"model_type": "gpt2"},
		"relative_key":                {"position_embedding_type": "relative_key"},
		"ALBERT groups":               {"num_hidden_groups": 2},
		"is_decoder":                  {"is_decoder": true},
		`activation "swish"`:          {"hidden_act": "swish"},
		"out of range":                {"num_attention_heads": 0},
		"do not divide":               {"num_attention_heads": 3},
		"multi-label":                 {"problem_type": "multi_label_classification"},
		"regression":                  {"id2label": settings{"0": "score"}},
		"no label 1":                  {"id2label": settings{"0": "a", "2": "b"}},

		`"encoder.layer.2.attention.self.query.weight" is missing`:       {"num_hidden_layers": 3},
		`"encoder.layer.1.attention.output.dense.bias" is unexpected`:    {"num_hidden_layers": 1},
		`"classifier.weight" has shape [2 16] where config.json implies`: {"id2label": settings{"0": "a", "1": "b", "2": "c"}},
	} {
		if _, _, err := load(t, variant(t, "bert", changes, files)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
	if _, _, err := load(t, variant(t, "bert", nil, nil)); err == nil || !strings.Contains(err.Error(), "no model.safetensors") {
		t.Errorf("a checkpoint without weights gave %v", err)
	}
}
