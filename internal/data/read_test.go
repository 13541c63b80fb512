package data_test

import (
	"bytes"
	"compress/gzip"
	"iter"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/sentizoo/sentizoo/internal/data"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o750))
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func all(rows iter.Seq2[data.Row, error]) ([]data.Row, error) {
	var got []data.Row
	for row, err := range rows {
		if err != nil {
			return got, err
		}
		got = append(got, row)
	}
	return got, nil
}

func readString(name, content string, o data.Options) ([]data.Row, error) {
	return all(data.ReadFrom(strings.NewReader(content), name, o))
}

// brief returns each row as "label|text".
func brief(rows []data.Row) []string {
	var lines []string
	for _, row := range rows {
		lines = append(lines, row.Label+"|"+row.Text)
	}
	return lines
}

func wantRows(t *testing.T, rows []data.Row, err error, want ...string) {
	t.Helper()
	if got := brief(rows); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func gzipped(content string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = w.Write([]byte(content))
	_ = w.Close()
	return b.String()
}

func encode(t *testing.T, name, text string) string {
	t.Helper()
	encoding, err := htmlindex.Get(name)
	must(t, err)
	encoded, err := encoding.NewEncoder().String(text)
	must(t, err)
	return encoded
}

// Every spelling of one table gives the same rows: under its extension, compressed, and with no name to go by.
func TestSameRows(t *testing.T) {
	const clean = "text,label\n\"Good, really\",1\nBad,0\n"
	for name, content := range map[string]string{
		"clean.csv":            clean,
		"UPPER.CSV":            clean,
		"mark.csv":             "\ufeff" + clean,
		"crlf.csv":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"cr.csv":               strings.ReplaceAll(clean, "\n", "\r"),
		"unended.csv":          strings.TrimSpace(clean),
		"utf16le.csv":          encode(t, "utf-16le", "\ufeff"+clean),
		"utf16be.csv":          encode(t, "utf-16be", "\ufeff"+clean),
		"semicolons.csv":       "sep=;\ntext;label\nGood, really;1\nBad;0\n",
		"tabs.csv":             "text\tlabel\nGood, really\t1\nBad\t0\n",
		"blanks.csv":           "\ntext,label\n\n\"Good, really\",1\n,\n  \nBad,0\n\n",
		"title.csv":            "Reviews\nExported,2024\n\n" + clean,
		"padded-title.csv":     "Reviews,\nreview,grade_label\n\"Good, really\",1\nBad,0\n",
		"names.csv":            " Review ,Airline_Sentiment\n\"Good, really\", 1 \nBad,0\n",
		"index.csv":            ",text,label\n0,\"Good, really\",1\n1,Bad,0\n",
		"joined.csv":           "text,label\n\"Good, really\",1\ntext,label\nBad,0\n",
		"label-and-rating.csv": "Summary,Text,rating,label\nx,\"Good, really\",5,1\ny,Bad,1,0\n",
		"label-first.csv":      "1,\"Good, really\"\n0,Bad\n",
		"loose-commas.csv":     "1,Good, really\n0,Bad\n",
		"label-last.csv":       "\"Good, really\",1\nBad,0\n",
		"label-first.tsv":      "1\tGood, really\n0\tBad\n",
		"label-last.tsv":       "Good, really\t1\t\nBad\t0\t\n",
		"with-ids.tsv":         "4711\tGood, really\t1\n4712\tBad\t0\n",
		"trailing-tabs.tsv":    "text\tlabel\t\nGood, really\t1\t\t\nBad\t0\n",
		"excel.tsv":            "text\tlabel\r\n\"Good, really\"\t1\r\nBad\t0\r\n",
		"quote-all.tsv":        "\"text\"\t\"label\"\n\"Good, really\"\t\"1\"\n\"Bad\"\t\"0\"\n",
		"fasttext.txt":         "__label__1 Good, really\n\n__label__0\tBad\n",
		"objects.jsonl":        `{"text": "Good\u002c really", "label": 1}` + "\n\n" + `{"label": "0", "x": [], "Text": "Bad"}`,
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for _, path := range []string{write(t, dir, name, content), write(t, dir, name+".gz", gzipped(content))} {
				rows, err := all(data.Read(path, data.Options{NeedLabel: true}))
				wantRows(t, rows, err, "1|Good, really", "0|Bad")
			}
			rows, err := readString("stdin", content, data.Options{})
			wantRows(t, rows, err, "1|Good, really", "0|Bad")
		})
	}
}

