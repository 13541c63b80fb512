package data

import "fmt"

// guarded runs the reader of a binary format, and reports its error as a
// damaged file. The libraries panic on some damage, which is reported likewise.
// A panic in the caller's loop is passed on.
func guarded(format string, read func(yield func(record, error) bool) error) records {
	return func(yield func(record, error) bool) {
		// Set while the caller's loop body runs, and once that has asked to stop.
		outside := false
		err := func() (err error) {
			defer func() {
				if outside {
					return
				}
				if cause := recover(); cause != nil {
					err = fmt.Errorf("%v", cause)
				}
			}()
			return read(func(r record, err error) bool {
				outside = true
				outside = !yield(r, err)
				return !outside
			})
		}()
		if err != nil && !outside {
			yield(record{}, fmt.Errorf("not a readable %s: %w", format, err))
		}
	}
}
