package engine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/sentizoo/sentizoo/internal/cache"
	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/safetensors"
	"github.com/sentizoo/sentizoo/internal/split"
	"github.com/sentizoo/sentizoo/internal/suggest"
	"github.com/sentizoo/sentizoo/registry"
)

// checkTeacher refuses a teacher that is of no use, and notes what it saw.
func (r *run) checkTeacher(context.Context) error {
	if r.Teacher == nil {
		return nil
	}
	c, theirs := r.model.Config, r.Teacher.Classes()
	if !slices.ContainsFunc(r.stages, func(name string) bool { return len(starters(c.Stages[name])) > 0 }) {
		return fmt.Errorf("config %s has no loss that learns from a teacher, such as distill", c.Name)
	}
	if ours := r.model.Classes(); len(ours) != len(theirs) || !newClassIndex(theirs).hasAll(ours) {
		return fmt.Errorf("the teacher has the labels %s, but the data has %s; map them with --labels FILE_LABEL=TEACHER_LABEL", suggest.List(theirs), suggest.List(ours))
	}
	r.model.Record.Teacher, r.model.seen = r.Teacher.Config.Name, r.model.seen.with(r.Teacher.seen.all())
	return r.Teacher.use(func() error {
		h := sha256.New()
		_, _ = fmt.Fprintln(h, string(config.YAML(r.Teacher.Config)), r.Teacher.files, r.Teacher.Record.Calibration, r.Teacher.Record.Exit, r.Teacher.Int8) // a hash does not fail
		err := safetensors.Write(h, r.Teacher.weights.tensors(everyWeight), safetensors.Float32, nil)
		r.teacherKey = fmt.Sprintf("%x", h.Sum(nil))
		return err
	})
}

// starters names the losses of a stage that have something to do when it starts.
func starters(stage *config.Stage) []string {
	return slices.DeleteFunc(stage.Terms(), func(name string) bool {
		_, ok := stage.Losses[name].Impl.(registry.Starter)
		return !ok
	})
}

func (r *run) startLosses(ctx context.Context, stage *config.Stage) error {
	for _, name := range starters(stage) {
		if err := stage.Losses[name].Impl.(registry.Starter).Start(ctx, r.lossHost(stage, name)); err != nil {
			return fmt.Errorf("loss %s: %w", name, err)
		}
	}
	r.model.forgetGraphs() // they may read weights that are about to be packed
	return nil
}

func (h host) Teacher(ctx context.Context, name registry.Role) ([][]float32, error) {
	if h.Options.Teacher == nil {
		return nil, nil
	}
	logits, err := h.teach(ctx, h.role(cmp.Or(name, h.own)), h.stage)
	if err != nil {
		return nil, fmt.Errorf("teacher: %w", err)
	}
	theirs, order := newClassIndex(h.Options.Teacher.Classes()), []int{}
	for _, class := range h.model.Classes() {
		order = append(order, int(theirs.of(class)))
	}
	var rows [][]float32
	for row := range slices.Chunk(logits.Values, len(order)) {
		rows = append(rows, split.Pick(row, order))
	}
	return rows, nil
}

// teach returns the teacher's calibrated logits for a role's training rows. They can cost more than the training
// that they serve, so they are cached.
func (r *run) teach(ctx context.Context, role *role, stage *config.Stage) (logits registry.Tensor, err error) {
	key := fmt.Sprintf("%x.logits", sha256.Sum256(fmt.Appendln(nil, cache.Build(), r.teacherKey, role.digest, role.held)))
	if r.Cache != "" && !r.Fresh {
		if tensors, _, err := cache.Read(r.Cache, key); err == nil {
			return tensors["logits"], nil
		}
	}
	teacher, rows := r.Teacher, split.Pick(role.rows, role.kept)
	r.notef("the teacher labels %d %s texts", len(rows), role.name)
	for i := range rows {
		rows[i].Domain = "" // the teacher need not know them
	}
	err = teacher.use(func() error {
		b, err := teacher.batchOf(rows)
		if err != nil {
			return err
		}
		values, _, err := teacher.answer(ctx, &config.Stage{Precision: stage.Precision}, b)
		if err == nil {
			logits = registry.Tensor{Dims: []int{len(rows), len(teacher.Classes())}, Values: slices.Concat(values[0]...)}
		}
		return errors.Join(err, ctx.Err())
	})
	if err == nil && r.Cache != "" {
		_ = cache.Write(r.Cache, key, map[string]registry.Tensor{"logits": logits}, nil) // the stage reports a cache that fails
	}
	return logits, err
}
