package bench

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/sentizoo/sentizoo/internal/cache"
	"github.com/sentizoo/sentizoo/internal/engine"
	"github.com/sentizoo/sentizoo/zoo"
)

// RunCell trains and scores one cell, unless that has been done, and leaves its result in the folder.
// A failure is a result too.
func (f Folder) RunCell(ctx context.Context, key string, notes io.Writer) error {
	defer cache.Lock(ctx, f.path("cache"), key, func() { _, _ = fmt.Fprintln(notes, "waiting for another run of this cell") })()
	if f.done(key) {
		return nil
	}
	c := &cell{folder: f, notes: notes}
	score, err := c.run(ctx, key)
	if ctx.Err() != nil {
		return cmp.Or(err, ctx.Err())
	}
	if err == nil {
		err = f.write("predictions/"+key+".jsonl", c.predictions.Bytes())
	}
	if err != nil {
		return errors.Join(err, f.fail(key, err.Error()))
	}
	return f.writeJSON("cells/"+key+".json", score)
}

func (f Folder) fail(key, cause string) error {
	return f.writeJSON("cells/"+key+".json", Score{Error: cause})
}

type cell struct {
	Job
	folder      Folder
	notes       io.Writer
	predictions bytes.Buffer
}

func (c *cell) run(ctx context.Context, key string) (score Score, err error) {
	text, err := c.folder.read("jobs/" + key)
	if err = cmp.Or(err, json.Unmarshal(text, &c.Job)); err != nil {
		return score, err
	}
	if c.Build != cache.Build() {
		return score, errors.New("the cell was planned by another build of the program; run the suite again")
	}
	roles := map[string]rows{}
	for role, name := range c.Data {
		if roles[role], err = c.folder.rows(name); err != nil {
			return score, err
		}
	}
	test, err := c.folder.rows(c.Test)
	if err != nil {
		return score, err
	}
	t := newTally(len(test))
	if !c.PerDomain {
		err = c.measure(ctx, roles, test, t)
		return t.score(), err
	}
	for _, name := range domainsIn(test) {
		own := map[string]rows{}
		for role, all := range roles {
			own[role] = within(all, name)
		}
		if err := c.measure(ctx, own, within(test, name), t); err != nil {
			return score, fmt.Errorf("domain %s: %w", name, err)
		}
	}
	return t.score(), nil
}

// measure trains a model, and adds its answers to a tally.
func (c *cell) measure(ctx context.Context, roles map[string]rows, test rows, t *tally) error {
	start := time.Now()
	m, err := c.train(ctx, c.Recipe, roles)
	if err != nil {
		return err
	}
	defer m.Close()
	t.TrainSeconds += time.Since(start).Seconds()
	if domains := m.Domains(); len(domains) > 0 {
		test = foreign(test, domains)
	}
	start, e := time.Now(), json.NewEncoder(&c.predictions)
	report, err := m.EvaluateEach(ctx, zoo.Rows(test), func(row zoo.Row, p zoo.Prediction, right bool) {
		t.mark(row.Line-1, right)
		_ = e.Encode(struct { // a buffer does not fail, and scores are finite
			Row int `json:"row"`
			zoo.Prediction
			Right bool `json:"right"`
			Seen  bool `json:"seen,omitempty"`
		}{row.Line, p, right, m.Seen(row.Text)})
	})
	if err != nil {
		return err
	}
	selection := validation(m.Record())
	t.add(m, report, time.Since(start))
	if c.Reverse {
		selection, err = c.reverse(ctx, m, roles)
	}
	t.Selection += selection * float64(report.Rows)
	return err
}

// foreign drops from rows the domains that a model does not know, so that it guesses theirs.
func foreign(all rows, known []string) rows {
	all, classOf := slices.Clone(all), engine.ClassOf(known)
	for i, row := range all {
		if classOf(row.Domain) < 0 {
			all[i].Domain = ""
		}
	}
	return all
}

// train follows a recipe. Stages that cells share come from the folder's cache.
func (c *cell) train(ctx context.Context, r *Recipe, roles map[string]rows) (_ *zoo.Model, err error) {
	if _, err := c.folder.read(r.Config); err != nil {
		return nil, err
	}
	o := zoo.TrainOptions{
		Roles: map[string]zoo.Data{}, Set: []string{fmt.Sprint("seed=", c.Seed)},
		Backend: cmp.Or(r.Backend, c.Backend), Notes: c.notes, Cache: c.folder.path("cache"),
	}
	for _, role := range r.Roles {
		if len(roles[role]) > 0 {
			o.Roles[role] = zoo.Rows(roles[role])
		}
	}
	for model, needed := range map[**zoo.Model]*Recipe{&o.From: r.From, &o.Teacher: r.Teacher} {
		if needed != nil {
			if *model, err = c.train(ctx, needed, roles); err != nil {
				return nil, err
			}
			defer (*model).Close()
		}
	}
	return zoo.Train(ctx, c.folder.path(r.Config), o)
}

// validation is the accuracy of the last stage that was validated.
func validation(r zoo.Record) (accuracy float64) {
	for _, stage := range r.Stages {
		if score := stage.Score(); score != nil {
			accuracy = score.Accuracy
		}
	}
	if r.Calibration != nil && accuracy == 0 {
		return r.Calibration.Accuracy
	}
	return accuracy
}

// reverse labels the target with a model, trains on that with the source as its target, and returns the
// accuracy on the source's validation rows (Zhong et al., 2010).
func (c *cell) reverse(ctx context.Context, m *zoo.Model, roles map[string]rows) (float64, error) {
	labelled := foreign(roles["target"], m.Domains())
	predictions, err := m.PredictRows(ctx, labelled)
	if err != nil {
		return 0, err
	}
	classes := map[string]bool{}
	for i, p := range predictions {
		labelled[i].Label, labelled[i].Domain, classes[p.Label] = p.Label, roles["target"][i].Domain, true
	}
	if len(classes) < len(m.Labels()) {
		return 0, nil // a model that never gives some class is the worst choice
	}
	swapped := maps.Clone(roles)
	swapped["train"], swapped["target"], swapped["dev"] = labelled, unlabelled(roles["train"]), nil
	back, err := c.train(ctx, c.Recipe, swapped)
	if err != nil {
		return 0, fmt.Errorf("reverse validation: %w", err)
	}
	defer back.Close()
	report, err := back.Evaluate(ctx, zoo.Rows(foreign(roles["dev"], back.Domains())))
	if err != nil {
		return 0, fmt.Errorf("reverse validation: %w", err)
	}
	return report.Accuracy, nil
}
