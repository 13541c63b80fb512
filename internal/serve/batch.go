package serve

import (
	"context"
	"runtime"

	"github.com/sentizoo/sentizoo/zoo"
)

// A job is a request that waits for the model.
type job struct {
	ctx  context.Context
	rows []zoo.Row
	done chan error

	predictions []zoo.Prediction
	explanation *zoo.Explanation // not nil if that is what it asks for
}

// workers is how many batches run at a time. A small batch uses one core, and a large one all.
func workers() int { return min(max(runtime.GOMAXPROCS(0), 2), 4) }

// submit waits for a job's answer.
func (s *server) submit(j *job) error {
	j.done = make(chan error, 1)
	select {
	case s.jobs <- j:
	case <-j.ctx.Done():
	}
	select {
	case err := <-j.done:
		return err
	case <-j.ctx.Done():
		return j.ctx.Err()
	}
}

// work answers whatever is waiting in one batch. It never waits for more, so a lone request is not
// delayed, and batches grow by themselves under load.
func (s *server) work(ctx context.Context) {
	for {
		var batch []*job
		texts := 0
		take := func(j *job) {
			switch {
			case j.ctx.Err() != nil:
			case j.explanation == nil:
				batch, texts = append(batch, j), texts+len(j.rows)
			default:
				s.answer(ctx, batch)
				var err error
				*j.explanation, err = s.model.Explain(j.ctx, j.rows[0])
				j.done <- err
				batch, texts = nil, 0
			}
		}
		select {
		case j := <-s.jobs:
			take(j)
		case <-ctx.Done():
			return
		}
		runtime.Gosched() // requests that have arrived get to join the queue
		for more := true; more && texts < s.Texts; {
			select {
			case j := <-s.jobs:
				take(j)
			default:
				more = false
			}
		}
		s.answer(ctx, batch)
	}
}

// answer predicts a batch. If the model refuses it, each request is tried alone, so that a bad one does
// not fail the others.
func (s *server) answer(ctx context.Context, batch []*job) {
	if len(batch) == 0 {
		return
	}
	var rows []zoo.Row
	for _, j := range batch {
		rows = append(rows, j.rows...)
	}
	predictions, err := s.model.PredictRows(ctx, rows)
	if err == nil {
		s.metrics.batch.Observe(float64(len(rows)))
	}
	for i, j := range batch {
		switch {
		case err == nil:
			j.predictions, predictions = predictions[:len(j.rows)], predictions[len(j.rows):]
			j.done <- nil
		case len(batch) > 1:
			s.answer(ctx, batch[i:i+1])
		default:
			j.done <- err
		}
	}
}
