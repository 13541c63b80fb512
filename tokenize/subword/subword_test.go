package subword

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
)

type fileSet = map[string][]byte

var tinyFamilies = []string{"bert", "roberta", "xlm-roberta", "albert", "distilbert"}

func tinyFiles(t testing.TB, family string) fileSet {
	return filesOf(t, filepath.Join("..", "..", "testdata", "checkpoints", family))
}

func mustNew(t testing.TB, files fileSet) *Tokenizer {
	t.Helper()
	tokenizer, err := New(files)
	check(t, err)
	return tokenizer
}

// edited returns a tiny tokenizer's files with a string of tokenizer.json replaced.
func edited(t *testing.T, family, old, replacement string) fileSet {
	files := tinyFiles(t, family)
	if !strings.Contains(string(files[tokenizerFile]), old) {
		t.Fatalf("%s has no %s", family, old)
	}
	files[tokenizerFile] = []byte(strings.Replace(string(files[tokenizerFile]), old, replacement, 1))
	return files
}

// tokens returns the pieces of a text, without the template, joined by |.
func tokens(tokenizer *Tokenizer, text string) string {
	e := tokenizer.Encode(text, "")
	var pieces []string
	for _, id := range e.IDs[e.Head : len(e.IDs)-e.Tail] {
		pieces = append(pieces, tokenizer.Token(id))
	}
	return strings.Join(pieces, "|")
}

func TestSpansAreWholeWords(t *testing.T) {
	const text = "The cafe\u0301s stopped, 很好"
	for family, want := range map[string][]string{
		"bert":        {"The", "cafe\u0301s", "stopped", ",", "很", "好"},
		"roberta":     {"The", "cafe", "\u0301", "s", "stopped", ",", "很好"},
		"xlm-roberta": {"The", "cafe\u0301s", "stopped,", "很好"},
		"albert":      {"The", "cafe\u0301s", "stopped,", "很好"},
	} {
		e := mustNew(t, tinyFiles(t, family)).Encode(text, "the soup")
		var got []string
		for _, span := range slices.Compact(e.Spans[e.Head : len(e.IDs)-e.Tail]) {
			got = append(got, text[span.Start:span.End])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", family, got, want)
		}
	}
}

func TestTokenAndSpecial(t *testing.T) {
	for family, want := range map[string]string{
		"bert": "[MASK] [UNK] [PAD]", "distilbert": "[MASK] [UNK] [PAD]", "albert": "[MASK] <unk> <pad>",
		"roberta": "<mask> <unk> <pad>", "xlm-roberta": "<mask> <unk> <pad>",
	} {
		tokenizer := mustNew(t, tinyFiles(t, family))
		var got []string
		for _, name := range []string{"mask", "unknown", "padding", "other"} {
			if id, ok := tokenizer.Special(name); ok {
				got = append(got, tokenizer.Token(id))
			}
		}
		if strings.Join(got, " ") != want || tokenizer.Token(-1)+tokenizer.Token(int32(tokenizer.Size())) != "" {
			t.Errorf("%s: got %q, want %q", family, got, want)
		}
	}
	if got := tokens(mustNew(t, tinyFiles(t, "roberta")), " theß"); got != " the|<0xC3>|<0x9F>" {
		t.Errorf("got %q", got)
	}
}

