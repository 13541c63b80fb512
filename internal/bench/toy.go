package bench

import (
	"fmt"

	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/data"
)

// Shrink returns the changes that make a config tiny, and keep its structure. Its checkpoint becomes the
// given one or, if that is empty, a transformer that starts at random.
func Shrink(c *config.Config, checkpoint string) (set []string) {
	if c.Checkpoint != "" {
		set = append(set, "checkpoint="+checkpoint)
	}
	smaller := map[string]string{
		"embedding": "dim: 8, learn_epochs: 2", "textcnn": "filters: 4", "lstm": "dim: 4", "xlstm": "dim: 4", "ngrams": "buckets: 512",
		"category_attention": "memory: 4, match: 2", "msda": "size: 40", "scl": "size: 40, min_count: 1",
		"transformer_embedding": "dim: 8", "transformer": "dim: 8, layers: 1, heads: 2, inner: 8, positions: 48",
	}
	for _, name := range config.Names(c.Model) {
		if options, ok := smaller[c.Model[name].Type]; ok {
			set = append(set, fmt.Sprintf("model.%s={%s}", name, options))
		}
	}
	for _, name := range config.Names(c.Inputs) {
		if set = append(set, fmt.Sprintf("inputs.%s.max_len=48", name)); c.Inputs[name].Type == "subwords" && checkpoint == "" {
			set = append(set, fmt.Sprintf("inputs.%s.type=words", name))
		}
	}
	for _, name := range config.Names(c.Stages) {
		set = append(set, fmt.Sprintf("stages.%s={epochs: 1, batches: null}", name))
	}
	return set
}

// briefly lets a tiny model learn something in a few steps.
func briefly(c *config.Config) (set []string) {
	for _, name := range config.Names(c.Stages) {
		set = append(set, fmt.Sprintf("stages.%s={epochs: 3, batch: 16, learning_rate: 0.02}", name))
	}
	return set
}

// toyDomains makes up reviews of two kinds of product, each from two shops. The kinds share some words
// of praise and blame, and have others of their own.
func toyDomains() (all []domain) {
	shared := [2][]string{{"bad", "awful", "poor"}, {"good", "great", "lovely"}}
	frames := []string{"the %s is %s and %s", "a %[2]s , %[3]s %[1]s", "this %s was %s , really %s", "i found the %s %s and quite %s"}
	r := fixed()
	one := func(words []string) string { return words[r.IntN(len(words))] }
	for _, kind := range []struct {
		name   string
		things []string
		own    [2][]string
	}{
		{"books", []string{"novel", "plot", "ending", "story", "chapter"}, [2][]string{{"dull", "slow", "trite"}, {"gripping", "witty", "moving"}}},
		{"kitchen", []string{"kettle", "pan", "blender", "knife", "toaster"}, [2][]string{{"leaky", "flimsy", "noisy"}, {"sturdy", "handy", "sharp"}}},
	} {
		d := domain{name: kind.name}
		for i := range 160 {
			class := i % 2
			text := fmt.Sprintf(one(frames), one(kind.things), one(kind.own[class]), one(append(shared[class], kind.own[class]...)))
			d.train = append(d.train, data.Row{Text: text, Label: []string{"negative", "positive"}[class], Domain: []string{"north", "south"}[i/2%2]})
		}
		all = append(all, d)
	}
	return all
}
