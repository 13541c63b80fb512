package subword

import (
	"errors"
	"fmt"

	"golang.org/x/text/unicode/norm"
)

var normalForms = map[string]norm.Form{"NFC": norm.NFC, "NFD": norm.NFD, "NFKC": norm.NFKC, "NFKD": norm.NFKD}

// stepSpec is the normalizer of a tokenizer.json, or a part of it.
type stepSpec struct {
	Type  string     `json:"type"`
	Parts []stepSpec `json:"normalizers"`

	Clean        *bool `json:"clean_text"`
	Chinese      *bool `json:"handle_chinese_chars"`
	StripAccents *bool `json:"strip_accents"`
	Lowercase    *bool `json:"lowercase"`

	Pattern struct{ String, Regex string } `json:"pattern"`
	Content string                         `json:"content"`

	Charsmap []byte `json:"precompiled_charsmap"`
}

// build returns the normaliser. So that no file can make a text grow without
// bound, only Replace may be repeated, and it may not lengthen the text.
func (s *stepSpec) build(c *config, splitsAtSpaces bool) (normaliser, error) {
	if s == nil {
		return nil, nil
	}
	parts := []stepSpec{*s}
	if s.Type == "Sequence" {
		parts = s.Parts
	}
	var all normaliser
	seen := map[string]bool{}
	for _, part := range parts {
		if splitsAtSpaces && (part.Type == "Strip" || part.Pattern.Regex == " {2,}") {
			continue // the words are the same without it
		}
		if seen[part.Type] && part.Type != "Replace" {
			return nil, fmt.Errorf("the normaliser repeats %s", part.Type)
		}
		seen[part.Type] = true
		steps, err := part.steps(c)
		if err != nil {
			return nil, err
		}
		all = append(all, steps...)
	}
	return all, nil
}

func (s *stepSpec) steps(c *config) (normaliser, error) {
	if form, ok := normalForms[s.Type]; ok {
		return normaliser{normalForm(form)}, nil
	}
	switch s.Type {
	case "BertNormalizer":
		return s.bertSteps(c), nil
	case "Lowercase":
		return normaliser{lowercase}, nil
	case "StripAccents":
		return normaliser{remove(isMark)}, nil
	case "Replace":
		pattern := []rune(s.Pattern.String)
		if len(pattern) < max(1, len([]rune(s.Content))) {
			return nil, errors.New("a Replace normaliser with a regular expression or a longer replacement is not supported")
		}
		return normaliser{replace(pattern, s.Content)}, nil
	case "Precompiled":
		if len(s.Charsmap) == 0 {
			return nil, nil
		}
		table, err := newCharsmap(s.Charsmap)
		if err != nil {
			return nil, err
		}
		return normaliser{table.rewrite}, nil
	}
	return nil, fmt.Errorf("the normaliser %q is not supported", s.Type)
}

func (s *stepSpec) bertSteps(c *config) normaliser {
	var steps normaliser
	if setting(true, s.Clean) {
		steps = append(steps, remove(isJunk), plainSpaces)
	}
	if setting(true, c.Chinese, s.Chinese) {
		steps = append(steps, spaceOutChinese)
	}
	lower := setting(true, c.Lowercase, s.Lowercase)
	if setting(lower, c.StripAccents, s.StripAccents) {
		steps = append(steps, normalForm(norm.NFD), remove(isNonspacingMark))
	}
	if lower {
		steps = append(steps, lowercase)
	}
	return steps
}
