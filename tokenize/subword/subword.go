// Package subword gives the token ids that transformers' AutoTokenizer gives for
// BERT and DistilBERT (WordPiece), RoBERTa (byte-level BPE), and XLM-RoBERTa and
// ALBERT (SentencePiece Unigram).
//
// A text is cut at added tokens such as [MASK], normalised, and split into
// words; a model turns each word into ids; a template surrounds them.
package subword

import (
	"slices"
	"sync"
)

// Span is a range of bytes of the original text.
type Span struct{ Start, End int32 }

// Encoding is a text, or a pair of texts, as ids.
type Encoding struct {
	IDs []int32
	// Spans has, for each id, the span of the whole word that it belongs to, less
	// any space before it. It is {0, 0} for the template and the second text.
	Spans []Span
	// IDs[:Head] and IDs[len(IDs)-Tail:] are the template and the second text.
	// What lies between is the first text, which the caller may cut.
	Head, Tail int
	// Second is how many ids at the end have token type 1.
	Second int
}

// model is the part of a tokenizer that differs between families.
type model interface {
	// split calls emit for each word of a normalised text. The text is not empty.
	split(text []char, emit func(word []char))
	// encode returns the ids of a word.
	encode(word string) []int32
	// readable returns a piece of the vocabulary as text.
	readable(piece string) string
}

// Tokenizer turns texts into ids. It is safe for concurrent use.
type Tokenizer struct {
	raw, normalised addedTokens // found before and after normalising
	normaliser      normaliser
	model           model
	single, pair    template

	pieces   []string         // by id
	verbatim map[int32]bool   // added tokens, whose pieces are text already
	specials map[string]int32 // by role

	cache   wordCache
	workers sync.Pool
}

// Encode returns the ids of text and, unless it is "", of a second text. Nothing
// is truncated. A byte that is not valid UTF-8 is read as U+FFFD.
func (t *Tokenizer) Encode(text, second string) Encoding {
	w, ok := t.workers.Get().(*worker)
	if !ok {
		w = &worker{Tokenizer: t}
	}
	form := t.single
	if second != "" {
		form = t.pair
	}
	var e Encoding
	w.ids, w.spans = w.ids[:0], w.spans[:0]
	for _, part := range form {
		start := len(w.ids)
		switch part.text {
		case firstText:
			w.addText(text)
			e.Head = start
		case secondText:
			w.addText(second)
			clear(w.spans[start:])
		default:
			w.add(Span{}, part.ids...)
		}
		if e.Tail += len(w.ids) - start; part.text == firstText {
			e.Tail = 0
		}
		if part.tokenType == 1 {
			e.Second += len(w.ids) - start
		}
	}
	e.IDs, e.Spans = slices.Clone(w.ids), slices.Clone(w.spans)
	if len(text)+len(second) <= maxPooledText {
		t.workers.Put(w)
	}
	return e
}

// Size returns the number of ids. A checkpoint's word table may have more rows.
func (t *Tokenizer) Size() int { return len(t.pieces) }

// Token returns a piece as readable text, or "" for an unknown id. The mark of a
// word's start becomes a space, and a byte that is part of a character <0xE4>.
// WordPiece keeps its ##.
func (t *Tokenizer) Token(id int32) string {
	switch {
	case id < 0 || int(id) >= len(t.pieces):
		return ""
	case t.verbatim[id]:
		return t.pieces[id]
	}
	return t.model.readable(t.pieces[id])
}

// Special returns the id of the "mask", "unknown" or "padding" token.
func (t *Tokenizer) Special(name string) (id int32, ok bool) {
	id, ok = t.specials[name]
	return id, ok
}