func TestBareBPEFilesEqualTokenizerJSON(t *testing.T) {
	whole := tinyFiles(t, "roberta")
	var s spec
	check(t, json.Unmarshal(whole[tokenizerFile], &s))
	merges := "#version: 0.2\r\n"
	for _, m := range s.Model.Merges {
		merges += string(m) + "\r\n"
	}
	bare := fileSet{
		bpeFile: s.Model.Vocabulary, mergesFile: []byte(merges),
		configFile: []byte(`{"mask_token": {"content": "<mask>", "lstrip": true}}`),
	}
	const text = "The soup was <mask>, and it's  cold</s>"
	if got, want := mustNew(t, bare).Encode(text, "soup"), mustNew(t, whole).Encode(text, "soup"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestConfigSettings(t *testing.T) {
	vocabulary := []byte("[UNK]\n[CLS]\n[SEP]\ne\né\nÉ\nE\n很\n##很\n")
	for config, want := range map[string]string{
		`{}`:                       "e|很|很",
		`{"do_lower_case": false}`: "É|很|很",
		`{"strip_accents": false}`: "é|很|很",
		`{"do_lower_case": false, "strip_accents": true, "tokenize_chinese_chars": false}`: "E|很|##很",
		`{"added_tokens_decoder": {"9": {"content": "很很"}}}`:                               "e|很很",
		`{"added_tokens_decoder": {"9": {"content": "很", "single_word": true}}}`:           "e|很|很",
		`{"added_tokens_decoder": {"9": {"content": "È", "normalized": true}}}`:            "È|很|很",
	} {
		if got := tokens(mustNew(t, fileSet{wordPieceFile: vocabulary, configFile: []byte(config)}), "É 很很"); got != want {
			t.Errorf("%s: got %q, want %q", config, got, want)
		}
	}
	files := tinyFiles(t, "roberta")
	files[configFile] = []byte(`{"add_prefix_space": true}`)
	if got := tokens(mustNew(t, files), "the"); got != " the" {
		t.Errorf("add_prefix_space: got %q", got)
	}
}

func TestNewRefuses(t *testing.T) {
	for cause, files := range map[string]fileSet{
		"needs tokenizer.json":  nil,
		"tokenizer.json:":       {tokenizerFile: []byte("{")},
		"open and end":          {wordPieceFile: []byte("a\n")},
		"unknown token":         {wordPieceFile: []byte("[CLS]\n[SEP]\n")},
		"BertJapaneseTokenizer": {wordPieceFile: []byte("a\n"), configFile: []byte(`{"tokenizer_class": "BertJapaneseTokenizer"}`)},
		"out of range":          edited(t, "bert", `"[UNK]": 1`, `"[UNK]": 2000000000`),
		`pre-tokenizer "Split"`: edited(t, "bert", "BertPreTokenizer", "Split"),
		`normaliser "Nmt"`:      edited(t, "bert", "BertNormalizer", "Nmt"),
		"post-processor":        edited(t, "bert", "TemplateProcessing", "Other"),
		"has the texts":         edited(t, "bert", `"id": "A"`, `"id": "B"`),
		"vocabulary lacks":      edited(t, "bert", `"ids": [`, `"ids": [9999,`),
		"unk_id":                edited(t, "albert", `"unk_id": 1`, `"unk_id": -1`),
		"repeats NFKD":          edited(t, "albert", "Lowercase", "NFKD"),
		"character map":         edited(t, "albert", `"precompiled_charsmap": "`, `"precompiled_charsmap": "////`),
		"merges":                edited(t, "roberta", `"merges": [`, `"merges": ["a b c",`),
	} {
		if _, err := New(files); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestCacheIsBoundedAndShared(t *testing.T) {
	tokenizer := mustNew(t, tinyFiles(t, "roberta"))
	want := tokenizer.Encode("The soup was warm.", "soup")
	var group sync.WaitGroup
	for g := range 4 {
		group.Go(func() {
			for i := range cacheShards * wordsPerShard / 3 {
				tokenizer.Encode(fmt.Sprint(4*i+g), "")
			}
			if got := tokenizer.Encode("The soup was warm.", "soup"); !reflect.DeepEqual(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
	group.Wait()
	for i := range tokenizer.cache {
		if n := len(tokenizer.cache[i].ids); n > wordsPerShard {
			t.Errorf("shard %d holds %d words", i, n)
		}
	}
}

// checkEncoding checks what holds for every tokenizer and text.
func checkEncoding(t *testing.T, tokenizer *Tokenizer, text, second string) {
	e := tokenizer.Encode(text, second)
	if len(e.Spans) != len(e.IDs) || e.Head+e.Tail > len(e.IDs) || e.Second > e.Tail {
		t.Fatalf("inconsistent: %+v", e)
	}
	for i, span := range e.Spans {
		inText := e.Head <= i && i < len(e.IDs)-e.Tail
		if inText != (span.Start < span.End) || int(span.End) > len(text) || e.IDs[i] < 0 || int(e.IDs[i]) >= tokenizer.Size() {
			t.Fatalf("token %d of %+v", i, e)
		}
	}
}

func TestOneVeryLongWord(t *testing.T) {
	for _, family := range tinyFamilies {
		tokenizer := mustNew(t, tinyFiles(t, family))
		for _, unit := range []string{"the", "\u0301", " ", "🇯"} {
			checkEncoding(t, tokenizer, strings.Repeat(unit, 50_000), "")
		}
	}
}

func FuzzEncode(f *testing.F) {
	f.Add("caf\xe9 \xff\xfe <mask> [SEP] e\u0301 很好\r\n", "\xc3")
	f.Add("", " ")
	var tokenizers []*Tokenizer
	for _, family := range tinyFamilies {
		tokenizers = append(tokenizers, mustNew(f, tinyFiles(f, family)))
	}
	f.Fuzz(func(t *testing.T, text, second string) {
		for _, tokenizer := range tokenizers {
			checkEncoding(t, tokenizer, text, second)
		}
	})
}

func FuzzNew(f *testing.F) {
	for _, family := range tinyFamilies {
		files := tinyFiles(f, family)
		for _, name := range slices.Sorted(maps.Keys(files)) {
			if name != configFile {
				f.Add(name, files[name], files[configFile])
			}
		}
	}
	f.Fuzz(func(t *testing.T, name string, content, config []byte) {
		if tokenizer, err := New(fileSet{name: content, configFile: config}); err == nil {
			checkEncoding(t, tokenizer, "The cafe\u0301's ＡＢ <mask> [MASK] 很好，\xff", "a b")
		}
	})
}
