package zoo

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/sentizoo/sentizoo/internal/data"
	"github.com/sentizoo/sentizoo/internal/datasets"
	"github.com/sentizoo/sentizoo/internal/engine"
)

// Data is a source of rows. Make one with Files or Rows.
type Data struct{ source engine.Source }

// ReadOptions say how files are read. What is left empty is found out, or taken from the config.
type ReadOptions struct {
	Format   string   // csv, tsv, jsonl, parquet, xlsx, fasttext or lines
	Encoding string   // such as "windows-1252" or "gbk", where the text is not Unicode
	Text     []string // the text columns, which are joined
	Label    string   // the label column
	Domain   string   // the domain column, or "none" to ignore it
	Aspect   string   // the aspect column, or "none" to ignore it

	// These serve public data sets that are read by name, such as "sst2:train".
	DataDir string    // a folder that holds them; if empty, they are downloaded on first use
	Cache   string    // where downloads are kept; by default in the user's cache folder
	Notes   io.Writer // is told their credit and terms
}

func (r ReadOptions) over(o data.Options) data.Options {
	if len(r.Text) > 0 {
		o.Text = r.Text
	}
	o.Format, o.Encoding = r.Format, r.Encoding
	o.Label = cmp.Or(r.Label, o.Label)
	if r.Domain != none {
		o.Domain = cmp.Or(r.Domain, o.Domain)
	}
	if r.Aspect != none {
		o.Aspect = cmp.Or(r.Aspect, o.Aspect)
	}
	return o
}

const none = "none"

// without drops from a row what is to be ignored.
func (r ReadOptions) without(row Row) Row {
	if r.Domain == none {
		row.Domain = ""
	}
	if r.Aspect == none {
		row.Aspect = ""
	}
	return row
}

// Files reads files, folders with a subfolder for each class, or public data sets by name, one after
// the other. The path "-" is standard input.
func Files(r ReadOptions, paths ...string) Data {
	return Data{func(ctx context.Context, o data.Options) iter.Seq2[Row, error] {
		return func(yield func(Row, error) bool) {
			for _, path := range paths {
				for row, err := range r.open(ctx, path, o) {
					if !yield(r.without(row), err) || err != nil {
						return
					}
				}
			}
		}
	}}
}

func (r ReadOptions) open(ctx context.Context, path string, o data.Options) iter.Seq2[Row, error] {
	if path == "-" {
		return data.ReadFrom(os.Stdin, "standard input", r.over(o))
	}
	if _, err := os.Stat(path); err != nil && datasets.Is(path) {
		return datasets.Read(ctx, path, datasets.Options{Dir: r.DataDir, Cache: r.Cache, Notes: r.Notes})
	}
	return data.Read(path, r.over(o))
}

// Rows is data that is already in memory.
func Rows(rows []Row) Data {
	return Data{func(_ context.Context, o data.Options) iter.Seq2[Row, error] {
		return func(yield func(Row, error) bool) {
			for _, row := range located(rows) {
				var err error
				if row.Label, row.Domain = strings.TrimSpace(row.Label), strings.TrimSpace(row.Domain); o.NeedLabel && row.Label == "" {
					err = fmt.Errorf("%s: the row has no label", row.Where())
				}
				if !yield(row, err) || err != nil {
					return
				}
			}
		}
	}}
}

const inMemory = "rows"

// located numbers the rows that do not come from a file, for messages.
func located(rows []Row) []Row {
	if !slices.ContainsFunc(rows, func(row Row) bool { return row.File == "" }) {
		return rows
	}
	rows = slices.Clone(rows)
	for i := range rows {
		if rows[i].File == "" {
			rows[i].File, rows[i].Line = inMemory, i+1
		}
	}
	return rows
}
