package engine

import (
	"fmt"
	"slices"

	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/suggest"
	"github.com/sentizoo/sentizoo/registry"
)

// MaxClasses is the most classes that a classifier may have.
const MaxClasses = 1000

// setClasses gives a classifier the classes of the data that trains it.
func (r *run) setClasses(name registry.Ref) error {
	classifier := r.model.Config.Classifier(name)
	column, known := classifier.Labels()
	var classes []string
	var first *role
	for _, roleName := range config.Names(r.roles) {
		role := r.roles[roleName]
		if roleName == config.Dev || !slices.Contains(role.supervises, name) {
			continue
		}
		labels := make([]string, len(role.rows))
		for i, row := range role.rows {
			labels[i] = cell(row, column)
		}
		found := classesIn(labels)
		if first == nil {
			classes, first = found, role
		} else if len(found) != len(classes) || !newClassIndex(classes).hasAll(found) {
			return fmt.Errorf("the %s data has the classes %s, but the %s data has %s, and both train the layer %s; rename labels with data.ROLE.labels",
				first.name, suggest.List(classes), role.name, suggest.List(found), name)
		}
	}
	if first == nil {
		return nil
	}
	file := first.rows[0].File
	switch index := newClassIndex(known); {
	case len(classes) > MaxClasses:
		return fmt.Errorf("%s: the %s column has %d different values, over the limit of %d; is it the right column?", file, column, len(classes), MaxClasses)
	case index.hasAll(classes):
		classes = known
	case newClassIndex(classes).hasAll(known):
		classes = slices.Concat(known, slices.DeleteFunc(classes, func(class string) bool { return index.of(class) >= 0 }))
		slices.SortFunc(classes, compareClasses)
	default:
		return fmt.Errorf("%s: the data has the labels %s, but the model has %s; map them with --labels FILE_LABEL=MODEL_LABEL",
			file, suggest.List(classes), suggest.List(known))
	}
	if len(classes) < 2 {
		return fmt.Errorf("%s: every row has the %s %q; training needs at least two different ones", file, column, classes[0])
	}
	classifier.SetClasses(r.host(string(name)), classes)
	return nil
}
