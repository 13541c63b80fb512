// Package datasets reads public sentiment data sets by name, in their original
// formats. Their files come from a folder or are downloaded on first use, and
// are checked against pinned SHA-256 sums either way.
package datasets

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"golang.org/x/text/encoding"

	"github.com/sentizoo/sentizoo/internal/data"
)

// Set describes a data set.
type Set struct {
	Name, Language, Summary string
	// Credit names the people who made the set, and Terms is what its source says about use.
	Credit, Terms string
	// Domains and Splits are empty for a set that is not divided that way.
	Domains, Splits []string

	parts []part
}

// A part is one file of a set.
type part struct {
	file     string            // inside the set's folder
	split    string            // "" in a set without splits
	domain   string            // "" where the rows name their own, or the set has none
	encoding encoding.Encoding // nil for UTF-8
	parse    parser
}

// Options say where the files of a set come from.
type Options struct {
	// Dir holds each set as NAME/FILES or as NAME/NAME.tar.xz. It is never
	// written to. If it is set, nothing is downloaded.
	Dir string
	// Cache keeps downloads, and the files of Dir's archives once unpacked. If
	// empty, downloads go to sentizoo/datasets in the user's cache folder, and
	// archives are unpacked each time.
	Cache string
	// BaseURL serves REPOSITORY/COMMIT/PATH. If empty, GitHub does.
	BaseURL string
	// Notes, if set, is told each set's credit and terms, and about downloads.
	Notes io.Writer
}

func (o Options) notef(format string, args ...any) {
	if o.Notes != nil {
		_, _ = fmt.Fprintf(o.Notes, format+"\n", args...)
	}
}

// List returns all sets, ordered by name.
func List() []Set {
	sets := slices.Concat(englishSets(), aspectSets(), chineseSets(), japaneseSets())
	slices.SortFunc(sets, func(a, b Set) int { return strings.Compare(a.Name, b.Name) })
	return sets
}

// Read streams the rows that spec selects. A spec has the form
// NAME[/DOMAIN[+DOMAIN...]][:SPLIT]. In a set without domains, a row's Domain
// is the name of the set. Iteration ends after the first error.
func Read(ctx context.Context, spec string, o Options) iter.Seq2[data.Row, error] {
	return func(yield func(data.Row, error) bool) {
		s, err := parseSpec(spec)
		if err != nil {
			yield(data.Row{}, err)
			return
		}
		o.notef("%s: %s. Terms: %s.", s.set.Name, s.set.Credit, s.set.Terms)
		s.rows(ctx, &store{Options: o, set: s.set.Name, sources: pinnedSources()})(yield)
	}
}

// rows reads the selected parts from a store.
func (s selection) rows(ctx context.Context, files *store) iter.Seq2[data.Row, error] {
	return func(yield func(data.Row, error) bool) {
		for _, p := range s.set.parts {
			if p.split != s.split || p.domain != "" && !s.hasDomain(p.domain) {
				continue
			}
			rows, err := p.read(ctx, files)
			if err != nil {
				yield(data.Row{}, err)
				return
			}
			for _, row := range rows {
				if !s.hasDomain(row.Domain) {
					continue
				}
				row.Fields = fieldsOf(row)
				row.Domain = cmp.Or(row.Domain, s.set.Name)
				if !yield(row, nil) {
					return
				}
			}
		}
	}
}

// read returns all rows of a part. A file has to be whole to be verified, and none is large.
func (p part) read(ctx context.Context, files *store) ([]data.Row, error) {
	name := files.set + "/" + p.file
	content, err := files.load(ctx, name)
	if err != nil {
		return nil, err
	}
	if p.encoding != nil {
		if content, err = p.encoding.NewDecoder().Bytes(content); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	rows, err := p.parse(string(content))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	for i := range rows {
		row := &rows[i]
		row.File, row.Text, row.Domain = name, strings.TrimSpace(row.Text), cmp.Or(row.Domain, p.domain)
	}
	return rows, nil
}

// fieldsOf returns the text, and whichever of the label, domain and aspect a row has.
func fieldsOf(row data.Row) []data.Field {
	fields := []data.Field{
		{Name: "text", Value: row.Text},
		{Name: "label", Value: row.Label},
		{Name: "domain", Value: row.Domain},
		{Name: "aspect", Value: row.Aspect},
	}
	return slices.DeleteFunc(fields, func(f data.Field) bool { return f.Value == "" && f.Name != "text" })
}
