package data_test

import (
	"encoding/csv"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/sentizoo/sentizoo/internal/data"
)

// drawRows returns labels and texts made of the given characters, and the same as [brief] gives them.
func drawRows(t *rapid.T, characters string) (rows [][]string, want []string) {
	texts := rapid.StringOfN(rapid.RuneFrom([]rune(characters)), 0, 10, -1)
	for _, text := range rapid.SliceOfN(texts, 1, 8).Draw(t, "texts") {
		label := rapid.SampledFrom([]string{"0", "1"}).Draw(t, "label")
		rows, want = append(rows, []string{label, text}), append(want, label+"|"+text)
	}
	return rows, want
}

// withHeader puts a header above rows, and may swap the columns.
func withHeader(t *rapid.T, rows [][]string) [][]string {
	rows = slices.Insert(rows, 0, []string{"label", "text"})
	if rapid.Bool().Draw(t, "swap") {
		for _, row := range rows {
			slices.Reverse(row)
		}
	}
	return rows
}

func checkRows(t *rapid.T, name, content string, want []string) {
	rows, err := readString(name, content, data.Options{NeedLabel: true})
	if got := brief(rows); err != nil || !slices.Equal(got, want) {
		t.Fatalf("%q: got %q, %v; want %q", content, got, err, want)
	}
}

func TestQuotedTablesRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var content strings.Builder
		w := csv.NewWriter(&content)
		w.Comma, w.UseCRLF = rapid.SampledFrom([]rune(",;\t")).Draw(t, "separator"), rapid.Bool().Draw(t, "crlf")
		characters := "a好,;\"\n\t "
		if w.Comma == '\t' {
			// A text with both a tab and a line break can spell two unquoted rows.
			// And Go, unlike pandas and spreadsheets, quotes for a leading space.
			characters = "a好,;\"" + rapid.SampledFrom([]string{"\n", "\t"}).Draw(t, "special")
		}
		rows, want := drawRows(t, characters)
		if err := w.WriteAll(withHeader(t, rows)); err != nil {
			t.Fatal(err)
		}
		checkRows(t, rapid.SampledFrom([]string{"a.csv", "stdin"}).Draw(t, "name"), content.String(), want)
	})
}

func TestUnquotedTSVKeepsEveryRow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows, want := drawRows(t, `a ,"`)
		// One quote that no program would leave shows that the file is not quoted.
		rows, want = append(rows, []string{"1", `a 5" nail`}), append(want, `1|a 5" nail`)
		var content strings.Builder
		for _, row := range withHeader(t, rows) {
			content.WriteString(strings.Join(row, "\t") + "\n")
		}
		checkRows(t, "a.tsv", content.String(), want)
	})
}

func TestJSONLinesRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		line, err := json.Marshal(map[string]any{"text": text, "label": 1})
		if err != nil {
			t.Fatal(err)
		}
		checkRows(t, "stdin", string(line), []string{"1|" + text})
	})
}

// FuzzReadFrom checks that any input gives sound rows in order, or an error that names the file.
func FuzzReadFrom(f *testing.F) {
	for i, seed := range []string{
		"text,label\n\"a\nb\",1\n", "1\t\"a\n0\tb\"\n", `{"text":"a","label":1}`, "__label__a b", "\xff\xfea\x00", "t\n\nid;text\n1;a",
	} {
		f.Add(seed, uint8(i), i%2 == 0)
	}
	names := []string{"a", "a.csv", "a.tsv", "a.jsonl"}
	f.Fuzz(func(t *testing.T, content string, pick uint8, needLabel bool) {
		name := names[int(pick)%len(names)]
		rows, err := readString(name, content, data.Options{NeedLabel: needLabel})
		if err != nil && !strings.HasPrefix(err.Error(), name+":") {
			t.Errorf("the error does not name the file: %v", err)
		}
		last := 0
		for _, row := range rows {
			if row.Line <= last || !utf8.ValidString(row.Text) || needLabel && row.Label == "" {
				t.Errorf("bad row after line %d: %+v", last, row)
			}
			last = row.Line
		}
	})
}
