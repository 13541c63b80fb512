package registry

import (
	"context"
	"io"
	"slices"

	"github.com/sentizoo/sentizoo/tokenize/subword"
)

// A Tokenizer makes the [Encoder] of one of a model's inputs.
type Tokenizer interface {
	// Build learns or fetches a vocabulary, and returns it as the files that a saved model keeps.
	Build(ctx context.Context, c Corpus) (map[string][]byte, error)
	// Open reads such files. They may be damaged.
	Open(files map[string][]byte) (Encoder, error)
}

// A Corpus is what a tokenizer may build its vocabulary from.
type Corpus struct {
	Texts      []string // the training texts and aspects of every role
	Checkpoint string   // the config's pretrained checkpoint, or ""
	Notes      io.Writer
}

// An Encoder turns text into tokens. It is safe for concurrent use.
type Encoder interface {
	// Encode returns at least one token, however long or empty the text. The aspect may be empty.
	Encode(text, aspect string) Tokens
	// Size is the number of ids.
	Size() int
	// Token returns the text of an id.
	Token(id int32) string
	// Special returns the id of the "unknown" or the "mask" token, if there is one.
	Special(name string) (id int32, ok bool)
}

// A QuickEncoder is an Encoder that is faster where nothing needs the spans.
type QuickEncoder interface {
	EncodeWithoutSpans(text, aspect string) Tokens
}

// A Span is a range of bytes in a text.
type Span = subword.Span

// Tokens is one encoded text.
type Tokens struct {
	IDs []int32
	// Spans locates the word of each token. It is empty for special tokens and the aspect.
	// Batches do not carry it.
	Spans []Span
	// The first Head and the last Tail tokens are special tokens and the aspect. They survive a cut.
	Head, Tail int
	// Second counts the tokens at the end that belong to the second segment of a pair.
	Second int
	// Unreadable is set when the text is empty, unknown, or in a script that the vocabulary lacks.
	Unreadable bool
}

// Body returns the ids of the text itself.
func (t Tokens) Body() []int32 { return t.IDs[t.Head : len(t.IDs)-t.Tail] }

// WithBody returns t with the text's ids replaced by the given parts.
func (t Tokens) WithBody(parts ...[]int32) Tokens {
	t.IDs, t.Spans = slices.Concat(t.IDs[:t.Head], slices.Concat(parts...), t.IDs[len(t.IDs)-t.Tail:]), nil
	return t
}
