package engine

import (
	"iter"

	"github.com/sentizoo/sentizoo/internal/runtime"
	"github.com/sentizoo/sentizoo/registry"
)

// stepsAhead is how far the host's work may run ahead of the updates.
const stepsAhead = 4

// A dealt batch has a step for each of its tasks.
type dealt struct {
	number, texts int
	tasks         []*step
}

// prefetched yields the batches of each update that is left in an epoch. Another goroutine deals them, and does all of
// their work on the host that does not depend on the weights. It has ended when the loop has.
func (d *descent) prefetched(epoch int) iter.Seq2[[]dealt, error] {
	from, to := d.Step, (epoch+1)*d.perEpoch()
	return func(yield func([]dealt, error) bool) {
		var failure error // set before ready is closed
		ready, stop := make(chan []dealt, stepsAhead), make(chan struct{})
		go func() {
			defer close(ready)
			defer runtime.Catch(&failure)
			for update := from; update < to; update++ {
				select {
				case ready <- d.deal(update):
				case <-stop:
					return
				}
			}
		}()
		defer func() {
			close(stop)
			for range ready { //nolint:revive // waits for the goroutine
			}
		}()
		for batches := range ready {
			if !yield(batches, nil) {
				return
			}
		}
		if failure != nil {
			yield(nil, failure)
		}
	}
}

// deal returns the batches of an update, which is counted from the start of the stage.
func (d *descent) deal(update int) []dealt {
	dealer, first, texts := d.dealers[d.stage.Data], update%d.perEpoch()*d.stage.Accumulate, 0
	batches := make([]*registry.Batch, min(d.stage.Accumulate, dealer.batches-first))
	first += update / d.perEpoch() * dealer.batches
	for i := range batches {
		batches[i] = dealer.deal(first + i)
		texts += batches[i].Size
	}
	all := make([]dealt, len(batches))
	for i, b := range batches {
		all[i] = dealt{number: first + i, texts: b.Size}
		for _, task := range d.stage.Combine.Impl.Tasks(b, d.stage.Terms()) {
			s := d.stepOn(b, first+i)
			if task.Rows != nil {
				s.batch = b.Select(task.Rows)
			}
			s.progress = float32(update) / float32(d.perEpoch()*d.stage.Epochs)
			s.shares = sharesOf(d.stage, task, float64(s.batch.Size)/float64(texts))
			for _, f := range d.gradients.surveyed(s).feeds {
				s.prepared(f)
			}
			all[i].tasks = append(all[i].tasks, s)
		}
	}
	return all
}
