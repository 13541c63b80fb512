package subword

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/sentizoo/sentizoo/internal/hub"
)

const (
	tokenizerFile = "tokenizer.json"
	configFile    = "tokenizer_config.json"
	wordPieceFile = "vocab.txt"
	bpeFile       = "vocab.json"
	mergesFile    = "merges.txt"
	addedFile     = "added_tokens.json"
)

var errNoFiles = errors.New("a tokenizer needs tokenizer.json, vocab.txt, or vocab.json with merges.txt")

// Files reads the files that New needs, by name.
func Files(ctx context.Context, repo *hub.Repo) (map[string][]byte, error) {
	var names []string
	switch {
	case repo.Has(tokenizerFile):
		names = []string{tokenizerFile, configFile}
	case repo.Has(wordPieceFile):
		names = []string{wordPieceFile, addedFile, configFile}
	case repo.Has(bpeFile) && repo.Has(mergesFile):
		names = []string{bpeFile, mergesFile, addedFile, configFile}
	default:
		return nil, fmt.Errorf("%s: %w; transformers' save_pretrained writes the first", repo.Pinned(), errNoFiles)
	}
	files := map[string][]byte{}
	for _, name := range names {
		if !repo.Has(name) {
			continue
		}
		content, err := repo.ReadFile(ctx, name)
		if err != nil {
			return nil, err
		}
		files[name] = content
	}
	return files, nil
}

// Export returns a tokenizer's files with the length that transformers is to cut texts to, and whether
// it is a Unigram tokenizer.
func Export(files map[string][]byte, maxLen int) (exported map[string][]byte, unigram bool, err error) {
	var s struct {
		Model struct{ Vocab json.RawMessage } // a list of pieces with scores, or else a map
	}
	settings := map[string]any{}
	if err := errors.Join(decodeFile(files, tokenizerFile, &s), decodeFile(files, configFile, &settings)); err != nil {
		return nil, false, err
	}
	exported, settings["model_max_length"] = maps.Clone(files), maxLen
	exported[configFile], err = json.MarshalIndent(settings, "", "  ")
	return exported, bytes.HasPrefix(s.Model.Vocab, []byte("[")), err
}

// decodeFile decodes a JSON file, if it is there.
func decodeFile(files map[string][]byte, name string, into any) error {
	if content, ok := files[name]; ok {
		if err := json.Unmarshal(content, into); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// readSpec reads tokenizer.json, or else works out what it would say.
func readSpec(files map[string][]byte, c *config) (*spec, error) {
	s := &spec{}
	if _, ok := files[tokenizerFile]; ok {
		if err := decodeFile(files, tokenizerFile, s); err != nil {
			return nil, err
		}
		return s, s.Model.decodeVocabulary()
	}
	if err := s.readVocabulary(files); err != nil {
		return nil, err
	}
	// Other classes have the same files and other rules, such as MeCab's words.
	if class := strings.TrimSuffix(c.Class, "Fast"); !slices.Contains(plainClasses, class) {
		return nil, fmt.Errorf("the tokenizer class %s is not supported", c.Class)
	}
	s.Model.Unknown = c.Unknown.Content
	open, hasOpen := s.find(c.Open.Content, "[CLS]", "<s>")
	separator, hasSeparator := s.find(c.Separator.Content, "[SEP]", "</s>")
	if !hasOpen || !hasSeparator {
		return nil, errors.New("the vocabulary lacks the tokens that open and end a text")
	}
	s.Template.Open.Number, s.Template.Separator.Number = float64(open.ID), float64(separator.ID)
	return s, s.readAddedTokens(files, c)
}

var plainClasses = []string{"", "BertTokenizer", "DistilBertTokenizer", "RobertaTokenizer"}

// readVocabulary sets up BERT's or RoBERTa's tokenizer from its bare files.
func (s *spec) readVocabulary(files map[string][]byte) error {
	switch {
	case files[wordPieceFile] != nil:
		s.Normaliser, s.Splitter.Type, s.Template.Type = &stepSpec{Type: "BertNormalizer"}, "BertPreTokenizer", "BertProcessing"
		s.Model.ids = map[string]int{}
		for id, piece := range lines(files[wordPieceFile]) {
			s.Model.ids[piece] = id
		}
		return nil
	case files[bpeFile] != nil && files[mergesFile] != nil:
		s.Splitter.Type, s.Template.Type = "ByteLevel", "RobertaProcessing"
		for _, line := range lines(files[mergesFile]) {
			if line != "" && !strings.HasPrefix(line, "#version") {
				s.Model.Merges = append(s.Model.Merges, merge(line))
			}
		}
		return decodeFile(files, bpeFile, &s.Model.ids)
	}
	return errNoFiles
}

// readAddedTokens reads what a user added to a bare vocabulary.
func (s *spec) readAddedTokens(files map[string][]byte, c *config) error {
	var old map[string]int
	if err := decodeFile(files, addedFile, &old); err != nil {
		return err
	}
	for content, id := range old {
		if _, ok := c.Added[id]; !ok {
			s.Added = append(s.Added, addedToken{ID: id, Content: content, Normalised: true})
		}
	}
	for id, token := range c.Added {
		token.ID = id
		s.Added = append(s.Added, token)
	}
	slices.SortFunc(s.Added, func(a, b addedToken) int { return a.ID - b.ID })
	return nil
}

func lines(content []byte) []string {
	var all []string
	for line := range strings.Lines(string(content)) {
		all = append(all, strings.TrimRightFunc(line, unicode.IsSpace))
	}
	return all
}
