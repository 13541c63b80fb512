package bench

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sentizoo/sentizoo/internal/atomicfile"
	"github.com/sentizoo/sentizoo/internal/data"
)

// A Folder holds a benchmark. Every file appears whole or not at all, and those that cells read are named
// after their content, so any number of runs can share it.
type Folder string

const planFile = "plan.json"

func (f Folder) path(parts ...string) string {
	return filepath.Join(string(f), filepath.Join(parts...))
}

func (f Folder) write(name string, content []byte) error {
	return atomicfile.WriteBytes(f.path(name), content)
}

func (f Folder) writeJSON(name string, v any) error {
	text, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return f.write(name, append(text, '\n'))
}

func readJSON(path string, into any) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, into); err != nil {
		return fmt.Errorf("%s is damaged: %w", path, err)
	}
	return nil
}

// Check says why a suite cannot be run in the folder: it must be new, empty, or that suite's.
func (f Folder) Check(suite string) error {
	entries, err := os.ReadDir(string(f))
	var old Plan
	missing := readJSON(f.path(planFile), &old)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case missing == nil && old.Suite != suite:
		return fmt.Errorf("%s holds the suite %s; choose another folder", f, old.Suite)
	case missing != nil && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name()[0] != '.' }):
		return fmt.Errorf("%s is not empty, and holds no benchmark; choose another folder", f)
	}
	return nil
}

// Start writes the plan, and what its cells read.
func (f Folder) Start(p *Plan) error {
	if err := errors.Join(f.writeJSON(planFile, p), f.write("suite.yaml", p.source)); err != nil {
		return err
	}
	for _, cell := range p.wanted {
		var job Job
		name := "jobs/" + cell.Key
		if err := json.Unmarshal(p.files[name], &job); err != nil {
			return err
		}
		for _, name := range slices.Concat(slices.Collect(maps.Values(job.Data)), job.Recipe.configs(), []string{job.Test, name}) {
			if _, err := os.Stat(f.path(name)); err != nil {
				if err := f.write(name, p.files[name]); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (r *Recipe) configs() []string {
	if r == nil {
		return nil
	}
	return slices.Concat([]string{r.Config}, r.From.configs(), r.Teacher.configs())
}

// score returns a cell's result, if it has one.
func (f Folder) score(key string) (s Score, found bool) {
	err := readJSON(f.path("cells", key+".json"), &s)
	return s, err == nil
}

func (f Folder) done(key string) bool {
	s, found := f.score(key)
	return found && s.Error == ""
}

// A record is a row, as the folder keeps it.
type record struct {
	Text   string `json:"text"`
	Label  string `json:"label,omitempty"`
	Domain string `json:"domain,omitempty"`
	Aspect string `json:"aspect,omitempty"`
}

func encodeRows(all rows) []byte {
	var b bytes.Buffer
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	for _, row := range all {
		_ = e.Encode(record{row.Text, row.Label, row.Domain, row.Aspect}) // strings and a buffer do not fail
	}
	return b.Bytes()
}

// read returns a file that is named after its content, if it still has that content.
func (f Folder) read(name string) ([]byte, error) {
	content, err := os.ReadFile(f.path(name))
	if err == nil && !strings.HasPrefix(filepath.Base(name), digest(content)) {
		return nil, fmt.Errorf("%s has been changed; delete it, and run the suite again", f.path(name))
	}
	return content, err
}

func digest(content []byte) string { return fmt.Sprintf("%.10x", sha256.Sum256(content)) }

func (f Folder) rows(name string) (all rows, err error) {
	content, err := f.read(name)
	for line := range bytes.Lines(content) {
		var r record
		err = errors.Join(err, json.Unmarshal(line, &r))
		all = append(all, data.Row{Text: r.Text, Label: r.Label, Domain: r.Domain, Aspect: r.Aspect, File: name, Line: len(all) + 1})
	}
	return all, err
}
