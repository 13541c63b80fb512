package tokenize

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/sentizoo/sentizoo/registry"
)

// vocabularyFile holds a token on each line, in the order of their ids.
const vocabularyFile = "vocabulary.txt"

// The first ids. No splitter gives these tokens.
const (
	unknown = iota
	separator
	mask
	reserved = "<unknown>\n<separator>\n<mask>\n"
)

// A vocabulary encodes each token by its line in the vocabulary file.
type vocabulary struct {
	scanner
	tokens  []string
	short   shortIDs
	long    map[string]int32 // the other tokens
	scripts scripts
}

func openVocabulary(file []byte, s scanner) (*vocabulary, error) {
	if !bytes.HasPrefix(file, []byte(reserved)) {
		return nil, fmt.Errorf("%s is missing or damaged", vocabularyFile)
	}
	v := &vocabulary{scanner: s, tokens: strings.Split(strings.TrimSuffix(string(file), "\n"), "\n")}
	v.short, v.long = newShortIDs(len(v.tokens)), make(map[string]int32, len(v.tokens)/3)
	for id, token := range v.tokens {
		if key, ok := shortKey(token, 0, len(token), false); ok {
			slot := &v.short[v.short.slot(key)]
			slot.key, slot.id = key, int32(id)
		} else {
			v.long[token] = int32(id)
		}
	}
	v.scripts = scriptsOf(v.tokens[mask+1:], 1000, 2000) // the commonest come first
	return v, nil
}

func (v *vocabulary) Size() int             { return len(v.tokens) }
func (v *vocabulary) Token(id int32) string { return v.tokens[id] }

func (v *vocabulary) Special(name string) (int32, bool) {
	id := slices.Index(v.tokens[:mask+1], "<"+name+">")
	return int32(id), id >= 0
}

// id looks up a token that the splitter has found.
func (v *vocabulary) id(text string, start, end int) int32 {
	key, ok := shortKey(text, start, end, v.lowercase)
	if !ok {
		var buffer [32]byte
		token := v.form(buffer[:0], text[start:end])
		if len(token) > 8 {
			return v.long[string(token)]
		}
		if key, ok = shortKey(string(token), 0, len(token), false); !ok { // a full-width letter has become a plain one
			return v.long[string(token)]
		}
	}
	return v.short[v.short.slot(key)].id
}

// Encode puts an aspect after the text and a separator.
func (v *vocabulary) Encode(text, aspect string) registry.Tokens {
	t := v.EncodeWithoutSpans(text, aspect)
	t.Spans = make([]registry.Span, len(t.IDs))
	found := t.Spans[:0]
	v.split(text, func(start, end int) { found = append(found, registry.Span{Start: int32(start), End: int32(end)}) })
	return t
}

func (v *vocabulary) EncodeWithoutSpans(text, aspect string) (t registry.Tokens) {
	ids := v.appendIDs(make([]int32, 0, len(text)/4+1), text)
	read := slices.ContainsFunc(ids, func(id int32) bool { return id != unknown && meaningful(v.tokens[id]) })
	if len(ids) == 0 {
		ids = append(ids, unknown)
	}
	if t.IDs = ids; aspect != "" {
		t.IDs = v.appendIDs(append(ids, separator), aspect)
	}
	t.Tail, t.Unreadable = len(t.IDs)-len(ids), !read || !v.scripts.cover(text)
	return t
}

func (v *vocabulary) appendIDs(ids []int32, text string) []int32 {
	v.split(text, func(start, end int) { ids = append(ids, v.id(text, start, end)) })
	return ids
}
