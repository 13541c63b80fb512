package hub

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"
)

// download puts a file of the commit at path. A blob gets its name only once
// it is whole, so no failure leaves a part that could be taken for the file.
func (r *Repo) download(ctx context.Context, name, path string) error {
	b, err := r.client.stat(ctx, r.id, r.commit, name)
	if err != nil {
		return err
	}
	lock, err := r.cache.lock(ctx, b.etag)
	if err != nil {
		return err
	}
	defer func() { _ = lock.Unlock() }()

	stored := r.cache.path("blobs", b.etag)
	if !isFile(stored) {
		err := writeWhole(stored, func(w io.Writer) error {
			meter := newMeter(r.progress, r.id+" "+name, b.size)
			defer meter.finish()
			return r.client.fetch(ctx, b, io.MultiWriter(w, meter))
		})
		if err != nil {
			return err
		}
	}
	return link(stored, path)
}

// writeWhole creates path with all that fill writes, or not at all.
func writeWhole(path string, fill func(io.Writer) error) error {
	if err := makeParent(path); err != nil {
		return err
	}
	file, err := os.Create(path + ".incomplete")
	if err != nil {
		return err
	}
	if err := errors.Join(fill(file), file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return os.Rename(file.Name(), path)
}

// fetch copies a blob to w, and checks its size and digest.
func (c *client) fetch(ctx context.Context, b blob, w io.Writer) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stalled := time.AfterFunc(c.stallLimit, func() { cancel(fmt.Errorf("nothing arrived for %v", c.stallLimit)) })
	defer stalled.Stop()

	response, err := c.do(ctx, http.MethodGet, b.route)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	digest := sha256.New()
	n, err := io.Copy(io.MultiWriter(w, digest, watchdog{stalled, c.stallLimit}), response.Body)
	switch {
	case err != nil:
		return fmt.Errorf("cut off after %d bytes: %w", n, cmp.Or(context.Cause(ctx), err))
	case b.size >= 0 && n != b.size:
		return fmt.Errorf("cut off or changed: got %d bytes of %d", n, b.size)
	case len(b.etag) == 2*sha256.Size && b.etag != hex.EncodeToString(digest.Sum(nil)):
		return fmt.Errorf("damaged on the way: its SHA-256 is not %s", b.etag)
	}
	return nil
}

// watchdog puts off a timer whenever it is written to.
type watchdog struct {
	timer *time.Timer
	limit time.Duration
}

func (w watchdog) Write(p []byte) (int, error) {
	w.timer.Reset(w.limit)
	return len(p), nil
}
