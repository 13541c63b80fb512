package data

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A column is a role's place in the rows.
type column struct {
	name  string
	index int // -1 where the present row lacks the column
}

// A binder fills in a row's text, label, domain and aspect from its fields.
// Once a role has a column it keeps it, even where the rows of a JSON Lines
// file differ in their keys.
type binder struct {
	Options
	names                 []string // the columns that the indexes refer to
	text                  []*column
	label, domain, aspect *column
}

func (b *binder) fill(row *Row, header bool) error {
	if b.text == nil || !slices.EqualFunc(row.Fields, b.names, func(f Field, name string) bool { return f.Name == name }) {
		if err := b.bind(row.Fields); err != nil {
			return err
		}
	}
	if header {
		return nil
	}
	for _, c := range b.text {
		switch {
		case c.index < 0:
			return fmt.Errorf("the row has no %q, which holds the text", c.name)
		case isNested(row.Fields[c.index]):
			return fmt.Errorf("%q holds a list or an object, not a text", c.name)
		case row.Text == "":
			row.Text = row.Fields[c.index].Value
		case row.Fields[c.index].Value != "":
			row.Text += " " + row.Fields[c.index].Value
		}
	}
	row.Label, row.Domain, row.Aspect = b.label.in(row), b.domain.in(row), b.aspect.in(row)
	switch {
	case !b.NeedLabel:
	case isMissing(row.Label):
		return fmt.Errorf("the label is missing: column %q holds %q", b.label.name, row.Label)
	case isNested(row.Fields[b.label.index]):
		return fmt.Errorf("%q holds a list or an object, not a label", b.label.name)
	}
	return nil
}

// in returns the column's trimmed value in row, or "" if there is no such column.
func (c *column) in(row *Row) string {
	if c == nil || c.index < 0 {
		return ""
	}
	return strings.TrimSpace(row.Fields[c.index].Value)
}

func isNested(f Field) bool { return len(f.JSON) > 0 && (f.JSON[0] == '[' || f.JSON[0] == '{') }

// bind points the roles at the given columns.
func (b *binder) bind(fields []Field) (err error) {
	b.names = make([]string, len(fields))
	for i, f := range fields {
		b.names[i] = f.Name
	}
	for _, c := range slices.Concat(b.text, []*column{b.label, b.domain, b.aspect}) {
		if c != nil {
			c.index = -1
			if found := b.called(c.name); found != nil {
				c.index = found[0]
			}
		}
	}
	if b.text == nil {
		if b.text, err = b.findText(); err != nil {
			return err
		}
	}
	if b.label, err = b.find(b.label, labelRole, b.Label, b.NeedLabel); err != nil {
		return err
	}
	if b.domain, err = b.find(b.domain, domainRole, b.Domain, false); err != nil {
		return err
	}
	b.aspect, err = b.find(b.aspect, aspectRole, b.Aspect, false)
	return err
}

func (b *binder) findText() ([]*column, error) {
	if len(b.Text) == 0 {
		c, err := b.only(textRole, textCandidates(b.names))
		return []*column{c}, err
	}
	columns := make([]*column, len(b.Text))
	for i, name := range b.Text {
		var err error
		if columns[i], err = b.lookUp(textRole, name); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

// find returns the column for a role: the one it has, the one asked for, or
// the only free one with a usual name. It returns nil for a role not needed.
func (b *binder) find(have *column, r role, asked string, needed bool) (*column, error) {
	if have != nil {
		return have, nil
	}
	if asked != "" {
		return b.lookUp(r, asked)
	}
	free := slices.Clone(b.names)
	for _, c := range slices.Concat(b.text, []*column{b.label, b.domain}) {
		if c != nil && c.index >= 0 {
			free[c.index] = ""
		}
	}
	for _, name := range []string{b.Domain, b.Aspect} {
		for _, i := range b.called(name) {
			free[i] = ""
		}
	}
	found := r.candidates(free)
	if len(found) != 1 && !needed {
		return nil, nil
	}
	return b.only(r, found)
}

// only returns the single candidate for a role, or says why there is none.
func (b *binder) only(r role, found []int) (*column, error) {
	switch {
	case len(found) == 1:
		return &column{b.names[found[0]], found[0]}, nil
	case len(found) > 1:
		return nil, fmt.Errorf("several columns could be the %s (%s): choose with --%[1]s-column", r.name, b.list(found))
	case slices.Equal(b.names, []string{"text"}):
		return nil, fmt.Errorf("there is no %s column, only text: check --input-format if the lines do have columns", r.name)
	}
	return nil, fmt.Errorf("no %s column found among %s: give its name, or its number in a file without a header, with --%[1]s-column",
		r.name, b.list(nil))
}

// lookUp finds a column that the user gave by name or by number.
func (b *binder) lookUp(r role, name string) (*column, error) {
	found := b.called(name)
	if n, err := strconv.Atoi(name); found == nil && err == nil && n >= 1 && n <= len(b.names) {
		found = []int{n - 1}
	}
	if found == nil {
		return nil, fmt.Errorf("--%s-column %q is not among the columns %s", r.name, name, b.list(nil))
	}
	return b.only(r, found)
}

// called returns the columns with exactly this name, or else with a like one.
func (b *binder) called(name string) []int {
	if found := positions(b.names, func(n string) bool { return n == name }); found != nil || nameKey(name) == "" {
		return found
	}
	return among(b.names, []string{nameKey(name)})
}

// list quotes the names of the given columns, or of all, for a message.
func (b *binder) list(columns []int) string {
	var quoted []string
	for i, name := range b.names {
		if columns == nil || slices.Contains(columns, i) {
			quoted = append(quoted, fmt.Sprintf("%.40q", name))
		}
	}
	const most = 30
	if len(quoted) > most {
		quoted = append(quoted[:most], "...")
	}
	return strings.Join(quoted, ", ")
}
