package engine

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/registry"
)

// A descent is one stage of gradient descent. This is the only training loop.
type descent struct {
	*run
	position
	stage     *config.Stage
	key       string // under which its checkpoint and its result are cached
	updater   *updater
	gradients *program
	losses    *program
	dealers   map[registry.Role]*dealer
	best      map[string]registry.Tensor // the weights of the best epoch, once a later one has begun
}

// position is how far a descent has come. With the arrays, it is all that a checkpoint holds.
type position struct {
	Record StageRecord
	Step   int     // updates so far
	Loss   float64 // summed over this epoch's updates
	Sizes  sizes
}

func (r *run) newDescent(name string) *descent {
	m, stage := r.model, r.model.Config.Stages[name]
	d := &descent{run: r, stage: stage, updater: newUpdater(m.weights, stage), dealers: map[registry.Role]*dealer{}}
	d.Record = StageRecord{Name: name, Backend: m.weights.backend.Name}
	d.gradients = m.gradientProgram(mode{stage: stage, training: true, average: d.updater.average})
	d.losses = m.lossProgram(stage)
	for _, role := range stage.Roles() {
		d.dealers[role] = newDealer(r.role(role), stage, m.Config.Seed)
	}
	for _, w := range m.weights.byName {
		w.changed = false
	}
	return d
}

func (d *descent) close() {
	d.gradients.close()
	d.updater.close()
	d.losses.close()
}

func (r *run) descend(ctx context.Context, name string) error {
	d := r.newDescent(name)
	defer d.close()
	defer d.claim(ctx)()
	if !d.recall() {
		if err := r.startLosses(ctx, d.stage); err != nil {
			return err
		}
		if r.model.weights.backend.GPU {
			d.packWeights()
		}
		d.resume()
		d.compileAhead()
		if err := d.loop(ctx); err != nil {
			return err
		}
		d.notef("stage %s: kept epoch %d; compiling %d training graphs took %s", name, d.Record.Kept,
			len(d.gradients.graphs), time.Duration(d.gradients.compiling.Load()).Round(100*time.Millisecond))
		d.gradients.ahead.Wait()
		r.model.forgetGraphs()
		r.model.weights.setAll(d.best)
		r.model.weights.unpack()
		d.remember()
	}
	d.Record.Name = name
	r.model.Record.Stages = append(r.model.Record.Stages, d.Record)
	return nil
}

// perEpoch is the number of updates in an epoch.
func (d *descent) perEpoch() int { return ceilDiv(d.dealers[d.stage.Data].batches, d.stage.Accumulate) }

func (d *descent) loop(ctx context.Context) error {
	perEpoch := d.perEpoch()
	steps := perEpoch * d.stage.Epochs
	d.notef("stage %s: %d epochs of %d steps on backend %s", d.Record.Name, d.stage.Epochs, perEpoch, d.Record.Backend)
	meter := newMeter(d.Notes, d.Record.Name, d.Step, steps)
	defer meter.clear()
	saved := time.Now()
	for epoch := len(d.Record.Epochs); epoch < d.stage.Epochs && !d.outOfPatience(); epoch++ {
		for batches, err := range d.prefetched(epoch) {
			if err = cmp.Or(ctx.Err(), err); err != nil {
				return d.interrupt(err)
			}
			texts, err := d.takeStep(batches, steps)
			if err != nil {
				return d.interrupt(err)
			}
			meter.step(texts, d.Loss/float64(d.Step-epoch*perEpoch))
			if time.Since(saved) > cmp.Or(d.CheckpointEvery, 2*time.Minute) {
				d.checkpoint()
				saved = time.Now()
			}
		}
		score, err := d.validate(ctx)
		if err != nil {
			return d.interrupt(err)
		}
		d.endEpoch(EpochRecord{d.Loss / float64(perEpoch), score})
		meter.epoch(d.Record)
	}
	return nil
}

// interrupt keeps a checkpoint of the last good step, and says so.
func (d *descent) interrupt(cause error) error {
	if d.checkpoint() {
		return fmt.Errorf("%w (a checkpoint of step %d is kept; the same command resumes from it)", cause, d.Step)
	}
	return cause
}

// takeStep makes one update from some batches, and returns how many texts they held.
func (d *descent) takeStep(batches []dealt, steps int) (texts int, err error) {
	loss, total := 0.0, newGradient()
	for _, b := range batches {
		loss, texts = loss+d.addGradient(total, b), texts+b.texts
	}
	d.updater.densify(total, d.stage.Optimizer.Impl.Lazy())
	norm := math.Sqrt(d.updater.dot(total, total))
	if math.IsNaN(loss+norm) || math.IsInf(loss+norm, 0) {
		total.free()
		return 0, fmt.Errorf("the loss or its gradient is not finite at step %d; try a lower learning_rate, or clip", d.Step+1)
	}
	d.updater.update(total, norm, d.Step, steps)
	d.Step, d.Loss = d.Step+1, d.Loss+loss
	return texts, nil
}

// addGradient adds the gradient of a batch, and returns its share of the loss.
func (d *descent) addGradient(total gradient, b dealt) (loss float64) {
	var gradients []gradient
	for _, s := range b.tasks {
		taskLoss, g := d.gradients.differentiate(s)
		loss, gradients = loss+taskLoss, append(gradients, g)
	}
	shares := []float64{1}
	if len(gradients) > 1 {
		dots := make([][]float64, len(gradients))
		for i, g := range gradients {
			dots[i] = make([]float64, len(gradients))
			for j, h := range gradients[:i+1] {
				dots[i][j] = d.updater.dot(g, h)
				dots[j][i] = dots[i][j]
			}
		}
		shares = d.stage.Combine.Impl.Mix(dots, random(d.model.Config.Seed, "mix", b.number))
	}
	for i, g := range gradients {
		d.updater.add(total, g, shares[i])
	}
	return loss
}

func (d *descent) firstStep() *step { return d.stepOn(d.dealers[d.stage.Data].deal(0), 0) }

// stepOn pairs a batch with the batches of the other roles that have the same number.
func (d *descent) stepOn(b *registry.Batch, number int) *step {
	s := newStep(b)
	s.shares = sharesOf(d.stage, registry.Task{}, 1)
	s.other = func(role registry.Role) *registry.Batch { return d.dealers[role].deal(number) }
	return s
}
