package engine

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/data"
	"github.com/sentizoo/sentizoo/internal/split"
	"github.com/sentizoo/sentizoo/internal/suggest"
	"github.com/sentizoo/sentizoo/registry"
)

// A Source gives a role's rows, read with the options that the config has for that role.
type Source func(ctx context.Context, o data.Options) iter.Seq2[data.Row, error]

// A role is the data that is bound to a role, and what the run does with it.
type role struct {
	name       registry.Role
	supervises []registry.Ref // the classifiers whose labels are read
	validated  bool           // whether a stage needs rows held out
	lender     *role          // the role whose texts it borrows, if no data is bound to it

	rows                 []data.Row
	fingerprints         []uint64
	kept, held           []int // positions in rows
	digest               string
	training, validation *registry.Batch
}

// read loads a role's rows, keeps only the labels that it is meant to see, and splits it.
func (r *run) read(ctx context.Context, role *role) error {
	c := r.model.Config
	how := c.Role(role.name)
	if role.name == config.Dev && c.Data[config.Dev] == nil {
		like := *c.Role(config.Train)
		like.Sample, like.Balanced = 0, false
		how = &like
	}
	relabel, err := NewRelabeler(how.Labels, how.Bins)
	if err != nil {
		return err
	}
	var columns []string
	for _, classifier := range role.supervises {
		column, _ := c.Classifier(classifier).Labels()
		columns = append(columns, column)
	}
	options := data.Options{Text: how.Text, Label: how.Label, Domain: how.Domain, Aspect: how.Aspect, NeedLabel: slices.Contains(columns, "label")}
	source := r.Data[role.name]
	if role.lender != nil {
		source = role.lender.texts
	}
	for row, err := range source(ctx, options) {
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		if row, err = labelled(row, columns, relabel); err != nil {
			return fmt.Errorf("%s: %w", row.Where(), err)
		}
		if row.Label != "" || !options.NeedLabel {
			role.rows = append(role.rows, row)
		}
	}
	if all := len(role.rows); r.excluded != nil {
		role.rows = split.Without(role.rows, r.excluded)
		r.notef("%s data: %d rows are excluded", role.name, all-len(role.rows))
	}
	if len(role.rows) == 0 {
		return errors.New("there are no rows")
	}
	if role.rows, err = split.Sample(role.rows, how.Sample, how.Balanced, random(c.Seed, "sample", role.name)); err != nil {
		return err
	}
	role.fingerprints = split.Fingerprints(role.rows)
	if role.kept = count(len(role.rows)); role.validated {
		role.kept, role.held = split.HoldOut(role.rows, how.Validation, random(c.Seed, "split", role.name))
	}
	if how.Crops > 0 && len(columns) > 0 {
		return errors.New("crops have no labels, so they cannot be added to a role whose labels are read")
	} else if how.Crops > 0 {
		crops := split.Crops(split.Pick(role.rows, role.kept), how.Crops, random(c.Seed, "crops", role.name))
		for _, crop := range split.Without(crops, r.excluded) {
			role.rows, role.kept = append(role.rows, crop), append(role.kept, len(role.rows))
		}
	}
	role.digest = digest(role.rows, columns)
	return nil
}

// texts is a Source of the role's distinct training texts.
func (r *role) texts(context.Context, data.Options) iter.Seq2[data.Row, error] {
	return func(yield func(data.Row, error) bool) {
		seen := map[string]bool{}
		for _, row := range split.Pick(r.rows, r.kept) {
			if !seen[row.Text] && !yield(data.Row{Text: row.Text, File: row.File, Line: row.Line}, nil) {
				return
			}
			seen[row.Text] = true
		}
	}
}

// labelled checks that a row fills the given columns, and drops its other labels.
func labelled(row data.Row, columns []string, relabel Relabeler) (_ data.Row, err error) {
	var fields []data.Field
	for _, column := range columns {
		value := cell(row, column)
		if value == "" {
			return row, fmt.Errorf("the row has no %[1]s, which the config trains on; is there a %[1]s column?", column)
		}
		if column != "label" && column != "domain" {
			fields = append(fields, data.Field{Name: column, Value: value})
		}
	}
	if row.Fields = fields; !slices.Contains(columns, "label") {
		row.Label = ""
		return row, nil
	}
	row.Label, err = relabel(row.Label)
	return row, err
}

// digest identifies all that training sees of some rows.
func digest(rows []data.Row, columns []string) string {
	h := sha256.New()
	var line []byte
	for _, row := range rows {
		line = fmt.Appendf(line[:0], "%d %d %s%s", len(row.Text), len(row.Aspect), row.Text, row.Aspect)
		for _, column := range columns {
			line = fmt.Appendf(line, " %q", data.LabelKey(cell(row, column)))
		}
		h.Write(line)
	}
	return fmt.Sprintf("%x", h.Sum(nil))
}

// encodeRole tokenises a role and looks up its classes.
func (r *run) encodeRole(role *role) error {
	m := r.model
	all := m.unlabelled(role.rows)
	for _, classifier := range role.supervises {
		column, classes := m.Config.Classifier(classifier).Labels()
		index := newClassIndex(classes)
		for i, row := range role.rows {
			if all.Classes[classifier][i] = index.of(cell(row, column)); all.Classes[classifier][i] < 0 {
				return fmt.Errorf("%s: the %s %q is not in the training data, which has: %s", row.Where(), column, cell(row, column), suggest.List(classes))
			}
		}
	}
	role.training, role.validation = all.Select(role.kept), all.Select(role.held)
	return nil
}
