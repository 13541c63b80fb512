package subword

import (
	"cmp"
	"fmt"
	"slices"
)

// maxPiece bounds the bytes of a piece, and with it the work for each character.
const maxPiece = 1024

// New builds a tokenizer from the files that Files returns. Files that are
// damaged, or that describe another kind of tokenizer, give an error.
func New(files map[string][]byte) (*Tokenizer, error) {
	t, err := build(files)
	if err != nil {
		return nil, fmt.Errorf("subword tokenizer: %w", err)
	}
	return t, nil
}

func build(files map[string][]byte) (*Tokenizer, error) {
	c := &config{}
	if err := decodeFile(files, configFile, c); err != nil {
		return nil, err
	}
	s, err := readSpec(files, c)
	if err != nil {
		return nil, err
	}
	t := &Tokenizer{specials: s.adoptSpecials(c), verbatim: map[int32]bool{}}
	if t.pieces, err = s.pieces(); err != nil {
		return nil, err
	}
	if t.model, err = s.model(c); err != nil {
		return nil, err
	}
	_, keepsSpaces := t.model.(*byteLevel)
	if t.normaliser, err = s.Normaliser.build(c, !keepsSpaces); err != nil {
		return nil, err
	}
	if t.single, t.pair, err = s.Template.build(t.Size()); err != nil {
		return nil, err
	}
	for _, token := range s.Added {
		t.verbatim[int32(token.ID)] = true
		if token.Normalised {
			text := t.normaliser.apply(appendChars(nil, token.Content), new([2][]char))
			t.normalised.insert(token, []rune(string(appendUTF8(nil, text))))
		} else {
			t.raw.insert(token, []rune(token.Content))
		}
	}
	return t, nil
}

// adoptSpecials makes sure that the special tokens are added tokens, and returns their ids by role.
func (s *spec) adoptSpecials(c *config) map[string]int32 {
	ids := map[string]int32{}
	for _, role := range []struct {
		name          string
		given         namedToken
		square, angle string // its usual spellings
	}{
		{"mask", c.Mask, "[MASK]", "<mask>"},
		{"unknown", c.Unknown, "[UNK]", "<unk>"},
		{"padding", c.Padding, "[PAD]", "<pad>"},
		{"open", c.Open, "[CLS]", "<s>"},
		{"separator", c.Separator, "[SEP]", "</s>"},
	} {
		token, ok := s.find(role.given.Content, role.square, role.angle)
		if !ok {
			continue
		}
		ids[role.name] = int32(token.ID)
		if !slices.ContainsFunc(s.Added, func(t addedToken) bool { return t.ID == token.ID }) {
			role.given.ID, role.given.Content = token.ID, token.Content
			s.Added = append(s.Added, role.given.addedToken)
		}
	}
	return ids
}

// pieces lists the vocabulary by id, and checks every id.
func (s *spec) pieces() ([]string, error) {
	// Repeated lines leave gaps, but never many.
	pieces := make([]string, 2*max(len(s.Model.ids), len(s.Model.scores))+len(s.Added))
	size := 0
	place := func(piece string, id int) error {
		if id < 0 || id >= len(pieces) || len(piece) > maxPiece {
			return fmt.Errorf("the piece %.40q with id %d is too long, or its id out of range", piece, id)
		}
		pieces[id], size = piece, max(size, id+1)
		return nil
	}
	for piece, id := range s.Model.ids {
		if err := place(piece, id); err != nil {
			return nil, err
		}
	}
	for _, token := range s.Added {
		if err := place(token.Content, token.ID); err != nil {
			return nil, err
		}
	}
	return slices.Clone(pieces[:size]), nil
}

// model picks the family by its splitter, since older files do not name their model.
func (s *spec) model(c *config) (model, error) {
	name, splitter := s.Splitter.flatten()
	fits := func(kind string) bool { return cmp.Or(s.Model.Type, kind) == kind }
	switch {
	case name == "BertPreTokenizer" && fits("WordPiece"):
		return newWordPiece(&s.Model)
	case name == "ByteLevel" && fits("BPE") && setting(true, splitter.Pattern):
		return newByteLevel(&s.Model, setting(false, c.PrefixSpace, splitter.PrefixSpace))
	case (name == "WhitespaceSplit+Metaspace" || name == "Metaspace") && fits("Unigram") &&
		setting(splitter.Prepend != "never", c.PrefixSpace, splitter.PrefixSpace):
		return newUnigram(&s.Model)
	}
	return nil, fmt.Errorf("the pre-tokenizer %q, as it is set up, with the model %q is not supported", name, s.Model.Type)
}
