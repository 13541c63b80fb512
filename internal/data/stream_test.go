package data_test

import (
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sentizoo/sentizoo/internal/data"
)

// A typist gives one line to each call of Read.
type typist struct{ lines []string }

func (r *typist) Read(p []byte) (int, error) {
	if len(r.lines) == 0 {
		return 0, io.EOF
	}
	n := copy(p, r.lines[0]+"\n")
	r.lines = r.lines[1:]
	return n, nil
}

func TestRowsDoNotWaitForLaterLines(t *testing.T) {
	for _, lines := range [][]string{
		{"a", "b"}, {"text,label", "a,1", "b,0"}, {"1\ta", "0\tb"}, {"positive,a", "negative,b"},
		{"__label__1 a", "__label__0 b"}, {`{"text":"a"}`, `{"text":"b"}`},
	} {
		r, text := &typist{lines}, ""
		for row, err := range data.ReadFrom(r, "stdin", data.Options{}) {
			must(t, err)
			if text += row.Text; len(r.lines) != len(lines)-row.Line {
				t.Errorf("%q: line %d came with %d lines left", lines, row.Line, len(r.lines))
			}
		}
		if text != "ab" {
			t.Errorf("%q: read %q", lines, text)
		}
	}
}

// endless repeats a text for ever.
type endless string

func (r endless) Read(p []byte) (int, error) {
	return copy(p, strings.Repeat(string(r), max(1, len(p)/len(r)))), nil
}

func TestLongRows(t *testing.T) {
	for start, rest := range map[string]endless{"text\n": "x", "text\n\"": endless(strings.Repeat("x", 999) + "\n")} {
		_, err := all(data.ReadFrom(io.MultiReader(strings.NewReader(start), rest), "a.csv", data.Options{}))
		if wantError(t, err, "a.csv:2", "16 MiB"); !errors.Is(err, data.ErrRowTooLong) {
			t.Errorf("%v is not ErrRowTooLong", err)
		}
	}
	if rows, err := readString("a.txt", strings.Repeat("x", data.MaxRowSize), data.Options{}); err != nil || len(rows) != 1 {
		t.Errorf("a row at the limit gave %d rows, %v", len(rows), err)
	}
}

func TestRowsTakeTwoAllocations(t *testing.T) {
	const rows = 100_000
	allocations := testing.AllocsPerRun(1, func() {
		n := 0
		for _, err := range data.ReadFrom(endless("1\ta text of some words\n"), "a.tsv", data.Options{}) {
			if n++; err != nil || n == rows {
				must(t, err)
				break
			}
		}
	})
	if allocations > 2.2*rows {
		t.Errorf("%.1f allocations a row", allocations/rows)
	}
}

func TestReadOpensLazilyAndAgain(t *testing.T) {
	dir := t.TempDir()
	rows := data.Read(filepath.Join(dir, "a.tsv"), data.Options{})
	if _, err := all(rows); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
	write(t, dir, "a.tsv", "1\ta\n")
	got, err := all(rows)
	wantRows(t, got, err, "1|a")
	write(t, dir, "a.tsv", "b\t0\n")
	got, err = all(rows)
	wantRows(t, got, err, "0|b")
}
