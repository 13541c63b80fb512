package data

import (
	"slices"
	"strings"
	"unicode"
)

// sniffTable finds the separator and the layout of a delimited file. Where no
// format is declared, it reports false for a file that is better read as plain lines.
func sniffTable(sample []line, format string, o Options) (*splitter, table, bool) {
	// Spreadsheets save under any of these separators, whatever the extension.
	separators := []string{"\t", ",", ";"}
	if format == formatCSV {
		separators = []string{",", ";", "\t", "|"}
	} else if strings.EqualFold(o.Format, formatTSV) {
		separators = separators[:1]
	}
	var (
		best      *splitter
		bestTable table
	)
	for _, separator := range separators {
		s, rows := splitSample(sample, separator)
		t := findTable(rows, o)
		if format == "" && !isTable(s, t, rows, o) {
			continue
		}
		if best == nil || t.better(bestTable) {
			best, bestTable = s, t
		}
	}
	if best == nil {
		return nil, table{}, false
	}
	best.width = len(bestTable.names)
	if best.separator == "\t" {
		best.quotesAll = quotesAll(sample, bestTable)
		collect(best.rows(replay(sample))) // Learn the file's quoting before its first row is read.
	} else {
		// Hand-written files leave commas unquoted where they cannot be misread.
		best.greedy = best.width == 1 || best.width == 2 && bestTable.label == "1"
	}
	return best, bestTable, true
}

// splitSample cuts the sample at a separator, assuming the most common width.
func splitSample(sample []line, separator string) (*splitter, []gridRow) {
	s := &splitter{separator: separator, width: 1}
	counts := map[int]int{}
	for _, l := range sample {
		if n := strings.Count(strings.TrimRight(l.text, separator), separator) + 1; n > 1 {
			if counts[n]++; counts[n] > counts[s.width] {
				s.width = n
			}
		}
	}
	return s, collect(s.rows(replay(sample)))
}

// isTable reports whether a file of unknown format has shown itself to be the table t.
func isTable(s *splitter, t table, rows []gridRow, o Options) bool {
	if len(t.names) < 2 {
		// A title above rows with tabs must be refused, not read with them as texts.
		tabbed := len(positions(rows, func(r gridRow) bool { return s.separator == "\t" && len(trimCells(r.cells)) > 1 }))
		return t.known > 0 && len(o.Text) > 0 || 2*tabbed > len(rows)
	}
	if wantsColumns := o.NeedLabel || len(o.named()) > 0; wantsColumns && (t.known > 0 || t.headerless) {
		return true
	}
	rows = rows[slices.IndexFunc(rows, func(r gridRow) bool { return r.line == t.start }):]
	regular := t.even && len(rows) > 1
	switch {
	case s.separator == "\t":
		return t.known > 0 || t.label != "" || regular
	case t.known > 0 && splitsProse(rows[0].cells, 1):
		return t.known > 1 && regular
	case t.known > 0:
		return t.known > 1 || t.even
	case !t.usualLabels:
		return false
	}
	// Only the separator beside the label tells, since the text has commas of its own.
	beside := 1
	if t.label != "1" {
		if beside = len(t.names) - 1; !t.even {
			return false
		}
	}
	return 2*len(positions(rows, func(r gridRow) bool { return splitsProse(r.cells, beside) })) <= len(rows)
}

// splitsProse reports whether the separator before cells[i] is punctuation, as
// in "Good, really" and "1,000".
func splitsProse(cells []string, i int) bool {
	if i >= len(cells) || cells[i-1] == "" || cells[i] == "" {
		return false
	}
	before, after := rune(cells[i-1][len(cells[i-1])-1]), rune(cells[i][0])
	return after == ' ' || unicode.IsDigit(before) && unicode.IsDigit(after)
}

// quotesAll reports whether a TSV file quotes cells that do not need it: its
// header, or without one, a cell in each of several rows.
func quotesAll(sample []line, t table) bool {
	quoted := 0
	for _, l := range sample {
		if l.number < t.start || isBlank(l.text) {
			continue
		}
		if !slices.ContainsFunc(strings.Split(l.text, "\t"), isQuoted) {
			return false
		}
		if !t.headerless {
			return true
		}
		quoted++
	}
	return quoted > 1
}

func isQuoted(cell string) bool { return len(cell) > 1 && cell[0] == '"' && cell[len(cell)-1] == '"' }
