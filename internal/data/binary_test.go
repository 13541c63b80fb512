package data_test

import (
	"bytes"
	"math"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"

	"github.com/sentizoo/sentizoo/internal/data"
)

func parquetSample(t testing.TB) string {
	type review struct {
		Tags  []string  `parquet:"tags,list"`
		Text  *string   `parquet:"text"`
		Label float64   `parquet:"label"`
		ID    uint64    `parquet:"id"`
		Price int64     `parquet:"price,decimal(2:10)"`
		Day   int32     `parquet:"day,date"`
		At    time.Time `parquet:"at,timestamp(millisecond)"`
	}
	var b bytes.Buffer
	must(t, parquet.Write(&b, []review{
		{[]string{"a", "b"}, new("good"), 1, math.MaxUint64, -150, 1, time.Unix(60, 0)},
		{Label: math.NaN()},
	}))
	return b.String()
}

func TestParquet(t *testing.T) {
	content := parquetSample(t)
	dir := t.TempDir()
	for _, path := range []string{write(t, dir, "a.parquet", content), write(t, dir, "unnamed", gzipped(content))} {
		rows, err := all(data.Read(path, data.Options{}))
		wantRows(t, rows, err, "1|good", "|")
		want := `tags=["a","b"] text="good" label=1 id=18446744073709551615 price=-1.50 day="1970-01-02" at="1970-01-01T00:01:00Z"`
		if got := typed(rows[0]); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	_, err := readString("stdin", content, data.Options{NeedLabel: true})
	wantError(t, err, "stdin:2: the label is missing")
	_, err = readString("stdin", content[:len(content)/2], data.Options{})
	wantError(t, err, "stdin: not a readable Parquet file")
}

func TestPanicsOfTheCallerPassThrough(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "mine" {
			t.Errorf("recovered %v", cause)
		}
	}()
	for _, err := range data.Read(write(t, t.TempDir(), "a.parquet", parquetSample(t)), data.Options{}) {
		must(t, err)
		panic("mine")
	}
}

func workbook(t *testing.T, sheets map[string][][]any) string {
	t.Helper()
	book := excelize.NewFile()
	for sheet, rows := range sheets {
		_, err := book.NewSheet(sheet)
		must(t, err)
		for i, row := range rows {
			cell, _ := excelize.CoordinatesToCellName(1, i+1)
			must(t, book.SetSheetRow(sheet, cell, &row))
		}
	}
	b, err := book.WriteToBuffer()
	must(t, err)
	return b.String()
}

func TestWorkbook(t *testing.T) {
	reviews := [][]any{{"Our reviews"}, {}, {"Review", "Label"}, {"good\nreally", 1}, {}, {"no label"}}
	content := workbook(t, map[string][][]any{"Sheet1": {{"Notes on this file"}}, "Data": reviews})
	rows, err := all(data.Read(write(t, t.TempDir(), "a.xlsx", content), data.Options{}))
	wantRows(t, rows, err, "1|good\nreally", "|no label")
	_, err = readString("stdin", content, data.Options{NeedLabel: true})
	wantError(t, err, "stdin:6: the label is missing")

	rows, err = readString("a.xlsx", workbook(t, map[string][][]any{"Sheet1": {{"good", 1}, {"bad", 0}}}), data.Options{})
	wantRows(t, rows, err, "1|good", "0|bad")
	_, err = readString("a.xlsx", workbook(t, map[string][][]any{"Sheet1": reviews, "More": reviews}), data.Options{})
	wantError(t, err, "several sheets", "More")
}
