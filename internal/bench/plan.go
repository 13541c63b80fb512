package bench

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"

	"github.com/sentizoo/sentizoo/internal/cache"
	"github.com/sentizoo/sentizoo/internal/runtime"
	"github.com/sentizoo/sentizoo/zoo"
)

// A Header is what a table needs besides results.
type Header struct {
	Suite       string   `json:"suite"`
	Description string   `json:"description,omitempty"`
	Notes       string   `json:"notes,omitempty"`
	Select      string   `json:"select"`
	Baseline    string   `json:"baseline"`
	Vectors     string   `json:"vectors,omitempty"`
	Set         []string `json:"set,omitempty"` // changes from the command line
	Folds       int      `json:"folds,omitempty"`
	Shots       []int    `json:"shots,omitempty"`
	Tasks       []Task   `json:"tasks"`
	Lines       []Line   `json:"lines"`
	Paper       []Figure `json:"paper,omitempty"`
}

// A Place is where a cell lies in the table.
type Place struct {
	Line
	Task string `json:"task"`
	Fold int    `json:"fold,omitempty"`
	Seed int    `json:"seed"`
}

// A Job is all that decides a cell's result.
type Job struct {
	Recipe    *Recipe           `json:"recipe"`
	Data      map[string]string `json:"data"` // the file of each role
	Test      string            `json:"test"`
	Seed      int               `json:"seed"`
	PerDomain bool              `json:"per_domain,omitempty"`
	Reverse   bool              `json:"reverse,omitempty"`
	Backend   string            `json:"backend,omitempty"`
	Build     string            `json:"build"`
}

// A Cell is a place, and the key of its job.
type Cell struct {
	Place
	Key string `json:"key"`
}

// A Plan lists every cell of a suite, also those that this run leaves out.
type Plan struct {
	Header
	Cells []Cell `json:"cells"`

	wanted []Cell
	files  map[string][]byte // that the cells read, by their names in the folder
	source []byte
}

// Choices narrow or change a suite for one run. What is empty stays as the suite has it.
type Choices struct {
	Methods, Tasks, Set      []string
	Seeds                    int
	Select, Vectors, Backend string
	Read                     zoo.ReadOptions
}

type planner struct {
	*Suite
	methods []string
	notes   io.Writer
	files   map[string][]byte
	answers map[string]answer
	stored  map[span]string
}

type answer struct {
	value string
	err   error
}

// A span identifies a slice of rows.
type span struct {
	first *zoo.Row
	n     int
}

// Plan reads the suite's data and checks its configs. It trains nothing and writes nothing.
func (s *Suite) Plan(ctx context.Context, c Choices) (*Plan, error) {
	s = new(*s)
	seeds := cmp.Or(c.Seeds, s.Seeds)
	s.Seeds, s.Select, s.Vectors, s.Set = max(seeds, s.Seeds), cmp.Or(c.Select, s.Select), cmp.Or(c.Vectors, s.Vectors), slices.Concat(s.Set, c.Set)
	if err := cmp.Or(s.check(), known("method", c.Methods, s.methodNames())); err != nil {
		return nil, err
	}
	domains, err := s.domains(ctx, c.Read)
	if err != nil {
		return nil, err
	}
	tasks, divisions, err := s.divide(domains)
	if err != nil {
		return nil, err
	}
	c.Tasks = arrows(c.Tasks)
	if err := known("task", c.Tasks, taskNames(tasks)); err != nil {
		return nil, err
	}
	if s.Toy && c.Backend == "" {
		c.Backend = runtime.Go // which is done before XLA has compiled
	}
	p := &planner{s, c.Methods, c.Read.Notes, map[string][]byte{}, map[string]answer{}, map[span]string{}}
	plan := &Plan{files: p.files, source: s.source, Header: Header{
		Suite: s.Name, Description: s.Description, Notes: s.Notes, Select: s.Select, Baseline: s.Baseline, Set: c.Set,
		Folds: s.Tasks.Folds, Shots: s.Tasks.Shots, Tasks: tasks, Paper: s.Paper,
	}}
	for _, m := range s.Methods {
		if m.Vectors != "" {
			plan.Vectors = filepath.Base(s.Vectors)
		}
		for _, v := range s.variants(m) {
			cells, err := p.cells(ctx, m, v, divisions, c.Backend)
			if err != nil && p.wants(m.Name) {
				return nil, fmt.Errorf("method %s: %w", m.Name, err)
			}
			plan.Lines, plan.Cells = append(plan.Lines, v.Line), append(plan.Cells, cells...)
		}
	}
	plan.wanted = slices.DeleteFunc(slices.Clone(plan.Cells), func(cell Cell) bool {
		return !p.wants(cell.Method) || cell.Seed > seeds || len(c.Tasks) > 0 && !slices.Contains(c.Tasks, cell.Task)
	})
	slices.SortStableFunc(plan.wanted, func(a, b Cell) int { return a.Seed - b.Seed }) // a run that is stopped has whole tables
	return plan, nil
}

func taskNames(tasks []Task) (names []string) {
	for _, t := range tasks {
		names = append(names, t.Name)
	}
	return names
}

func (p *planner) wants(method string) bool {
	return len(p.methods) == 0 || slices.Contains(p.methods, method)
}

// cells plans one line of the table.
func (p *planner) cells(ctx context.Context, m Method, v variant, divisions []division, backend string) (cells []Cell, err error) {
	recipe, err := p.recipe(ctx, m, v.set)
	if err != nil {
		return nil, err
	}
	for _, d := range divisions {
		for seed := 1; seed <= p.Seeds; seed++ {
			given, err := d.given(v.K, seed, m.Shots != "", readsTargetLabels(recipe.config))
			var roles []string
			if err == nil {
				if m.Mixed {
					given["target"] = d.mixed
				}
				roles, err = recipe.roles(given)
			}
			if err != nil {
				return nil, fmt.Errorf("task %s: %w", d.Name, err)
			}
			job := Job{recipe, map[string]string{}, p.store(d.test), seed, m.PerDomain, p.Select == byReverse && v.Variant != "", backend, cache.Build()}
			if job.Reverse {
				roles = append(roles, "target", "dev")
			}
			for _, role := range roles {
				job.Data[role] = p.store(given[role])
			}
			text, err := json.MarshalIndent(job, "", " ")
			if err != nil {
				return nil, err
			}
			cells = append(cells, Cell{Place{v.Line, d.Name, d.fold, seed}, path.Base(p.keep("jobs", "", text))})
		}
	}
	return cells, nil
}

// keep names a file of the folder after its content.
func (p *planner) keep(dir, extension string, content []byte) string {
	name := dir + "/" + digest(content) + extension
	p.files[name] = content
	return name
}

func (p *planner) store(all rows) string {
	if len(all) == 0 {
		return p.keep("data", ".jsonl", nil)
	}
	at := span{&all[0], len(all)}
	if p.stored[at] == "" {
		p.stored[at] = p.keep("data", ".jsonl", encodeRows(all))
	}
	return p.stored[at]
}

// once remembers what a slow look-up says about a name.
func (p *planner) once(name string, find func(name string) (string, error)) (string, error) {
	a, known := p.answers[name]
	if !known {
		a.value, a.err = find(name)
		p.answers[name] = a
	}
	return a.value, a.err
}
