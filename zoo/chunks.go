package zoo

import (
	"context"
	"errors"
	"iter"
	"time"

	"github.com/sentizoo/sentizoo/internal/data"
)

// A chunk ends at whichever of these comes first. The pause serves a pipe that is fed slowly.
const (
	chunkBytes = 4 << 20
	chunkRows  = 1 << 15
	chunkPause = 50 * time.Millisecond
)

// Chunks yields the rows in order, a few megabytes at a time, so that any amount of data can be
// classified in constant memory.
func (d Data) Chunks(ctx context.Context) iter.Seq2[[]Row, error] {
	return d.chunks(ctx, data.Options{})
}

func (d Data) chunks(ctx context.Context, o data.Options) iter.Seq2[[]Row, error] {
	return func(yield func([]Row, error) bool) {
		if d.source == nil {
			yield(nil, errors.New("no data was given"))
			return
		}
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		var failure error // set before rows is closed
		rows := make(chan Row, 64)
		go func() {
			defer close(rows)
			for row, err := range d.source(ctx, o) {
				if failure = err; err != nil {
					return
				}
				select {
				case rows <- row:
				case <-ctx.Done():
					return
				}
			}
		}()
		for more := true; more; {
			var chunk []Row
			if chunk, more = collect(ctx, rows); ctx.Err() != nil {
				yield(nil, ctx.Err())
				return
			}
			if len(chunk) > 0 && !yield(chunk, nil) {
				return
			}
		}
		if failure != nil {
			yield(nil, failure)
		}
	}
}

// collect gathers one chunk, and reports whether more may follow.
func collect(ctx context.Context, rows <-chan Row) (chunk []Row, more bool) {
	pauses := time.NewTicker(chunkPause)
	defer pauses.Stop()
	for size, before := 0, 0; size < chunkBytes && len(chunk) < chunkRows; {
		select {
		case row, open := <-rows:
			if !open {
				return chunk, false
			}
			chunk, size = append(chunk, row), size+len(row.Text)
			for _, field := range row.Fields {
				size += len(field.Value) / 8 // other columns take memory too
			}
		case <-pauses.C:
			if len(chunk) > 0 && len(chunk) == before && len(rows) == 0 {
				return chunk, true
			}
			before = len(chunk)
		case <-ctx.Done():
			return nil, false
		}
	}
	return chunk, true
}
