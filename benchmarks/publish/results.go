package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sentizoo/sentizoo/internal/bench"
	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/folder"
	"github.com/sentizoo/sentizoo/zoo"
)

// results is the folder of result files. Its methods serve the templates.
type results string

func (r results) path(name string) string { return filepath.Join(string(r), name+".json") }

func (r results) read(name string, into any) error {
	text, err := os.ReadFile(r.path(name))
	return cmp.Or(err, json.Unmarshal(text, into))
}

// get returns the value at a path in a result file. A file or a value that is missing gives nothing.
func (r results) get(name string, path ...string) (value any, err error) {
	if err := r.read(name, &value); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, key := range path {
		members, _ := value.(map[string]any)
		value = members[key]
	}
	if value == nil {
		return "", nil
	}
	return value, nil
}

func (r results) percent(name string, path ...string) (string, error) {
	value, err := r.get(name, path...)
	if share, ok := value.(float64); ok {
		return fmt.Sprintf("%.1f", 100*share), nil
	}
	return "", err
}

// A run is what measure.py writes.
type run struct {
	Command string
	Tests   map[string]zoo.Report
}

// tests tabulates a run's scores.
func (r results) tests(name string) (string, error) {
	var one run
	err := r.read(name, &one)
	t := bench.Table{Title: "Scores", Rows: [][]string{{"Test", "Rows", "Accuracy (%)", "Rows seen in training", "Without those", "Calibration error"}}}
	for _, test := range config.Names(one.Tests) {
		report, unseen := one.Tests[test], ""
		if report.Unseen != nil {
			unseen = fmt.Sprintf("%.1f", 100*report.Unseen.Accuracy)
		}
		t.Rows = append(t.Rows, []string{
			strings.Fields(test)[0], fmt.Sprint(report.Rows), fmt.Sprintf("%.1f", 100*report.Accuracy), fmt.Sprint(report.Overlap), unseen, fmt.Sprintf("%.3f", report.CalibrationError),
		})
	}
	return strings.TrimSpace(bench.Markdown(t)), err
}

// suite returns a suite's tables and commands. Each of the runs, "LINE|TASK|RUN", fills a cell from a
// single run with one test.
func (r results) suite(name string, runs ...string) (string, error) {
	all, err := bench.ReadResults(r.path("suite-" + name))
	if err != nil {
		return "", err
	}
	commands := fmt.Sprintf("sentizoo bench %s --out %[1]s", name)
	if all.Vectors != "" {
		commands += " --vectors " + all.Vectors
	}
	for _, spec := range runs {
		parts := strings.Split(spec, "|")
		var one run
		if err := r.read(parts[2], &one); err != nil {
			return "", err
		}
		line, report := bench.Line{Method: parts[0]}, one.Tests[config.Names(one.Tests)[0]]
		score := bench.Score{Rows: report.Rows, Accuracy: report.Accuracy, Overlap: report.Overlap, Unseen: report.Accuracy, Domains: map[string]float64{}}
		if report.Unseen != nil {
			score.Unseen = report.Unseen.Accuracy
		}
		for domain, metrics := range report.Domains {
			score.Domains[domain] = metrics.Accuracy
		}
		if all.Cells = append(all.Cells, bench.Result{Place: bench.Place{Line: line, Task: parts[1], Seed: 1}, Score: score}); !slices.Contains(all.Lines, line) {
			all.Lines = append(all.Lines, line)
		}
		commands += fmt.Sprintf("\nbenchmarks/measure.py %s  # %s, on %s", parts[2], parts[0], parts[1])
	}
	remarks := slices.DeleteFunc(all.Remarks(), func(remark string) bool { return strings.HasPrefix(remark, "±") }) // the page says that once
	return fmt.Sprintf("%s\n\n%s%s\n\n```sh\n%s\n```", all.Description, bench.Markdown(all.Table()), strings.Join(append(remarks, "p is against "+all.Baseline+"."), " "), commands), nil
}

func (r results) series(suite, label string) (*bench.Results, bench.Series, error) {
	all, err := bench.ReadResults(r.path("suite-" + suite))
	if err != nil {
		return nil, bench.Series{}, err
	}
	for _, s := range all.Series() {
		if s.Label == label {
			return all, s, nil
		}
	}
	return nil, bench.Series{}, fmt.Errorf("suite %s has no line %s", suite, label)
}

// mean is a line's mean accuracy.
func (r results) mean(suite, label string) (string, error) {
	all, s, err := r.series(suite, label)
	if err != nil {
		return "", err
	}
	return all.Overall(s, func(s bench.Score) float64 { return 100 * s.Accuracy }).String(), nil
}

// estimates is the mean error of a line's estimated accuracy, in points.
func (r results) estimates(suite, label string) (string, error) {
	all, s, err := r.series(suite, label)
	if err != nil {
		return "", err
	}
	return all.Overall(s, func(s bench.Score) float64 { return 100 * math.Abs(s.Estimate-s.Accuracy) }).String(), nil
}

// megabytes is the size of a saved model, but for its card.
func megabytes(dir string) (string, error) {
	size := int64(0)
	err := filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() && info.Name() != folder.CardFile {
			size += info.Size()
		}
		return err
	})
	return fmt.Sprintf("%.1f MB", float64(size)/1e6), err
}