func TestRows(t *testing.T) {
	for _, c := range []struct {
		name, content string
		o             data.Options
		want          []string
	}{
		{name: "null.csv", content: "text,label\nnull,1\nNA,0\nNone,1\n,0\n", want: []string{"1|null", "0|NA", "1|None", "0|"}},
		{name: "breaks.csv", content: "text,label\r\n\"a\r\n\r\n\"\"b\"\"\",1\r\n", want: []string{"1|a\n\n\"b\""}},
		{name: "inches.csv", content: "text,label\na 5\" nail,1\n\"Best\" ever,0\n", want: []string{`1|a 5" nail`, `0|"Best" ever`}},
		{name: "padded.csv", content: "label, text\n1, \"a, b\"\n", want: []string{"1|a, b"}},
		{name: "one-column.csv", content: "text\nGood, really\n\"\"\n\n\"a, b\"\n", want: []string{"|Good, really", "|", "|a, b"}},
		{name: "marks.csv", content: "label,review\n1,\ufeffa\u0085b\u200b\n", want: []string{"1|\ufeffa\u0085b\u200b"}},
		{name: "header-only.csv", content: "text,label\n"},
		{name: "empty.csv"},
		{name: "bare.tsv", content: "1\t\"opens\n0\tcloses\"\n1\t\"Best\" ever\n0\t\"whole, quoted\"\n",
			want: []string{`1|"opens`, `0|closes"`, `1|"Best" ever`, `0|"whole, quoted"`}},
		{name: "bare-first.tsv", content: "text\tlabel\n\"opens\t1\n\ncloses\"\t0\n\"needless\"\t1\n",
			want: []string{`1|"opens`, `0|closes"`, `1|"needless"`}},
		{name: "pandas.tsv", content: "label\ttext\n1\t\"a\nb\"\n0\t\"c\td\"\n1\t\"\"\"e\"\" f\"\n", want: []string{"1|a\nb", "0|c\td", `1|"e" f`}},
		{name: "words.txt", content: "positive,so good\nnegative,so bad\n", want: []string{"positive|so good", "negative|so bad"}},
		{name: "classes.tsv", content: "joy\tso good\nanger\tso bad\njoy\tyes\n", want: []string{"joy|so good", "anger|so bad", "joy|yes"}},
		{name: "text-like-a-name.tsv", content: "1\treview\n0\tcomment\n", want: []string{"1|review", "0|comment"}},
		{name: "lines.txt", content: "a\n\n  \nb", want: []string{"|a", "|", "|  ", "|b"}},
		{name: "forced.csv", content: "text,label\n", o: data.Options{Format: "lines"}, want: []string{"|text,label"}},
		{name: "joined.csv", content: "Title,body,label\nA,b,1\n,c,0\n", o: data.Options{Text: []string{"title", "body"}},
			want: []string{"1|A b", "0|c"}},
		{name: "named.csv", content: "A title\nblurb,mood\nfine,up\n", o: data.Options{Text: []string{"blurb"}, Label: "mood"},
			want: []string{"up|fine"}},
		{name: "numbered.tsv", content: "up\ta b\tc d\ndown\te f\tg h\n", o: data.Options{Text: []string{"3"}, Label: "1"},
			want: []string{"up|c d", "down|g h"}},
		{name: "numbered-with-header.csv", content: "blurb,mood\nfine,1\n", o: data.Options{Text: []string{"1"}, Label: "2"},
			want: []string{"1|fine"}},
		{name: "two-labels.csv", content: "text,label,sentiment\na,1,pos\n", want: []string{"|a"}},
		{name: "late-label.jsonl", content: `{"text":null}` + "\n" + `{"text":"\ud83d","label":true}`, want: []string{"|", "true|\ufffd"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			rows, err := readString(c.name, c.content, c.o)
			wantRows(t, rows, err, c.want...)
		})
	}
}

