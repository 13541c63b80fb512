package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/data"
)

// A classIndex finds a label's class, whatever its case or the spelling of its number.
type classIndex map[string]int32

func newClassIndex(classes []string) classIndex {
	index := classIndex{}
	for i, class := range classes {
		index[data.LabelKey(class)] = int32(i)
	}
	return index
}

// of returns a label's class, or -1.
func (c classIndex) of(label string) int32 {
	if class, ok := c[data.LabelKey(label)]; ok {
		return class
	}
	return -1
}

// hasAll reports whether every one of the labels has a class.
func (c classIndex) hasAll(labels []string) bool {
	return !slices.ContainsFunc(labels, func(label string) bool { return c.of(label) < 0 })
}

// ClassOf returns a function that finds a label among classes, or gives -1.
func ClassOf(classes []string) func(label string) int {
	index := newClassIndex(classes)
	return func(label string) int { return int(index.of(label)) }
}

// classesIn returns the distinct labels in order, numbers by value, each in its commonest spelling.
func classesIn(labels []string) []string {
	counts := map[string]int{}
	for _, label := range labels {
		counts[label]++
	}
	names := map[string]string{}
	for _, label := range config.Names(counts) {
		key := data.LabelKey(label)
		if _, err := strconv.ParseFloat(key, 64); err == nil {
			names[key] = key
		} else if counts[label] >= counts[names[key]] {
			names[key] = label
		}
	}
	return slices.SortedFunc(maps.Values(names), compareClasses)
}

func compareClasses(a, b string) int {
	x, xErr := strconv.ParseFloat(a, 64)
	y, yErr := strconv.ParseFloat(b, 64)
	switch {
	case xErr == nil && yErr == nil:
		return cmp.Compare(x, y)
	case xErr == nil:
		return -1
	case yErr == nil:
		return 1
	}
	return cmp.Compare(data.LabelKey(a), data.LabelKey(b))
}

// A Relabeler turns a file's label into a class's name. An empty name drops the row.
type Relabeler func(label string) (string, error)

// NewRelabeler applies renamings of the form FILE_LABEL=CLASS, then bins.
func NewRelabeler(renamings []string, bins []config.Bin) (Relabeler, error) {
	names := map[string]string{}
	for _, renaming := range renamings {
		from, to, ok := strings.Cut(renaming, "=")
		if !ok {
			return nil, fmt.Errorf("labels: want FILE_LABEL=MODEL_LABEL, got %q", renaming)
		}
		names[data.LabelKey(from)] = strings.TrimSpace(to)
	}
	return func(label string) (string, error) {
		key := data.LabelKey(label)
		if name, ok := names[key]; ok {
			return name, nil
		}
		if len(bins) == 0 {
			return label, nil
		}
		number, err := strconv.ParseFloat(key, 64)
		for _, bin := range bins {
			if err == nil && number <= bin.UpTo {
				return bin.Class, nil
			}
		}
		return "", fmt.Errorf("the label %q falls in none of the bins", label)
	}, nil
}

// cell returns what a row holds in a classifier's column.
func cell(row data.Row, column string) string {
	switch column {
	case "label":
		return row.Label
	case "domain":
		return row.Domain
	}
	for _, field := range row.Fields {
		if strings.EqualFold(field.Name, column) {
			return strings.TrimSpace(field.Value)
		}
	}
	return ""
}
