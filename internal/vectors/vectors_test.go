package vectors_test

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sentizoo/sentizoo/internal/vectors"
)

func read(t testing.TB, content string, keep func(string) bool) (*vectors.Table, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "v")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return vectors.Read(path, keep)
}

func floats(values ...float32) string {
	b, _ := binary.Append(nil, binary.LittleEndian, values)
	return string(b)
}

func gzipped(content string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = w.Write([]byte(content))
	_ = w.Close()
	return b.String()
}

func TestFormats(t *testing.T) {
	want := &vectors.Table{Words: []string{"good", "плохо"}, Dim: 2, Values: []float32{0.5, -1, 0.025, 3}}
	for name, content := range map[string]string{
		"GloVe":                   "good 0.5 -1\nплохо 0.025 3\n",
		"no final newline":        "good 0.5 -1\nплохо 0.025 3",
		"saved on Windows":        "\ufeffgood 0.5 -1\r\n\r\nплохо 0.025 3\r\n",
		"tabs":                    "good\t0.5\t-1\nплохо\t0.025 3\n",
		"word2vec text, fastText": "2 2\ngood 0.5 -1 \nплохо 2.5e-02 3 \n",
		"binary":                  "2 2\ngood " + floats(0.5, -1) + "плохо " + floats(0.025, 3),
		"binary with newlines":    "2 2\ngood " + floats(0.5, -1) + "\nплохо " + floats(0.025, 3) + "\n",
	} {
		t.Run(name, func(t *testing.T) {
			for _, content := range []string{content, gzipped(content)} {
				if got, err := read(t, content, nil); err != nil || !reflect.DeepEqual(got, want) {
					t.Errorf("got %v, %v", got, err)
				}
			}
		})
	}
}

func TestOddWords(t *testing.T) {
	for content, want := range map[string][]string{
		". . . 0.1 0.2\na\u00a0b 0.3 0.4\nroute 66 0.5 0.6\n\u0085 0.7 0.8\n": {". . .", "a\u00a0b", "route 66", "\u0085"},
		"1990 0.1 0.2\n2.5 0.3 0.4\n":                                         {"1990", "2.5"},
		"2 1\nпло\xd1 " + floats(1) + "next " + floats(2):                     {"пло\ufffd", "next"},
	} {
		if got, err := read(t, content, nil); err != nil || !reflect.DeepEqual(got.Words, want) {
			t.Errorf("%q: got %v, %v", content, got, err)
		}
	}
}

func TestUnwantedNumbersAreNotParsed(t *testing.T) {
	got, err := read(t, "a 1 2\nb x y\nc 3 4\n", func(word string) bool { return word != "b" })
	if err != nil || !reflect.DeepEqual(got.Words, []string{"a", "c"}) || !reflect.DeepEqual(got.Vector(1), []float32{3, 4}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestDamage(t *testing.T) {
	whole := gzipped("a 1 2\nb 3 4\n")
	for _, c := range []struct{ content, want string }{
		{"", "v: the file has no vectors"},
		{"just some prose\n", "v:1: the line is not a word followed by numbers"},
		{"a 1 2\nb 1\n", "v:2: the line has 1 numbers, not 2"},
		{"a 1 2\nb 0.1 0.2 0.3\n", "v:2: the line has more than 2 numbers"},
		{"a 1 2\nb 1 x\n", `v:2: "x" in the vector of "b"`},
		{"a 1 2\nb 1 nan\n", `v:2: "nan"`},
		{"2 2\na 1 x\nb 1 2\n", `v:2: "x"`},
		{"3 2\na 1 2\n", "v: the header promises 3 vectors, and the file has 1"},
		{"1 999999999\n", "v:1: the header gives 999999999 dimensions"},
		{"2 2\na " + floats(1, 2) + "b " + floats(1), "v: record 2: the file ends in the middle"},
		{"1 2\na " + floats(1, float32(math.Inf(1))), `v: record 1: the vector of "a" holds +Inf`},
		{"a " + strings.Repeat("1 ", 1<<20), "v:1: the line is longer than 1 MiB"},
		{whole[:len(whole)-6], "unexpected EOF"},
		{"PK\x03\x04", "zip archive"},
		{"\xba\x16\x4f\x2f\x0c", "fastText model"},
	} {
		if _, err := read(t, c.content, nil); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.30q: got %v, want %s", c.content, err, c.want)
		}
	}
}

func TestRoundTrip(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		want := &vectors.Table{
			Words: rapid.SliceOfN(rapid.StringMatching(`[a-zé好0-9.]{1,8}`), 1, 6).Draw(rt, "words"),
			Dim:   rapid.IntRange(4, 9).Draw(rt, "dim"),
		}
		n := len(want.Words) * want.Dim
		want.Values = rapid.SliceOfN(rapid.Float32Range(-9, 9), n, n).Draw(rt, "values")
		header := fmt.Sprintln(len(want.Words), want.Dim)
		var text, raw strings.Builder
		for i, word := range want.Words {
			text.WriteString(word + " " + strings.Trim(fmt.Sprint(want.Vector(i)), "[]") + "\n")
			raw.WriteString(word + " " + floats(want.Vector(i)...))
		}
		for _, content := range []string{text.String(), header + text.String(), header + raw.String()} {
			if got, err := read(t, content, nil); err != nil || !reflect.DeepEqual(got, want) {
				rt.Fatalf("%q: got %v, %v", content, got, err)
			}
		}
	})
}
