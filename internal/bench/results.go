package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/sentizoo/sentizoo/internal/cache"
)

// Results are all that reports are made from.
type Results struct {
	Header
	Cells []Result `json:"cells,omitempty"`
}

// A Result is a cell that has been run.
type Result struct {
	Place
	Score
}

// ReadResults reads benchmarks' folders or their results.json, all of one suite. Where several have a
// cell, the last counts.
func ReadResults(paths ...string) (*Results, error) {
	var all *Results
	for _, path := range paths {
		r, err := readResults(path)
		switch {
		case err != nil:
			return nil, err
		case all == nil:
			all = r
			continue
		case r.Suite != all.Suite || r.Select != all.Select || !slices.Equal(r.Tasks, all.Tasks) || !slices.Equal(r.Set, all.Set):
			return nil, fmt.Errorf("%s and %s differ in their suite, tasks, selection or --set", paths[0], path)
		}
		r.Cells = append(slices.DeleteFunc(all.Cells, func(old Result) bool {
			return slices.ContainsFunc(r.Cells, func(c Result) bool { return c.Place == old.Place })
		}), r.Cells...)
		all = r
	}
	return all, nil
}

func readResults(path string) (*Results, error) {
	r := &Results{}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		if err := readJSON(path, r); err != nil {
			return nil, err
		}
	} else {
		var plan Plan
		if err := readJSON(Folder(path).path(planFile), &plan); err != nil {
			return nil, fmt.Errorf("%s holds no benchmark: %w", path, err)
		}
		r = Folder(path).results(&plan)
	}
	if len(r.Tasks) == 0 || slices.ContainsFunc(r.Cells, func(c Result) bool { return c.Error == "" && (c.Rows < 1 || len(c.Right) != (c.Rows+7)/8) }) {
		return nil, fmt.Errorf("%s is damaged, or holds no results", path)
	}
	return r, nil
}

func (f Folder) results(p *Plan) *Results {
	r := &Results{Header: p.Header}
	for _, cell := range p.Cells {
		if score, found := f.score(cell.Key); found {
			r.Cells = append(r.Cells, Result{cell.Place, score})
		}
	}
	return r
}

// Report writes every report of the folder's plan into it, and returns their results.
func (f Folder) Report(ctx context.Context) (*Results, error) {
	defer cache.Lock(ctx, f.path("cache"), "report", func() {})()
	r, err := readResults(string(f))
	if err != nil {
		return nil, err
	}
	for format, name := range reportFiles {
		var b bytes.Buffer
		if err := errors.Join(r.Write(&b, format), f.write(name, b.Bytes())); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// writeJSON puts each cell on a line of its own, so that changes are easy to read.
func (r *Results) writeJSON(out io.Writer) error {
	text, err := json.Marshal(r)
	_, failure := out.Write(append(bytes.ReplaceAll(text, []byte(`{"method":`), []byte("\n"+`{"method":`)), '\n'))
	return errors.Join(err, failure)
}
