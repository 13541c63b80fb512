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
	"github.com/sentizoo/sentizoo/internal/parallel"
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

	rows                 []data.Row
	fingerprints         []uint64
	kept, held           []int // positions in rows
	digest               string
	training, validation *registry.Batch
}

// planRoles finds the stages that run and the roles that they read.
func (r *run) planRoles() error {
	c := r.model.Config
	need := func(name registry.Role) *role {
		if r.roles[name] == nil {
			r.roles[name] = &role{name: name}
		}
		return r.roles[name]
	}
	for _, name := range c.Run {
		stage := c.Stages[name]
		if stage.Optional && r.Data[stage.Data] == nil {
			r.notef("stage %s: skipped, since no data is bound to the role %s", name, stage.Data)
			continue
		}
		r.stages = append(r.stages, name)
		for _, name := range stage.Roles() {
			need(name)
		}
		for _, layer := range c.Layers(stage) {
			for _, name := range config.Mentions[registry.Role](c.Model[layer].Impl) {
				need(name)
			}
		}
		for _, use := range stage.Uses() {
			if classifier, role := use.Supervises(), need(use.Role); classifier != "" && !slices.Contains(role.supervises, classifier) {
				role.supervises = append(role.supervises, classifier)
			}
		}
		own := need(stage.Data)
		own.validated = own.validated || stage.Select == "loss" || stage.Select == "accuracy" && judge(c, stage) != ""
	}
	if train := r.roles[config.Train]; train != nil && r.Data[config.Dev] != nil {
		need(config.Dev).supervises, train.validated = train.supervises, false
	}
	return r.checkBindings()
}

func (r *run) checkBindings() error {
	for _, name := range config.Names(r.Data) {
		switch {
		case r.roles[name] != nil:
		case slices.Contains([]registry.Role{config.Train, config.Target, config.Dev}, name):
			r.notef("note: the config does not read the %s data", name)
		default:
			return suggest.Unknown("role", name, config.Names(r.roles))
		}
	}
	for _, name := range config.Names(r.roles) {
		if r.Data[name] == nil {
			option, ok := map[registry.Role]string{config.Train: "--data PATH", config.Target: "--target PATH"}[name]
			if !ok {
				option = fmt.Sprintf("--bind %s=PATH", name)
			}
			return fmt.Errorf("config %s needs data for the role %s: give it with %s", r.model.Config.Name, name, option)
		}
	}
	return nil
}

// judge names the classifier whose validation accuracy judges a stage, or is "".
func judge(c *config.Config, stage *config.Stage) registry.Ref {
	var found registry.Ref
	for _, use := range stage.Uses() {
		if classifier := use.Supervises(); use.Role == stage.Data && (found == "" || classifier == c.Output) {
			found = classifier
		}
	}
	return found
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
	for row, err := range r.Data[role.name](ctx, options) {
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
	if len(role.rows) == 0 {
		return errors.New("there are no rows")
	}
	if role.rows, err = sample(role.rows, how, random(c.Seed, "sample", role.name)); err != nil {
		return err
	}
	role.fingerprints = make([]uint64, len(role.rows))
	parallel.For(len(role.rows), 0, func(i int) { role.fingerprints[i] = fingerprint(role.rows[i].Text) })
	if role.kept = count(len(role.rows)); role.validated {
		role.kept, role.held = holdOut(role.rows, role.fingerprints, how.Validation, random(c.Seed, "split", role.name))
	}
	role.digest = digest(role.rows, columns)
	return nil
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
	all := m.cut(m.encode(role.rows))
	for name := range m.Config.Model {
		if m.Config.Classifier(name) != nil {
			all.Classes[name] = slices.Repeat([]int32{-1}, all.Size)
		}
	}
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