func TestSentencesAreNotTables(t *testing.T) {
	for _, content := range []string{
		"Good, really\nBad, sadly\n",
		"Positive, I think\nNegative, sadly\n",
		"1,000 times better\n",
		"I give it 4,5\n",
		"Great story, content, and cast\nDull, long, and loud\n",
		"Fine\nClass, content, and style\nDull\n",
		"好,真好\n差,真差\n",
		"review\ngood\n",
		"one\ttab in a text\nand none\n",
		"{braces} at the start\n",
	} {
		var want []string
		for line := range strings.Lines(content) {
			want = append(want, "|"+strings.TrimSuffix(line, "\n"))
		}
		rows, err := readString("stdin", content, data.Options{})
		wantRows(t, rows, err, want...)
	}
}

func TestErrors(t *testing.T) {
	labelled := data.Options{NeedLabel: true}
	whole := gzipped("text,label\na,1\n")
	for _, c := range []struct {
		content string
		o       data.Options
		want    string // starts with the file's name
	}{
		{"title,body\na,b\n", data.Options{}, `a.csv:1: several columns could be the text ("title", "body"): choose with --text-column`},
		{"text,text\na,b\n", data.Options{}, "a.csv:1: several columns could be the text"},
		{"kind,blurb\nreview,so good\n", data.Options{}, `a.csv:1: no text column found among "kind", "blurb"`},
		{"0,1\nso good,1\n", data.Options{}, `a.csv:1: no text column found among "0", "1"`},
		{"a b\tc d\ne f\tg h\n", data.Options{}, "a.txt:1: no text column found"},
		{"A title\n1\ta\n0\tb\n", data.Options{}, `a.txt:1: no text column found among "A title"`},
		{"text\na\n", data.Options{Text: []string{"body"}}, `a.csv:1: --text-column "body" is not among the columns "text"`},
		{"text,label,sentiment\na,1,pos\n", labelled, `a.csv:1: several columns could be the label ("label", "sentiment")`},
		{"text,id\na,1\n", labelled, "a.csv:1: no label column found"},
		{"just text\n", labelled, "a.txt:1: there is no label column"},
		{"text,label\n\"a\nb\",1\nc, \n", labelled, "a.csv:4: the label is missing"},
		{"text,label\na,NaN\n", labelled, "a.csv:2: the label is missing"},
		{"__label__a x\ny\n", labelled, "a.txt:2: the label is missing"},
		{"__label__a __label__b x\n", labelled, "a.txt:1: the line has several labels"},
		{"text,label\na\n", labelled, `a.csv:2: the row has 1 of 2 columns: "label" is missing`},
		{"text,label\na,b,1\n", labelled, "a.csv:2: the row has 3 columns, and line 1 has 2"},
		{"label,text\n1,\"open\n0,\"next\"\n", labelled, "a.csv:2: a quote opens here"},
		{"label,text\n1,\"open\n", labelled, "a.csv:2: a quote opens here"},
		{`{"text":"a","label":1}` + "\n" + `{"text":"b","rating":1}`, labelled, "a.jsonl:2: the label is missing"},
		{`{"text":"a"}` + "\n" + `{"body":"b"}`, data.Options{}, `a.jsonl:2: the row has no "text"`},
		{`{"text":["a"]}`, data.Options{}, `a.jsonl:1: "text" holds a list`},
		{`{"text":"a","label":[1]}`, labelled, `a.jsonl:1: "label" holds a list`},
		{`{"text":"a"`, data.Options{}, "a.jsonl:1: invalid JSON"},
		{`{"text":"a"}{"text":"b"}`, data.Options{}, "a.jsonl:1: invalid JSON: more follows"},
		{`[{"text":"a"}]`, data.Options{}, "a.txt:1: JSON Lines needs one whole object on each line"},
		{"a", data.Options{Format: "xml"}, `a.txt: unknown --input-format "xml"`},
		{"a", data.Options{Encoding: "klingon"}, `a.txt: unknown --encoding "klingon"`},
		{"a\n\x81\n", data.Options{Encoding: "shift_jis"}, "a.txt:2: the text is not valid shift_jis"},
		{encode(t, "utf-16le", "no mark\n"), data.Options{}, "a.txt:1: the text holds NUL bytes"},
		{whole[:len(whole)-4], data.Options{}, "a.csv.gz:3: unexpected EOF"},
		{"\xd0\xcf\x11\xe0", data.Options{}, "a.xls: this is an old or password-protected Office file"},
		{"PK\x03\x04", data.Options{}, "a.zip: not a readable Excel workbook"},
		{"text\n", data.Options{}, "a.parquet: not a readable Parquet file"},
	} {
		name, _, _ := strings.Cut(c.want, ":")
		_, err := readString(name, c.content, c.o)
		wantError(t, err, c.want)
	}
}

