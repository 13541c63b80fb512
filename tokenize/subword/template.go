package subword

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

const (
	firstText  = "A"
	secondText = "B"
)

// template says what surrounds the texts.
type template []part

// part is one of the texts, or fixed ids.
type part struct {
	text      string // firstText, secondText or ""
	ids       []int32
	tokenType int
}

// templateSpec is the post_processor of a tokenizer.json.
type templateSpec struct {
	Type string `json:"type"`

	Single []partSpec `json:"single"`
	Pair   []partSpec `json:"pair"`
	Tokens map[string]struct {
		IDs []int32 `json:"ids"`
	} `json:"special_tokens"`

	Open      numberedToken `json:"cls"`
	Separator numberedToken `json:"sep"`
}

// partSpec has one key, "Sequence" or "SpecialToken".
type partSpec map[string]struct {
	Name      string `json:"id"`
	TokenType int    `json:"type_id"`
}

// build returns the templates for one text and for two, over ids below size.
func (s *templateSpec) build(size int) (single, pair template, err error) {
	open, separator := []int32{int32(s.Open.Number)}, []int32{int32(s.Separator.Number)}
	single = template{{ids: open}, {text: firstText}, {ids: separator}}
	switch s.Type {
	case "BertProcessing":
		pair = slices.Concat(single, template{{text: secondText, tokenType: 1}, {ids: separator, tokenType: 1}})
	case "RobertaProcessing":
		pair = slices.Concat(single, template{{ids: separator}, {text: secondText}, {ids: separator}})
	case "TemplateProcessing":
		single, pair = s.resolve(s.Single), s.resolve(s.Pair)
	default:
		return nil, nil, fmt.Errorf("the post-processor %q is not supported", s.Type)
	}
	return single, pair, cmp.Or(single.check(firstText, size), pair.check(firstText+secondText, size))
}

func (s *templateSpec) resolve(specs []partSpec) template {
	t := make(template, len(specs))
	for i, spec := range specs {
		if text, ok := spec["Sequence"]; ok {
			t[i] = part{text: text.Name, tokenType: text.TokenType}
		} else {
			token := spec["SpecialToken"]
			t[i] = part{ids: s.Tokens[token.Name].IDs, tokenType: token.TokenType}
		}
	}
	return t
}

// check makes sure that an Encoding can describe the template.
func (t template) check(wantTexts string, size int) error {
	texts, tokenType := "", 0
	for _, p := range t {
		switch {
		case p.text == "" && (len(p.ids) == 0 || slices.Min(p.ids) < 0 || int(slices.Max(p.ids)) >= size):
			return errors.New("the template has a token that the vocabulary lacks")
		case p.tokenType < tokenType || p.tokenType > 1 || p.text == firstText && p.tokenType != 0:
			return errors.New("the template's token types must be 0 for the first text, and 1 only at the end")
		case len(p.text) > 1:
			return fmt.Errorf("the template has the unknown text %q", p.text)
		}
		texts, tokenType = texts+p.text, p.tokenType
	}
	if texts != wantTexts {
		return fmt.Errorf("the template has the texts %q, not %q", texts, wantTexts)
	}
	return nil
}
