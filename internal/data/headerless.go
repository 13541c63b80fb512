package data

import (
	"slices"
	"strconv"
	"strings"
)

// maxClassName is the length in bytes above which a cell is not taken for a class.
const maxClassName = 32

// maxColumns bounds the work of inspecting a table without a header.
const maxColumns = 64

// A kind is what a column's values look like.
type kind int

const (
	kindEmpty  kind = iota
	kindLabel       // sentiment words or small numbers
	kindNumber      // other numbers, such as identifiers
	kindClass       // single words that repeat
	kindText        // anything else
)

// kindOf judges the column at index i of rows.
func kindOf(rows []gridRow, i int) kind {
	var values []string
	for _, row := range rows {
		if i < len(row.cells) {
			if value := strings.TrimSpace(row.cells[i]); !isMissing(value) {
				values = append(values, value)
			}
		}
	}
	all := func(is func(string) bool) bool {
		return !slices.ContainsFunc(values, func(value string) bool { return !is(value) })
	}
	switch {
	case len(values) == 0:
		return kindEmpty
	case all(isUsualLabel):
		return kindLabel
	case all(isNumber):
		return kindNumber
	// A first value that never comes again could be the column's name.
	case all(isWord) && slices.Contains(values[1:], values[0]):
		return kindClass
	}
	return kindText
}

func isWord(s string) bool { return len(s) <= maxClassName && !strings.Contains(s, " ") }

// kindsOf judges each column of the first row.
func kindsOf(rows []gridRow) []kind {
	kinds := make([]kind, min(len(rows[0].cells), maxColumns))
	for i := range kinds {
		kinds[i] = kindOf(rows, i)
	}
	return kinds
}

// hasLabelColumn reports whether the first row has a label above other labels, and so is no header.
func hasLabelColumn(rows []gridRow) bool {
	for i, k := range kindsOf(rows) {
		if k == kindLabel && isUsualLabel(rows[0].cells[i]) && (len(rows) > 1 || len(rows[0].cells) == 2) {
			return true
		}
	}
	return false
}

// inspect decides whether a first row without any known name is data, and if
// so, which columns hold the text and the label.
func (t *table) inspect(rows []gridRow, o Options) {
	kinds := kindsOf(rows)
	of := func(k kind) []int { return positions(kinds, func(other kind) bool { return other == k }) }
	if t.headerless = !namesColumns(rows, kinds) &&
		(len(of(kindText))+len(of(kindEmpty)) < len(kinds) || slices.ContainsFunc(o.named(), isNumber)); !t.headerless {
		return
	}
	for len(kinds) > 1 && kinds[len(kinds)-1] == kindEmpty {
		kinds = kinds[:len(kinds)-1]
	}
	// Further "columns" that only some rows have are commas in the text.
	if kinds[0] == kindLabel && slices.ContainsFunc(rows, func(r gridRow) bool { return len(r.cells) == 2 }) {
		kinds = kinds[:min(len(kinds), 2)]
	}
	t.names = make([]string, len(kinds))
	for i := range t.names {
		t.names[i] = columnNumber(i)
	}
	t.width = len(t.names)

	texts, labels := of(kindText), of(kindLabel)
	t.usualLabels = len(labels) == 1
	if len(labels) == 0 && len(texts) > 0 {
		labels = of(kindClass)
	} else if len(texts) == 0 {
		texts = of(kindClass)
	}
	if len(texts) == 1 {
		t.text = t.names[texts[0]]
	}
	if len(labels) == 1 {
		t.label = t.names[labels[0]]
	}
}

// namesColumns reports whether the first row is a header of unknown names: it
// has a word above a column of numbers or labels, or is the 0, 1, ... of pandas.
func namesColumns(rows []gridRow, kinds []kind) bool {
	if len(rows) < 2 {
		return false
	}
	counting := len(kinds) > 1
	for i, k := range kinds {
		counting = counting && rows[0].cells[i] == strconv.Itoa(i)
		if below := kindOf(rows[1:], i); k == kindText && (below == kindLabel || below == kindNumber) {
			return true
		}
	}
	return counting
}
