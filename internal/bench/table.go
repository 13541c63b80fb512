package bench

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/sentizoo/sentizoo/internal/config"
)

// A Table is the text of a report's cells. Its first row is the header.
type Table struct {
	Title string
	Rows  [][]string
}

func (s Spread) String() string {
	text := ""
	if s.Seeds > 0 {
		text = fmt.Sprintf("%.1f", s.Mean)
	}
	if s.Seeds > 1 {
		text += fmt.Sprintf(" ± %.1f", s.Deviation)
	}
	if s.Failed {
		text = strings.TrimSpace(text + " failed")
	}
	return text
}

// paper returns the published scores of a line for each task, and their mean. Missing ones are 0.
func (r *Results) paper(l Line) (scores []float64, mean float64) {
	scores = make([]float64, len(r.Tasks))
	for _, f := range r.Paper {
		if f.Method == l.Method && f.K == l.K && l.Loss == "" && (l.Variant == "" || l.Variant == chosen) {
			if copy(scores, f.Scores); f.Mean == 0 && !slices.Contains(scores, 0) {
				f.Mean = stat.Mean(scores, nil)
			}
			return scores, f.Mean
		}
	}
	return scores, 0
}

func blankIfZero(format string, value float64) string {
	if value == 0 {
		return ""
	}
	return fmt.Sprintf(format, value)
}

// Table is the main one: accuracy by method and task. Columns that would be empty are left out.
func (r *Results) Table() Table {
	several, all := len(r.Tasks) > 1, r.Series()
	overlaps := slices.ContainsFunc(r.Cells, func(c Result) bool { return c.Overlap > 0 })
	t := Table{Title: "Accuracy (%), selected by " + selections[r.Select]}
	t.Rows = [][]string{slices.Concat([]string{"Method"}, taskNames(r.Tasks), []string{"Mean", "Paper", "Without overlap", "p", "Seeds"})}
	for _, s := range all {
		row, seeds := []string{s.Label}, []int{}
		published, publishedMean := r.paper(s.Line)
		for i, task := range r.Tasks {
			spread := r.Spread(s, accuracy, task.Name)
			if row = append(row, spread.String()); several {
				row[i+1] = strings.TrimSpace(row[i+1] + blankIfZero(" (%.1f)", published[i]))
			}
			if spread.Seeds > 0 {
				seeds = append(seeds, spread.Seeds)
			}
		}
		var mean, unseen, p, count string
		if several {
			mean = r.Overall(s, accuracy).String()
		}
		if overlaps {
			unseen = blankIfZero("%.1f", r.Overall(s, func(s Score) float64 { return 100 * s.Unseen }).Mean)
		}
		if value, ok := r.significance(s, r.rival(s, all)); ok && value < 0.001 {
			p = "<0.001"
		} else if ok {
			p = fmt.Sprintf("%.3f", value)
		}
		if len(seeds) > 0 {
			if count = fmt.Sprint(slices.Min(seeds)); slices.Max(seeds) > slices.Min(seeds) {
				count += fmt.Sprint("–", slices.Max(seeds))
			}
		}
		t.Rows = append(t.Rows, append(row, mean, blankIfZero("%.1f", publishedMean), unseen, p, count))
	}
	for column := len(t.Rows[0]) - 1; column > len(r.Tasks); column-- {
		if !slices.ContainsFunc(t.Rows[1:], func(row []string) bool { return row[column] != "" }) {
			for i, row := range t.Rows {
				t.Rows[i] = slices.Delete(row, column, column+1)
			}
		}
	}
	return t
}

// Tables are the main one and, for each task within a data set whose test rows have domains, one by domain.
func (r *Results) Tables() []Table {
	tables := []Table{r.Table()}
	for _, task := range r.Tasks {
		i := slices.IndexFunc(r.Cells, func(c Result) bool { return c.Task == task.Name && c.Domains != nil })
		if i < 0 || task.Source != "" {
			continue
		}
		domains := config.Names(r.Cells[i].Domains)
		t := Table{tables[0].Title + ", in each domain of " + task.Name, [][]string{append([]string{"Method"}, domains...)}}
		for _, s := range r.Series() {
			row := []string{s.Label}
			for _, domain := range domains {
				row = append(row, r.Spread(s, func(s Score) float64 { return 100 * s.Domains[domain] }, task.Name).String())
			}
			t.Rows = append(t.Rows, row)
		}
		tables = append(tables, t)
	}
	return tables
}

// Remarks say how to read the tables, and what went wrong.
func (r *Results) Remarks() (remarks []string) {
	add := func(applies bool, format string, args ...any) {
		if applies {
			remarks = append(remarks, fmt.Sprintf(format, args...))
		}
	}
	has := func(test func(Result) bool) bool { return slices.ContainsFunc(r.Cells, test) }
	var overlaps []string
	for _, task := range r.Tasks {
		var most Result
		for _, c := range r.Cells {
			if c.Task == task.Name && c.Overlap > most.Overlap {
				most = c
			}
		}
		if most.Overlap > 0 {
			overlaps = append(overlaps, fmt.Sprintf("%s %d of %d", task.Name, most.Overlap, most.Rows))
		}
	}
	add(r.Notes != "", "%s", strings.TrimSpace(r.Notes))
	add(len(r.Set) > 0, "Every method was changed by: %s.", strings.Join(r.Set, "; "))
	add(r.Vectors != "", "Pretrained vectors: %s.", r.Vectors)
	add(r.Folds > 0, "Each score is the mean of %d folds.", r.Folds)
	add(overlaps != nil, "Test texts that were also trained on: %s.", strings.Join(overlaps, ", "))
	add(true, "± is the standard deviation over seeds, the paper's figure is in brackets, and a cell that was not run has no score. p is from a paired t-test over test texts against %s%s.",
		r.Baseline, map[bool]string{true: " or, for an added loss, against the method without it"}[has(func(c Result) bool { return c.Loss != "" })])
	for _, c := range r.Cells {
		add(c.Error != "", "Failed: %s on %s, seed %d: %s", r.label(c.Line), c.Task, c.Seed, c.Error)
	}
	return remarks
}
