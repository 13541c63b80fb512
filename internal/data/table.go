package data

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// maxTitleRows is how many rows may stand above a header.
const maxTitleRows = 20

// A table is the layout of a delimited file or a worksheet.
type table struct {
	names []string // of the columns: the header's cells, or numbers from 1
	width int      // the most cells that a row may fill, unnamed ones included
	start int      // the line of the header, or of the first row if there is none
	known int      // how many cells of the header are known names
	even  bool     // whether most rows of the sample have the header's width
	// ragged allows rows of any width, since a worksheet does not store empty cells.
	ragged bool

	// What the values show where there is no header.
	headerless  bool
	text, label string // columns, or "" where it is not clear
	usualLabels bool   // whether the labels are sentiment words or small numbers
}

// findTable works out the layout from the first rows.
func findTable(rows []gridRow, o Options) table {
	if len(rows) == 0 {
		return table{}
	}
	at, known := findHeader(rows, o)
	rows = rows[at:]
	t := table{names: trimCells(rows[0].cells), width: len(rows[0].cells), start: rows[0].line, known: known}
	if known == 0 {
		t.inspect(rows, o)
	}
	fitting := positions(rows, func(r gridRow) bool { return t.check(r.cells) == nil })
	t.even = len(fitting)*10 >= len(rows)*9
	return t
}

// findHeader returns the row with the most known names, and their count. It
// returns 0 and 0 if no row looks like a header.
func findHeader(rows []gridRow, o Options) (at, known int) {
	widest := 0 // of the rows above
	for i, row := range rows[:min(len(rows), maxTitleRows+1)] {
		n, filled := knownNames(row.cells, o), len(row.cells)-len(positions(row.cells, isBlank))
		// A title is narrower than the header. Rows as wide may be data, so it
		// takes more than one known word to drop them.
		wider := filled > widest
		widest = max(widest, filled)
		if n == 0 || n == 1 && !wider {
			continue
		}
		if i > 0 && slices.ContainsFunc(row.cells, isNumber) || hasLabelColumn(rows[i:]) {
			continue
		}
		// The title "Reviews" is a known name too, but the rows do not have its width.
		belowTitle := len(trimCells(rows[at].cells)) == 1 && i+1 < len(rows) && len(rows[i+1].cells) == len(row.cells)
		if n > known || n == known && wider && belowTitle {
			at, known = i, n
		}
	}
	return at, known
}

// better reports whether t explains a file better than other, read with another separator.
func (t table) better(other table) bool {
	rank := func(t table) int {
		switch {
		case len(t.names) > 1 && t.known > 0:
			return 3 + t.known
		case len(t.names) > 1 && t.label != "":
			return 3
		case t.known > 0:
			return 2
		case len(t.names) > 1 && t.even:
			return 1
		}
		return 0
	}
	return rank(t) > rank(other)
}

// noteColumns adds to o the columns that the values have shown.
func (t table) noteColumns(o *Options) {
	if len(o.Text) == 0 && t.text != "" {
		o.Text = []string{t.text}
	}
	if !slices.Contains(o.named(), t.label) {
		o.Label = cmp.Or(o.Label, t.label)
	}
}

// check says what is wrong with the width of a row.
func (t table) check(cells []string) error {
	switch filled := len(trimCells(cells)); {
	case t.ragged:
	case len(cells) < len(t.names):
		return fmt.Errorf("the row has %d of %d columns: %q is missing", len(cells), len(t.names), t.names[len(cells)])
	case filled > t.width:
		return fmt.Errorf("the row has %d columns, and line %d has %d: a text that holds the separator needs quotes around it",
			filled, t.start, len(t.names))
	}
	return nil
}

// records names the cells of rows.
func (t table) records(rows iter.Seq2[gridRow, error]) records {
	return func(yield func(record, error) bool) {
		for row, err := range rows {
			if err == nil && row.line < t.start {
				continue
			}
			if err == nil {
				err = t.check(row.cells)
			}
			if err != nil {
				yield(record{line: row.line}, err)
				return
			}
			// Files that were joined repeat their header.
			header := !t.headerless && (row.line == t.start || t.isHeader(row.cells))
			if !yield(record{fields: t.fields(row.cells), line: row.line, header: header}, nil) {
				return
			}
		}
	}
}

func (t table) isHeader(cells []string) bool {
	return len(t.names) > 1 && slices.EqualFunc(t.names, trimCells(cells), func(name, cell string) bool {
		return name == strings.TrimPrefix(cell, byteOrderMark)
	})
}

func (t table) fields(cells []string) []Field {
	fields := make([]Field, max(len(t.names), len(trimCells(cells))))
	for i := range fields {
		if i < len(t.names) {
			fields[i].Name = t.names[i]
		} else {
			fields[i].Name = columnNumber(i)
		}
		if i < len(cells) {
			fields[i].Value = cells[i]
		}
	}
	return fields
}

// columnNumber names the column at index i where the file does not.
func columnNumber(i int) string { return strconv.Itoa(i + 1) }

// collect copies the first rows, up to an error, for a sample.
func collect(rows iter.Seq2[gridRow, error]) []gridRow {
	var sample []gridRow
	for row, err := range rows {
		if err != nil || len(sample) == sampleLines {
			break
		}
		sample = append(sample, gridRow{slices.Clone(row.cells), row.line})
	}
	return sample
}
