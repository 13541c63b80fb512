// Package plugintest is the conformance test for backbones, heads and losses.
//
//	func TestMean(t *testing.T) { plugintest.Run(t, plugintest.Plugin{Type: "mean"}) }
//
// Run puts the plugin into a small model with each built-in plugin that it fits, and checks that:
//
//   - a text gets the same scores alone and in a padded batch;
//   - the gradients are finite, not zero, and agree with finite differences;
//   - the scores are the same after saving and loading;
//   - every backend on this machine gives the same loss, gradients and scores.
package plugintest

import (
	"errors"
	"fmt"
	"testing"

	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/registry"
	_ "github.com/sentizoo/sentizoo/zoo" // the built-in plugins
)

// A Plugin is a registered plugin, with options that make it small.
//
// The test's model has the input "words", the layers "embed", "backbone" and "head", and the
// classifiers "label" and "domain". Its data has the roles "train" and "target".
type Plugin struct {
	Type    string
	Options string // YAML, such as "dim: 4, of: backbone"
	// Surrogate marks a plugin whose gradient is by design not that of its value, because it stops or
	// reverses a part. Finite differences are then skipped.
	Surrogate bool
	// Fixed marks a backbone whose weights are not trained.
	Fixed bool
	// Head is the YAML of a layer "can" on the backbone, for a loss that reads one.
	Head string
}

// Backbones are the built-in backbones.
var Backbones = []Plugin{
	{Type: "embedding", Options: "dim: 6"},
	{Type: "transformer_embedding", Options: "dim: 6"},
	{Type: "ngrams", Options: "buckets: 64, dim: 4, weighting: tfidf"},
	{Type: "msda", Options: "size: 12, layers: 2", Fixed: true},
	{Type: "scl", Options: "size: 12, pivots: 3, min_count: 1, dim: 2, ridge: 1", Fixed: true},
	{Type: "textcnn", Options: "widths: [2, 5], filters: 3"},
	{Type: "lstm", Options: "dim: 3, bidirectional: true, pool: max"},
	{Type: "xlstm", Options: "dim: 4, layers: 2, dropout: 0.2"},
	{Type: "xlstm", Options: "dim: 4, cell: mlstm, heads: 2, bidirectional: true"},
	{Type: "transformer", Options: "dim: 8, layers: 2, heads: 2, inner: 6, positions: 32"},
}

// Parts are the built-in heads and losses.
var Parts = []Plugin{
	{Type: "classifier", Options: "classes: [a, b, c], hidden: 5, dropout: 0.2"},
	{Type: "domain_attention", Options: "query: backbone"},
	{Type: "domain_modulation", Options: "bound: 2", Surrogate: true},
	{Type: "per_domain_classifier", Options: "base: domain, classes: [a, b]"},
	{Type: "category_attention", Options: "memory: 3, match: 2, shared: true"},
	{Type: "attention_distribution", Options: "mode: separate", Head: "type: category_attention, memory: 3, match: 2"},
	{Type: "hinge"},
	{Type: "distill", Options: "data: target, temperature: 0.5, balance: true"},
	{Type: "cross_entropy", Options: "smoothing: 0.1, balance: true"},
	{Type: "masked_lm", Options: "of: backbone, rate: 0.3"},
	{Type: "grand", Options: "perturb: [backbone], noise: 0.3, steps: 0, proximal: 0"},
	{Type: "mmd", Options: "of: [backbone]"},
	{Type: "kl_alignment", Options: "of: [backbone]"},
	{Type: "adversary", Options: "of: [backbone], hidden: 3", Surrogate: true},
}

// Run tests a backbone with every built-in head and loss, or a head or a loss with every built-in backbone.
func Run(t *testing.T, p Plugin) {
	t.Helper()
	registered, ok := registry.Lookup(p.Type)
	if !ok {
		t.Fatalf("no plugin is registered as %q", p.Type)
	}
	others, fitted := Backbones, false
	if registered.Kind == string(registry.Backbones) {
		others = Parts
	}
	for _, other := range others {
		backbone, part := other, p
		if registered.Kind == string(registry.Backbones) {
			backbone, part = p, other
		}
		if _, err := compose(backbone, part); !errors.Is(err, config.ErrMisfit) {
			fitted = true
			t.Run(other.Type, func(t *testing.T) {
				t.Parallel()
				conform(t, backbone, part)
			})
		}
	}
	if !fitted {
		t.Errorf("%s fits no built-in plugin", p.Type)
	}
}

const frame = `
inputs: {words: {type: words, max_len: 32}}
data: {train: {validation: 0}}
model:
  label: {type: classifier, in: [backbone]}
  domain: {type: classifier, in: [backbone], column: domain}
stages:
  fit:
    optimizer: {type: lazy_adamw}
    losses:
      label: {type: cross_entropy, of: label}
      domain: {type: cross_entropy, of: domain}
`

// compose returns the config of a model with a backbone, and a head or a loss.
func compose(backbone, part Plugin) (*config.Config, error) {
	block := func(path string, p Plugin, wiring string) string {
		return fmt.Sprintf("%s={type: %s, %s%s}", path, p.Type, wiring, p.Options)
	}
	set := []string{block("model.backbone", backbone, "in: [words], ")}
	if reads, _ := newPlugin(backbone).(registry.Layer).Forms(); reads != registry.IDs {
		set = []string{"model.embed={type: embedding, in: [words], dim: 6}", block("model.backbone", backbone, "in: [embed], ")}
	}
	switch plugin := newPlugin(part).(type) {
	case registry.Layer:
		set = append(set, block("model.head", part, "in: [backbone], "), "model.label.in=[head]")
		if reads, gives := plugin.Forms(); reads == registry.States && gives == registry.States {
			set = append(set, "model.domain.in=[head]")
		}
	default:
		if part.Head != "" {
			set = append(set, "model.can={in: [backbone], "+part.Head+"}")
		}
		set = append(set, block("stages.fit.losses.part", part, ""))
	}
	return config.Parse([]byte(frame), set...)
}

func newPlugin(p Plugin) any {
	registered, _ := registry.Lookup(p.Type)
	return registered.New()
}
