package zoo

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/sentizoo/sentizoo/backbones/transformer"
	"github.com/sentizoo/sentizoo/heads"
	"github.com/sentizoo/sentizoo/internal/checkpoint"
	"github.com/sentizoo/sentizoo/internal/folder"
	"github.com/sentizoo/sentizoo/internal/safetensors"
	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
	"github.com/sentizoo/sentizoo/tokenize/subword"
)

// Export writes a fine-tuned transformer as a new folder that Python's transformers loads. It gives the
// same scores there for any text that fits the model's length.
func (m *Model) Export(dir string) error {
	chain, encoder, err := m.plainTransformer()
	if err != nil {
		return err
	}
	all, files, err := m.engine.Parts()
	if err != nil {
		return err
	}
	weights := map[string]registry.Tensor{"words": all[string(chain[2])+"/table"]}
	for name, t := range all {
		if rest, ok := strings.CutPrefix(name, string(chain[1])+"/"); ok {
			weights["encoder/"+rest] = t
		} else if rest, ok := strings.CutPrefix(name, string(chain[0])+"/logits/"); ok {
			cooled := registry.Tensor{Dims: t.Dims, Values: make([]float32, len(t.Values))}
			nn.AddScaled(cooled.Values, t.Values, float32(1/m.engine.Temperature(chain[0])))
			weights["classifier/"+rest] = cooled
		}
	}
	tokenizer, unigram, err := subword.Export(files[chain[3]], m.engine.Config.Inputs[chain[3]].MaxLen)
	if err != nil {
		return err
	}
	tensors, description, err := checkpoint.Export(encoder.Shape(weights["words"], unigram), m.Labels(), encoder.Merged(weights))
	if err != nil {
		return err
	}
	contents := map[string]folder.Content{
		"config.json": folder.Bytes(description),
		"model.safetensors": func(w io.Writer) error {
			return safetensors.Write(w, tensors, safetensors.Float32, map[string]string{"format": "pt"})
		},
	}
	for name, content := range tokenizer {
		contents[name] = folder.Bytes(content)
	}
	return folder.WriteNew(dir, contents)
}

// plainTransformer returns the names of the classifier, the encoder, its embedding and its input, if
// those are all that the model predicts with.
func (m *Model) plainTransformer() (chain []registry.Ref, encoder *transformer.Encoder, err error) {
	c := m.engine.Config
	chain = []registry.Ref{c.Output}
	refusal := errors.New("only a classifier without a hidden layer, straight on a checkpoint's encoder, has a form that transformers loads")
	if c.Exit.At != "" {
		return nil, nil, fmt.Errorf("%w; this model also answers at its exit, %s", refusal, c.Exit.At)
	}
	for i, kind := range []string{"classifier", "transformer", "transformer_embedding"} {
		layer := c.Model[chain[i]]
		if layer == nil || layer.Type != kind || len(layer.In) != 1 {
			return nil, nil, fmt.Errorf("%w; %s is not such a %s", refusal, chain[i], kind)
		}
		chain = append(chain, layer.In[0])
	}
	if classifier := c.Model[c.Output].Impl.(*heads.Classifier); classifier.Hidden > 0 || len(classifier.Classes) == 0 || c.Inputs[chain[3]].Type != "subwords" {
		return nil, nil, refusal
	}
	return chain, c.Model[chain[1]].Impl.(*transformer.Encoder), nil
}