func TestEncodings(t *testing.T) {
	for name, text := range map[string]string{"windows-1252": "café…", "gbk": "很好", "shift_jis": "とても良い"} {
		content := encode(t, name, "text,label\nfine,0\n"+text+",1\n")
		rows, err := readString("a.csv", content, data.Options{})
		wantError(t, err, "a.csv:3", "--encoding")
		wantRows(t, rows, nil, "0|fine")
		rows, err = readString("a.csv", content, data.Options{Encoding: name})
		wantRows(t, rows, err, "0|fine", "1|"+text)
	}
}

func TestFieldsAreUnchanged(t *testing.T) {
	rows, err := readString("a.csv", "Title\nID,Text,Label,Domain,Aspect\n007, a ,  Pos , tv , size \n", data.Options{})
	want := []data.Row{{
		Text: " a ", Label: "Pos", Domain: "tv", Aspect: "size", File: "a.csv", Line: 3,
		Fields: []data.Field{
			{Name: "ID", Value: "007"}, {Name: "Text", Value: " a "}, {Name: "Label", Value: "  Pos "},
			{Name: "Domain", Value: " tv "}, {Name: "Aspect", Value: " size "},
		},
	}}
	if err != nil || !reflect.DeepEqual(rows, want) {
		t.Errorf("got %+v, %v", rows, err)
	}
	rows, err = readString("a.jsonl", `{"z": 1.50, "text": "\u0061", "m": {"k": null}}`, data.Options{})
	must(t, err)
	if got, want := typed(rows[0]), `z=1.50 text="\u0061" m={"k": null}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// typed returns a row's fields as "name=JSON ...".
func typed(row data.Row) string {
	var fields []string
	for _, f := range row.Fields {
		fields = append(fields, f.Name+"="+string(f.JSON))
	}
	return strings.Join(fields, " ")
}

func TestLabelKey(t *testing.T) {
	seen := map[string]bool{}
	for _, class := range [][]string{
		{"1", "1.0", " 1 ", "+1", "１"}, {"-1", "−1.00"}, {"0", "-0.0"}, {"1.5"}, {"Positive", "positive", "POSITIVE\u00a0"},
		{"pos"}, {"inf"}, {"infinity"}, {"caf\u00e9", "cafe\u0301"}, {"12345678901234567890"}, {"12345678901234567891"},
	} {
		key := data.LabelKey(class[0])
		if seen[key] {
			t.Errorf("%q shares its key with another class", class[0])
		}
		seen[key] = true
		for _, label := range class {
			if got := data.LabelKey(label); got != key {
				t.Errorf("LabelKey(%q) = %q, want %q", label, got, key)
			}
		}
	}
}
