package tokenize

import (
	"context"
	"errors"
	"slices"

	"github.com/sentizoo/sentizoo/internal/hub"
	"github.com/sentizoo/sentizoo/registry"
	"github.com/sentizoo/sentizoo/tokenize/subword"
)

// Subwords is the tokenizer of the config's checkpoint.
type Subwords struct{}

func init() {
	registry.Register(registry.Tokenizers, "subwords", "The checkpoint's own tokenizer: WordPiece, byte-level BPE or Unigram.",
		func() registry.Tokenizer { return &Subwords{} })
}

// Build fetches the checkpoint's tokenizer files.
func (*Subwords) Build(ctx context.Context, c registry.Corpus) (map[string][]byte, error) {
	if c.Checkpoint == "" {
		return nil, errors.New("subwords needs the config's checkpoint")
	}
	repo, err := hub.Open(ctx, c.Checkpoint, c.Notes)
	if err != nil {
		return nil, err
	}
	return subword.Files(ctx, repo)
}

// Open reads them.
func (*Subwords) Open(files map[string][]byte) (registry.Encoder, error) {
	t, err := subword.New(files)
	if err != nil {
		return nil, err
	}
	tokens := make([]string, t.Size())
	for id := range tokens {
		tokens[id] = t.Token(int32(id))
	}
	return &pieces{t, scriptsOf(tokens, len(tokens), 1000)}, nil
}

type pieces struct {
	*subword.Tokenizer
	scripts scripts
}

// Encode puts an aspect in the second place of the checkpoint's template for pairs.
func (p *pieces) Encode(text, aspect string) registry.Tokens {
	e := p.Tokenizer.Encode(text, aspect)
	t := registry.Tokens{IDs: e.IDs, Spans: e.Spans, Head: e.Head, Tail: e.Tail, Second: e.Second}
	unknown, hasUnknown := p.Special("unknown")
	if len(t.IDs) == 0 { // only a tokenizer without a template gives none
		t.IDs, t.Spans = []int32{unknown}, make([]registry.Span, 1)
	}
	read := slices.ContainsFunc(t.Body(), func(id int32) bool { return (id != unknown || !hasUnknown) && meaningful(p.Token(id)) })
	t.Unreadable = !read || !p.scripts.cover(text)
	return t
}
