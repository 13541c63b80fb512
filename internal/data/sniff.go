package data

import (
	"regexp"
	"slices"
	"strings"
	"sync"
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

// proseComma matches a comma or semicolon as sentences and numbers have them.
var proseComma = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[^,;]*([,;] |\d,\d)`) })

// isTable reports whether a file of unknown format has shown itself to be the table t.
func isTable(s *splitter, t table, rows []gridRow, o Options) bool {
	if len(t.names) < 2 {
		return t.known > 0 && len(o.Text) > 0
	}
	asked := o.NeedLabel || len(o.named()) > 0
	rows = slices.DeleteFunc(slices.Clone(rows), func(r gridRow) bool { return r.line < t.start })
	if t.known > 1 || asked && (t.known > 0 || t.headerless) {
		return true
	}
	if s.separator == "\t" {
		return t.known > 0 || t.label != "" || len(rows) > 1 && t.even
	}
	inProse := func(r gridRow) bool { return proseComma().MatchString(strings.Join(r.cells, s.separator)) }
	if t.known > 0 {
		return t.even && !inProse(rows[0])
	}
	// A label at the end follows the text's own commas, which are quoted in a table.
	if t.label != "1" {
		inProse = func(r gridRow) bool { return strings.HasPrefix(r.cells[len(r.cells)-1], " ") || len(rows) == 1 }
	}
	return t.usualLabels && (t.even || t.label == "1") && len(positions(rows, inProse))*2 <= len(rows)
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
