package datasets

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/sentizoo/sentizoo/internal/data"
)

const (
	negative = "negative"
	neutral  = "neutral"
	positive = "positive"
)

// A labelScheme maps the labels of a file to ours. A nil scheme keeps them.
type labelScheme map[string]string

var (
	binaryLabels = labelScheme{"0": negative, "1": positive}
	signLabels   = labelScheme{"-1": negative, "0": neutral, "1": positive}
)

func (s labelScheme) set(row *data.Row, label string) error {
	if row.Label = strings.TrimSpace(label); s == nil {
		return nil
	}
	if row.Label = s[row.Label]; row.Label == "" {
		return fmt.Errorf("line %d: unknown label %q", row.Line, label)
	}
	return nil
}

// A parser reads one of the formats that the sets were published in. Each
// format is known exactly, so a parser guesses nothing.
type parser func(content string) ([]data.Row, error)

// linesOf parses one text a line, all with the same label.
func linesOf(label string) parser {
	return func(content string) ([]data.Row, error) {
		var rows []data.Row
		for line := range strings.Lines(content) {
			rows = append(rows, data.Row{Text: line, Label: label, Line: len(rows) + 1})
		}
		return rows, nil
	}
}

// A field stores one part of a line in a row.
type field func(row *data.Row, value string) error

func ignoredField(*data.Row, string) error          { return nil }
func textField(row *data.Row, value string) error   { row.Text = value; return nil }
func domainField(row *data.Row, value string) error { row.Domain = value; return nil }
func aspectField(row *data.Row, value string) error { row.Aspect = value; return nil }
func labelField(row *data.Row, value string) error  { return binaryLabels.set(row, value) }
func signField(row *data.Row, value string) error   { return signLabels.set(row, value) }

// separated parses lines of unquoted fields, of which the last takes the rest of the line.
func separated(separator string, fields ...field) parser {
	return func(content string) ([]data.Row, error) {
		var rows []data.Row
		for line := range strings.Lines(content) {
			row := data.Row{Line: len(rows) + 1}
			values := strings.SplitN(line, separator, len(fields))
			if len(values) < len(fields) {
				return nil, fmt.Errorf("line %d: %d fields, not %d", row.Line, len(values), len(fields))
			}
			for i, store := range fields {
				if err := store(&row, values[i]); err != nil {
					return nil, err
				}
			}
			rows = append(rows, row)
		}
		return rows, nil
	}
}

// csvTable parses CSV with a header, given the names of its columns.
func csvTable(text, label, domain string, labels labelScheme) parser {
	o := data.Options{Format: "csv", Text: []string{text}, Label: label, Domain: domain, NeedLabel: true}
	return func(content string) ([]data.Row, error) {
		var rows []data.Row
		for row, err := range data.ReadFrom(strings.NewReader(content), "CSV", o) {
			if err == nil {
				err = labels.set(&row, row.Label)
			}
			if err != nil {
				return nil, err
			}
			rows = append(rows, row)
		}
		return rows, nil
	}
}

// renameDomains translates the domains that parse finds.
func renameDomains(parse parser, names map[string]string) parser {
	return func(content string) ([]data.Row, error) {
		rows, err := parse(content)
		for i := range rows {
			rows[i].Domain = names[rows[i].Domain]
		}
		return rows, err
	}
}

// targetRecords parses records of three lines: a text with $T$ in place of the
// term, the term, and a label.
func targetRecords(content string) ([]data.Row, error) {
	var rows []data.Row
	for record := range slices.Chunk(slices.Collect(strings.Lines(content)), 3) {
		row := data.Row{Line: 3*len(rows) + 1}
		if len(record) < 3 {
			return nil, fmt.Errorf("line %d: the record is cut off", row.Line)
		}
		row.Aspect = strings.TrimSpace(record[1])
		row.Text = strings.ReplaceAll(record[0], "$T$", row.Aspect)
		if err := signLabels.set(&row, record[2]); err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// xmlReviews parses <review> elements, all with the same label.
func xmlReviews(label string) parser {
	return func(content string) ([]data.Row, error) {
		var rows []data.Row
		decoder := xml.NewDecoder(strings.NewReader(content))
		for {
			token, err := decoder.Token()
			if errors.Is(err, io.EOF) {
				return rows, nil
			}
			if err != nil {
				return nil, err
			}
			if start, ok := token.(xml.StartElement); ok && start.Name.Local == "review" {
				row := data.Row{Label: label}
				row.Line, _ = decoder.InputPos()
				if err := decoder.DecodeElement(&row.Text, &start); err != nil {
					return nil, err
				}
				row.Text = strings.ReplaceAll(row.Text, "\n\t", "\n") // The body is indented below the title.
				rows = append(rows, row)
			}
		}
	}
}

// chABSAOpinions parses a series of chABSA's reports into one row an opinion.
// A row's Line is its number, since the reports are many files.
func chABSAOpinions(content string) ([]data.Row, error) {
	var rows []data.Row
	for decoder := json.NewDecoder(strings.NewReader(content)); decoder.More(); {
		var report struct {
			Sentences []struct {
				Sentence string
				Opinions []struct{ Target, Polarity string }
			}
		}
		if err := decoder.Decode(&report); err != nil {
			return nil, err
		}
		for _, s := range report.Sentences {
			for _, opinion := range s.Opinions {
				rows = append(rows, data.Row{Text: s.Sentence, Aspect: opinion.Target, Label: opinion.Polarity, Line: len(rows) + 1})
			}
		}
	}
	return rows, nil
}
