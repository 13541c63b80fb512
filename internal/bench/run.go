package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
)

// An Executor runs cells, each as the command `PROGRAM bench cell FOLDER KEY`. It calls ended for each one
// whose process is over, with the reason if that is known to be bad.
type Executor interface {
	Execute(ctx context.Context, program string, f Folder, keys []string, ended func(key string, failure error)) error
}

// Run writes the plan into the folder, and runs those of its wanted cells that have no result or have
// failed. It returns how many have failed now.
func (f Folder) Run(ctx context.Context, p *Plan, e Executor, notes io.Writer) (failed int, err error) {
	program, err := os.Executable()
	if err = cmp.Or(err, f.Start(p), os.MkdirAll(f.path("logs"), 0o777)); err != nil {
		return 0, err
	}
	places, keys, finished := map[string]Place{}, []string{}, 0
	for _, cell := range p.wanted {
		score, found := f.score(cell.Key)
		if score.Error != "" {
			_ = os.Remove(f.path("cells", cell.Key+".json")) // so that it is not taken for this run's
		}
		if _, twice := places[cell.Key]; found && score.Error == "" {
			finished++
		} else if !twice {
			places[cell.Key], keys = cell.Place, append(keys, cell.Key)
		}
	}
	_, _ = fmt.Fprintf(notes, "suite %s: %d cells to run, and %d already done\n", p.Suite, len(keys), finished)
	var (
		mu    sync.Mutex
		count int
	)
	err = e.Execute(ctx, program, f, slices.Clone(keys), func(key string, failure error) {
		mu.Lock()
		defer mu.Unlock()
		score, found := f.score(key)
		if !found {
			if ctx.Err() != nil {
				return
			}
			score.Error = fmt.Sprintf("it ended without a result (%v); see logs/%s.log", cmp.Or(failure, errors.New("killed")), key)
			_ = f.fail(key, score.Error) // the cell is reported as failed either way
		}
		outcome, at := fmt.Sprintf("%.2f", 100*score.Accuracy), places[key]
		if count++; score.Error != "" {
			failed, outcome = failed+1, "failed: "+score.Error
		}
		_, _ = fmt.Fprintf(notes, "[%d/%d] %s on %s, seed %d: %s\n", count, len(keys), p.label(at.Line), at.Task, at.Seed, outcome)
	})
	return failed, cmp.Or(ctx.Err(), err)
}
