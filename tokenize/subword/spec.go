package subword

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	sugarme "github.com/sugarme/tokenizer/model/unigram"
)

// spec is a tokenizer.json. Its padding and truncation are ignored, as AutoTokenizer does.
type spec struct {
	Added      []addedToken `json:"added_tokens"`
	Normaliser *stepSpec    `json:"normalizer"`
	Splitter   splitterSpec `json:"pre_tokenizer"`
	Model      modelSpec    `json:"model"`
	Template   templateSpec `json:"post_processor"`
}

// config is a tokenizer_config.json. Its settings override the spec's.
type config struct {
	Class        string `json:"tokenizer_class"`
	Lowercase    *bool  `json:"do_lower_case"`
	StripAccents *bool  `json:"strip_accents"`
	Chinese      *bool  `json:"tokenize_chinese_chars"`
	PrefixSpace  *bool  `json:"add_prefix_space"`

	Added     map[int]addedToken `json:"added_tokens_decoder"`
	Mask      namedToken         `json:"mask_token"`
	Unknown   namedToken         `json:"unk_token"`
	Padding   namedToken         `json:"pad_token"`
	Open      namedToken         `json:"cls_token"`
	Separator namedToken         `json:"sep_token"`
}

// setting returns the first choice that was made, or else the fallback.
func setting(fallback bool, choices ...*bool) bool {
	for _, choice := range choices {
		if choice != nil {
			return *choice
		}
	}
	return fallback
}

// find returns the first of the names that is an added token or in the vocabulary.
func (s *spec) find(names ...string) (addedToken, bool) {
	for _, name := range names {
		if name == "" {
			continue
		}
		if i := slices.IndexFunc(s.Added, func(t addedToken) bool { return t.Content == name }); i >= 0 {
			return s.Added[i], true
		}
		if id, ok := s.Model.ids[name]; ok {
			return addedToken{ID: id, Content: name}, true
		}
	}
	return addedToken{}, false
}

type splitterSpec struct {
	Type        string         `json:"type"`
	Parts       []splitterSpec `json:"pretokenizers"`
	PrefixSpace *bool          `json:"add_prefix_space"`
	Pattern     *bool          `json:"use_regex"`
	Prepend     string         `json:"prepend_scheme"`
}

// flatten returns the splitter's name, with those of a sequence joined by +, and its last part.
func (s splitterSpec) flatten() (name string, last splitterSpec) {
	if len(s.Parts) == 0 {
		return s.Type, s
	}
	var names []string
	for _, last = range s.Parts {
		names = append(names, last.Type)
	}
	return strings.Join(names, "+"), last
}

type modelSpec struct {
	Type         string          `json:"type"` // older files have none
	Vocabulary   json.RawMessage `json:"vocab"`
	Merges       []merge         `json:"merges"`
	Unknown      string          `json:"unk_token"`
	UnknownID    *int            `json:"unk_id"`
	Prefix       string          `json:"continuing_subword_prefix"`
	Suffix       string          `json:"end_of_word_suffix"`
	WordLimit    int             `json:"max_input_chars_per_word"`
	ByteFallback bool            `json:"byte_fallback"`
	IgnoreMerges bool            `json:"ignore_merges"`

	ids    map[string]int
	scores []sugarme.TokenScore // of a Unigram model, by id
}

// decodeVocabulary reads a map of ids, or Unigram's list of scored pieces.
func (s *modelSpec) decodeVocabulary() error {
	var scored []numberedToken
	var into any = &s.ids
	if bytes.HasPrefix(s.Vocabulary, []byte("[")) {
		into = &scored
	}
	if err := json.Unmarshal(s.Vocabulary, into); err != nil {
		return fmt.Errorf("%s: vocabulary: %w", tokenizerFile, err)
	}
	if scored == nil {
		return nil
	}
	s.scores = make([]sugarme.TokenScore, len(scored))
	for id, piece := range scored {
		s.scores[id] = sugarme.TokenScore{Token: piece.Token, Score: piece.Number}
	}
	vocabulary, err := sugarme.New(s.scores, nil)
	if err != nil {
		return err
	}
	s.ids = vocabulary.GetVocab()
	return nil
}

// numberedToken is written ["token", number]; the number is a score or an id.
type numberedToken struct {
	Token  string
	Number float64
}

func (t *numberedToken) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, &[2]any{&t.Token, &t.Number})
}

// merge is "left right", which newer files write ["left", "right"].
type merge string

func (m *merge) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(m))
	}
	var sides []string
	err := json.Unmarshal(data, &sides)
	*m = merge(strings.Join(sides, " "))
	return err
}

// namedToken is an added token, or only its content.
type namedToken struct{ addedToken }

func (t *namedToken) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		return json.Unmarshal(data, &t.addedToken)
	}
	return json.Unmarshal(data, &t.Content)
}
