package checkpoint

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Limits that keep a damaged config from causing a large allocation.
const (
	maxLayers  = 1 << 10
	maxClasses = 1 << 20
)

// activations maps transformers' names to ours.
var activations = map[string]string{
	"gelu": "gelu", "gelu_python": "gelu", "relu": "relu",
	"gelu_new": "gelu_tanh", "gelu_fast": "gelu_tanh", "gelu_pytorch_tanh": "gelu_tanh",
}

// config is the part of config.json that decides what the model computes.
type config struct {
	Family        string         `json:"model_type"`
	Architectures []string       `json:"architectures"`
	Labels        map[int]string `json:"id2label"`
	Classes       int            `json:"num_labels"`
	Problem       string         `json:"problem_type"`

	Vocabulary   int     `json:"vocab_size"`
	EmbeddingDim int     `json:"embedding_size"`
	Dim          int     `json:"hidden_size"`
	Layers       int     `json:"num_hidden_layers"`
	Heads        int     `json:"num_attention_heads"`
	Inner        int     `json:"intermediate_size"`
	Positions    int     `json:"max_position_embeddings"`
	Segments     int     `json:"type_vocab_size"`
	Padding      int     `json:"pad_token_id"`
	Activation   string  `json:"hidden_act"`
	Epsilon      float64 `json:"layer_norm_eps"`

	DistilDim        int    `json:"dim"`
	DistilLayers     int    `json:"n_layers"`
	DistilHeads      int    `json:"n_heads"`
	DistilInner      int    `json:"hidden_dim"`
	DistilActivation string `json:"activation"`

	PositionKind string `json:"position_embedding_type"`
	Groups       int    `json:"num_hidden_groups"`
	InnerGroups  int    `json:"inner_group_num"`
	Decoder      bool   `json:"is_decoder"`
	Tied         bool   `json:"tie_word_embeddings"`
}

func parseConfig(raw []byte) (*Checkpoint, error) {
	c := config{ // transformers' defaults
		Classes: 2, EmbeddingDim: 128, Positions: 512, Segments: 2, Padding: 1, Epsilon: 1e-12,
		DistilActivation: "gelu", PositionKind: "absolute", Groups: 1, InnerGroups: 1, Tied: true,
	}
	if err := json.Unmarshal(raw, &c); err != nil {
		return nil, err
	}
	if err := c.checkSupported(); err != nil {
		return nil, err
	}
	shape, err := c.shape()
	if err != nil {
		return nil, err
	}
	labels, err := c.labels()
	return &Checkpoint{Shape: shape, Labels: labels, untied: !c.Tied}, err
}

func (c *config) checkSupported() error {
	switch _, known := families[c.Family]; {
	case !known:
		return fmt.Errorf("unknown architecture %q: model_type must be one of %s",
			c.Family, strings.Join(slices.Sorted(maps.Keys(families)), ", "))
	case c.PositionKind != "absolute":
		return fmt.Errorf("position_embedding_type %q is not supported, only absolute", c.PositionKind)
	case c.Groups != 1 || c.InnerGroups != 1:
		return errors.New("several ALBERT groups are not supported: num_hidden_groups and inner_group_num must be 1")
	case c.Decoder:
		return errors.New("is_decoder is not supported")
	}
	return nil
}

func (c *config) shape() (Shape, error) {
	s := Shape{
		Family: c.Family, Vocabulary: c.Vocabulary, EmbeddingDim: c.Dim, Dim: c.Dim,
		Layers: c.Layers, Heads: c.Heads, Inner: c.Inner, Positions: c.Positions, Segments: c.Segments,
		PoolerActivation: "tanh", Epsilon: c.Epsilon,
	}
	activation := cmp.Or(c.Activation, "gelu")
	switch c.Family {
	case "roberta", "xlm-roberta":
		s.PositionOffset = c.Padding + 1
	case "albert":
		s.EmbeddingDim, s.SharedLayers = c.EmbeddingDim, true
		activation = cmp.Or(c.Activation, "gelu_new")
	case "distilbert":
		s.EmbeddingDim, s.Dim, s.Inner = c.DistilDim, c.DistilDim, c.DistilInner
		s.Layers, s.Heads, s.Segments = c.DistilLayers, c.DistilHeads, 0
		s.PoolerActivation, s.Epsilon = "relu", 1e-12
		activation = c.DistilActivation
	}
	s.Activation = activations[activation]
	switch {
	case s.Activation == "":
		return s, fmt.Errorf("the activation %q is not supported", activation)
	case min(s.Vocabulary, s.EmbeddingDim, s.Dim, s.Layers, s.Heads, s.Inner, s.Positions-s.PositionOffset) < 1,
		min(s.PositionOffset, s.Segments) < 0, s.Layers > maxLayers, s.Epsilon <= 0:
		return s, fmt.Errorf("a size is missing or out of range: %+v", s)
	case s.Dim%s.Heads != 0:
		return s, fmt.Errorf("%d heads do not divide a width of %d", s.Heads, s.Dim)
	}
	return s, nil
}

// labels returns the classes of a sequence classifier, and nil for any other model.
func (c *config) labels() ([]string, error) {
	if !slices.ContainsFunc(c.Architectures, func(a string) bool { return strings.HasSuffix(a, "ForSequenceClassification") }) {
		return nil, nil
	}
	classes := cmp.Or(len(c.Labels), c.Classes)
	switch {
	case c.Problem == "multi_label_classification":
		return nil, errors.New("a multi-label head is not supported")
	case c.Problem == "regression" || classes < 2:
		return nil, errors.New("a regression head is not supported")
	case classes > maxClasses:
		return nil, fmt.Errorf("%d labels are too many", classes)
	}
	labels := make([]string, classes)
	for id := range labels {
		if labels[id] = c.Labels[id]; len(c.Labels) == 0 {
			labels[id] = fmt.Sprintf("LABEL_%d", id) // as transformers names them
		} else if labels[id] == "" {
			return nil, fmt.Errorf("id2label has no label %d", id)
		}
	}
	return labels, nil
}
