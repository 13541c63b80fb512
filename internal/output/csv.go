package output

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sentizoo/sentizoo/zoo"
)

// spreadsheet prints CSV: the first row's own columns, then the prediction's.
type spreadsheet struct {
	csv     *csv.Writer
	columns []string
	labels  []string
}

func (s *spreadsheet) write(out *bufio.Writer, model *zoo.Model, row zoo.Row, p zoo.Prediction) error {
	if s.csv == nil {
		if err := s.start(out, model, row); err != nil {
			return err
		}
	}
	cells := make([]string, len(s.columns))
	for i, field := range row.Fields {
		if i >= len(s.columns) || s.columns[i] != field.Name {
			if i = slices.Index(s.columns, field.Name); i < 0 {
				return fmt.Errorf("%s: the column %q is not in the first row, so CSV cannot hold it; use --format jsonl", row.Where(), field.Name)
			}
		}
		cells[i] = field.Value
	}
	cells = append(cells, p.Label)
	for _, label := range s.labels {
		cells = append(cells, string(appendScore(nil, p.Scores[label])))
	}
	if p.Domain != "" {
		cells = append(cells, p.Domain)
	}
	return s.record(append(cells, strconv.FormatBool(p.Truncated), strconv.FormatBool(p.Unsupported)))
}

// start prints the header. A column of the prediction never takes the name of one of the row's.
func (s *spreadsheet) start(out *bufio.Writer, model *zoo.Model, row zoo.Row) error {
	s.csv, s.labels = csv.NewWriter(out), model.Labels() // it writes straight into out
	for _, field := range row.Fields {
		s.columns = append(s.columns, field.Name)
	}
	added := []string{"label"}
	for _, label := range s.labels {
		added = append(added, "score_"+label)
	}
	if len(model.Domains()) > 0 {
		added = append(added, "domain")
	}
	header := slices.Clone(s.columns)
	for _, name := range append(added, "truncated", "unsupported") {
		for slices.ContainsFunc(header, func(taken string) bool { return strings.EqualFold(taken, name) }) {
			name = "predicted_" + name
		}
		header = append(header, name)
	}
	return s.record(header)
}

func (s *spreadsheet) record(cells []string) error {
	for i, cell := range cells {
		cells[i] = AsText(cell)
	}
	return s.csv.Write(cells)
}

// AsText puts an apostrophe before a cell that a spreadsheet would run as a formula. Numbers stay.
func AsText(cell string) string {
	trimmed := strings.TrimLeft(cell, " \t\r\n")
	if len(trimmed) < 2 || !strings.ContainsRune("=+-@", rune(trimmed[0])) {
		return cell
	}
	if _, err := strconv.ParseFloat(strings.Replace(trimmed, ",", ".", 1), 64); err == nil {
		return cell
	}
	return "'" + cell
}
