package engine

import (
	"context"
	"fmt"
	"math"

	"github.com/sentizoo/sentizoo/internal/runtime"
	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

// validate scores the held-out rows. It returns nil if there is nothing to score.
func (d *descent) validate(ctx context.Context) (*Score, error) {
	b, classifier := d.role(d.stage.Data).validation, judge(d.model.Config, d.stage)
	if b.Size == 0 || classifier == "" && d.stage.Select != "loss" {
		return nil, nil
	}
	score := &Score{}
	if classifier != "" {
		logits, err := d.model.evaluate(ctx, d.stage, b, classifier)
		if err != nil {
			return nil, err
		}
		for i, class := range b.Classes[classifier] {
			right, loss := nn.Judge(logits[0][i], int(class))
			if score.Loss += loss; right {
				score.Accuracy++
			}
		}
		score.Accuracy, score.Loss = score.Accuracy/float64(b.Size), score.Loss/float64(b.Size)
	}
	if d.stage.Select == "loss" {
		score.Loss = 0
		for i, rows := range epochOrder(lengths(b), d.stage.Batch, false, random(d.model.Config.Seed, "validation")) {
			s := d.stepOn(b.Select(rows), i)
			s.batch.Seed, s.progress = hashOf(i), 1
			s.shares = sharesOf(d.stage, registry.Task{}, float64(len(rows))/float64(b.Size))
			score.Loss += d.losses.scalar(s)
		}
	}
	if math.IsNaN(score.Loss) || math.IsInf(score.Loss, 0) {
		return nil, fmt.Errorf("the validation loss is not finite after step %d; try a lower learning_rate, or clip", d.Step)
	}
	return score, ctx.Err()
}

// scalar runs a program that gives one number.
func (p *program) scalar(s *step) float64 {
	outputs, _ := p.run(s)
	defer runtime.Free(outputs...)
	return float64(p.model.weights.backend.Download(outputs[0])[0])
}

// endEpoch records an epoch, and keeps its weights if it is the best so far.
func (d *descent) endEpoch(epoch EpochRecord) {
	d.Record.Epochs, d.Loss = append(d.Record.Epochs, epoch), 0
	chooses := epoch.Validation != nil && d.stage.Select != "last"
	if chooses && d.Record.Kept > 0 && !epoch.Validation.beats(d.Record.Score(), d.stage.Select) {
		return
	}
	d.Record.Kept, d.best = len(d.Record.Epochs), map[string]registry.Tensor{}
	for name, w := range d.model.weights.byName {
		if chooses && w.changed && d.Record.Kept < d.stage.Epochs {
			d.best[name] = w.snapshot()
		}
	}
}

// beats compares scores. The loss breaks a tie in accuracy.
func (s *Score) beats(other *Score, by string) bool {
	if by == "accuracy" && s.Accuracy != other.Accuracy {
		return s.Accuracy > other.Accuracy
	}
	return s.Loss < other.Loss
}

func (d *descent) outOfPatience() bool {
	return d.stage.Patience > 0 && len(d.Record.Epochs)-d.Record.Kept >= d.stage.Patience
}
