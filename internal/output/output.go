// Package output prints predictions and tables.
package output

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"
	"unicode/utf8"

	"github.com/sentizoo/sentizoo/internal/suggest"
	"github.com/sentizoo/sentizoo/zoo"
)

// A Writer prints predictions, chunk after chunk.
type Writer struct {
	out    *bufio.Writer
	format format
}

// A format prints one prediction. Errors of out show when it is flushed.
type format interface {
	write(out *bufio.Writer, model *zoo.Model, row zoo.Row, p zoo.Prediction) error
}

// New returns a writer of "table", "csv" or "jsonl".
func New(name string, out io.Writer) (*Writer, error) {
	formats := map[string]format{"table": &table{}, "csv": &spreadsheet{}, "jsonl": &jsonLines{}}
	if formats[name] == nil {
		return nil, suggest.Unknown("format", name, []string{"table", "csv", "jsonl"})
	}
	return &Writer{bufio.NewWriterSize(out, 1<<16), formats[name]}, nil
}

// Write prints the predictions for some rows, and flushes them.
func (w *Writer) Write(model *zoo.Model, rows []zoo.Row, predictions []zoo.Prediction) error {
	for i, row := range rows {
		if err := w.format.write(w.out, model, row, predictions[i]); err != nil {
			return errors.Join(err, w.out.Flush())
		}
	}
	return w.out.Flush()
}

// Table prints lines of cells in aligned columns. A nil line ends one table and starts the next.
func Table(out io.Writer, lines [][]string) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, cells := range lines {
		shown := make([]string, len(cells))
		for i, cell := range cells {
			shown[i] = Printable(cell)
		}
		if _, err := fmt.Fprintln(w, strings.Join(shown, "\t")); err != nil {
			return err
		}
	}
	return w.Flush()
}

// Printable keeps a text on one line, and keeps it from commanding the terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// table is the format for people: the label, its score and the start of the text.
type table struct{ width int }

func (t *table) write(out *bufio.Writer, model *zoo.Model, row zoo.Row, p zoo.Prediction) error {
	if t.width == 0 {
		for _, label := range append(model.Answers(), "label") {
			t.width = max(t.width, utf8.RuneCountInString(label))
		}
		if _, err := fmt.Fprintf(out, "%-*s  score  text\n", t.width, "label"); err != nil {
			return err
		}
	}
	const shown = 80
	text := fmt.Sprintf("%.*s", shown, row.Text)
	if len(text) < len(row.Text) {
		text += "…"
	}
	for _, note := range []struct {
		applies bool
		text    string
	}{{row.Aspect != "", "aspect: " + row.Aspect}, {p.Domain != "", "domain: " + p.Domain}, {p.Truncated, "truncated"}, {p.Unsupported, "unsupported"}} {
		if note.applies {
			text += "  [" + note.text + "]"
		}
	}
	_, err := fmt.Fprintf(out, "%-*s  %.3f  %s\n", t.width, Printable(p.Label), p.Confidence(), Printable(text))
	return err
}
