package data

import (
	"errors"
	"fmt"
	"iter"
	"strings"
)

// A gridRow is a row of a table, whose cells have no names yet.
type gridRow struct {
	cells []string // valid until the next row is read
	line  int
}

// A splitter cuts lines into cells. encoding/csv cannot do this job: it has no
// way to take back a quote that turns out to be text, and so merges such rows.
type splitter struct {
	separator string
	width     int // cells that a row should have
	// greedy gives the last column the rest of an unquoted line.
	greedy bool
	// What the file has shown of its quoting so far. Only TSV needs this, since
	// spreadsheets and pandas quote it like CSV, and most other programs do not.
	quotesAll, quotesSome, quotesNone bool

	plain, quoted []string // buffers for the two readings of a row
}

var (
	errOpenQuote  = errors.New(`a quote opens here and is never closed properly: write a " inside quotes as ""`)
	errStrayQuote = errors.New("text follows a closing quote")
)

// rows yields the rows that are not blank.
func (s *splitter) rows(lines *lineReader) iter.Seq2[gridRow, error] {
	return func(yield func(gridRow, error) bool) {
		for l, ok := lines.next(); ok; l, ok = lines.next() {
			cells, err := s.split(l, lines)
			if err != nil {
				number, cause := lines.failure()
				if cause == nil || !errors.Is(err, errOpenQuote) {
					number, cause = l.number, err
				}
				yield(gridRow{line: number}, cause)
				return
			}
			// A lone "" is how a table of one column spells an empty text.
			if len(trimCells(cells)) == 0 && (s.width != 1 || isBlank(l.text) || len(cells) > 1) {
				continue
			}
			if !yield(gridRow{cells, l.number}, nil) {
				return
			}
		}
		if number, err := lines.failure(); err != nil {
			yield(gridRow{line: number}, err)
		}
	}
}

// split returns the cells of the row that starts on l, and consumes its further lines.
func (s *splitter) split(l line, lines *lineReader) ([]string, error) {
	s.plain = s.splitPlain(s.plain[:0], l.text)
	if !strings.Contains(l.text, `"`) {
		return s.plain, nil
	}
	if s.separator == "\t" {
		return s.splitTabs(l, lines), nil
	}
	further, err := s.splitQuoted(l, lines, nil)
	switch {
	case errors.Is(err, errStrayQuote), err == nil && s.greedy && !s.fits(s.quoted):
		return s.plain, nil
	case err != nil:
		return nil, err
	}
	lines.skip(further)
	return s.quoted, nil
}

// splitTabs chooses between the two readings of a TSV line with quotes in it.
func (s *splitter) splitTabs(l line, lines *lineReader) []string {
	// A whole row followed by a whole row is two rows, whatever their quotes suggest.
	var isNewRow func(string) bool
	if s.fits(s.plain) && !s.quotesAll && (s.quotesNone || !s.quotesSome) {
		isNewRow = func(text string) bool { return !isBlank(text) && s.fits(strings.Split(text, "\t")) }
	}
	further, err := s.splitQuoted(l, lines, isNewRow)
	if err != nil {
		s.quotesNone = true
		return s.plain
	}
	if further > 0 || len(s.quoted) != len(s.plain) {
		if !s.fits(s.quoted) && s.fits(s.plain) {
			return s.plain
		}
		s.quotesSome = true
		lines.skip(further)
		return s.quoted
	}
	// Both readings give the same cells, but for their quotes. Those are
	// quoting only if a program would have had a reason to add them.
	reason := false
	for i, cell := range s.quoted {
		if cell != s.plain[i] {
			reason = reason || strings.ContainsAny(cell, "\",;\r")
		} else if strings.Contains(cell, `"`) {
			s.quotesNone = true
		}
	}
	if s.quotesAll || reason && !s.quotesNone {
		return s.quoted
	}
	return s.plain
}

// fits reports whether cells are as many as the columns, but for empty ones at the end.
func (s *splitter) fits(cells []string) bool {
	return len(cells) >= s.width && len(trimCells(cells)) <= s.width
}

// splitPlain appends the cells of text, taking quotes for text.
func (s *splitter) splitPlain(cells []string, text string) []string {
	for !s.greedy || len(cells) < s.width-1 {
		cell, rest, found := strings.Cut(text, s.separator)
		if !found {
			break
		}
		cells, text = append(cells, cell), rest
	}
	if s.greedy {
		text = strings.TrimRight(text, s.separator)
	}
	return append(cells, text)
}

// splitQuoted reads a row as RFC 4180 into s.quoted, and returns how many
// further lines it covers. It gives up at a line for which isNewRow is true.
func (s *splitter) splitQuoted(l line, lines *lineReader, isNewRow func(string) bool) (further int, err error) {
	s.quoted = s.quoted[:0]
	for rest, size := l.text, len(l.text); ; {
		inside, ok := strings.CutPrefix(s.trimPadding(rest), `"`)
		if !ok {
			cell, after, found := strings.Cut(rest, s.separator)
			if s.quoted, rest = append(s.quoted, cell), after; !found {
				return further, nil
			}
			continue
		}
		var earlier strings.Builder // the cell's lines before the present one
		end := closingQuote(inside)
		for ; end < 0; end = closingQuote(inside) {
			earlier.WriteString(inside)
			earlier.WriteString(lineBreak(l))
			if l, ok = lines.peek(further); !ok || isNewRow != nil && isNewRow(l.text) {
				return 0, errOpenQuote
			}
			if size += len(l.text) + len(l.end); size > MaxRowSize {
				return 0, fmt.Errorf("%w, or %w", ErrRowTooLong, errOpenQuote)
			}
			inside = l.text
			further++
		}
		s.quoted = append(s.quoted, strings.ReplaceAll(earlier.String()+inside[:end], `""`, `"`))
		if rest = s.trimPadding(inside[end+1:]); rest == "" {
			return further, nil
		}
		if rest, ok = strings.CutPrefix(rest, s.separator); !ok {
			if further > 0 {
				return 0, errOpenQuote
			}
			return 0, errStrayQuote
		}
	}
}

// trimPadding drops the spaces that hand-written CSV has beside its quotes.
func (s *splitter) trimPadding(text string) string {
	if s.separator == "\t" {
		return text
	}
	return strings.TrimLeft(text, " ")
}

// lineBreak returns l's end as it reads inside a cell: the same in a Windows file as in any other.
func lineBreak(l line) string {
	if before, ok := strings.CutSuffix(l.end, "\r\n"); ok {
		return before + "\n"
	}
	return l.end
}

// closingQuote returns the index of the first quote that is not doubled, or -1.
func closingQuote(text string) int {
	for at := 0; ; at += 2 {
		i := strings.IndexByte(text[at:], '"')
		if i < 0 {
			return -1
		}
		if at += i; !strings.HasPrefix(text[at:], `""`) {
			return at
		}
	}
}

// trimCells drops the blank cells at the end.
func trimCells(cells []string) []string {
	for len(cells) > 0 && isBlank(cells[len(cells)-1]) {
		cells = cells[:len(cells)-1]
	}
	return cells
}
