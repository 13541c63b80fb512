// Package data streams rows of text from the files that people keep them in:
// CSV, TSV, JSON Lines, Parquet, Excel workbooks, fastText lines, plain lines
// and folders with a subfolder per class.
//
// Every format is first read as records, which are lists of named fields. One
// binder then finds the text, label, domain and aspect among those fields.
package data

import (
	"encoding/json"
	"fmt"
	"iter"
	"strconv"
)

// MaxRowSize is the size in bytes of the longest row that is read.
const MaxRowSize = 16 << 20

// ErrRowTooLong reports a row of more than [MaxRowSize] bytes.
var ErrRowTooLong = fmt.Errorf("the row is longer than the limit of %d MiB", MaxRowSize>>20)

// Options say how to read a file. The zero value finds everything out.
type Options struct {
	// Format is one of [Formats]. If empty, the extension and content decide.
	Format string
	// Encoding is a WHATWG name such as "gbk". If empty, the text is UTF-8.
	// A byte-order mark overrides it.
	Encoding string
	// Text lists the columns that are joined to make the text, by name or by
	// number from 1. If empty, the column is found by its usual names.
	Text []string
	// Label, Domain and Aspect name a column each, in the same way. If empty,
	// a column with one of the usual names is taken, where there is one.
	Label, Domain, Aspect string
	// NeedLabel makes a file or a row without a label an error.
	NeedLabel bool
}

// Field is one cell of a row, as the file has it.
type Field struct {
	Name, Value string
	// JSON is the typed value, where the format has types (JSON Lines, Parquet).
	JSON json.RawMessage
}

// Row is one text and what the file says about it.
type Row struct {
	// Text is as written. Aspect, Label and Domain are trimmed.
	Text, Aspect, Label, Domain string
	// Fields are the row's own columns, unchanged and in order.
	Fields []Field
	// File and Line say where the row starts. In Parquet files and workbooks,
	// Line is the number of the row.
	File string
	Line int
}

// Where returns the row's place for a message, such as "reviews.csv:12".
func (r Row) Where() string { return where(r.File, r.Line) }

func where(file string, line int) string {
	if line == 0 {
		return file
	}
	return file + ":" + strconv.Itoa(line)
}

// A record is a row whose columns have no meaning yet.
type record struct {
	fields []Field
	line   int
	// header marks a record that holds only names. It yields no row, but lets
	// a table without rows be checked too.
	header bool
}

// records is what each format produces. An error is the last element, and
// comes with the line at fault, if any.
type records = iter.Seq2[record, error]

// failure returns records that consist of err alone.
func failure(err error) records {
	return func(yield func(record, error) bool) { yield(record{}, err) }
}
