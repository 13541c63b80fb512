// Package cache keeps finished stages and checkpoints in a folder of bounded size.
// Several processes may share the folder: an entry appears whole or not at all.
package cache

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/sentizoo/sentizoo/internal/atomicfile"
	"github.com/sentizoo/sentizoo/internal/safetensors"
)

// MaxBytes is the size beyond which the entries that were used longest ago are removed.
const MaxBytes = 8 << 30

const subfolder = "stages"

// Build identifies the running program, so that no result outlives the code that made it.
var Build = sync.OnceValue(func() string {
	path, err := os.Executable()
	if err != nil {
		return rand.Text() // an unknown program shares nothing
	}
	file, err := os.Open(path)
	if err != nil {
		return rand.Text()
	}
	defer file.Close()
	h := sha256.New()
	if _, err := io.Copy(h, file); err != nil {
		return rand.Text()
	}
	return fmt.Sprintf("%x", h.Sum(nil))
})

// Read returns an entry. If there is none, the error is fs.ErrNotExist.
func Read(dir, name string) (map[string]safetensors.Tensor, map[string]string, error) {
	file, err := os.Open(filepath.Join(dir, subfolder, name))
	if err != nil {
		return nil, nil, errors.Join(fs.ErrNotExist, err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, nil, err
	}
	_ = os.Chtimes(file.Name(), time.Time{}, time.Now()) // at worst, the entry goes sooner
	return safetensors.Read(file, info.Size())
}

// Write creates or replaces an entry, which only its owner can read.
func Write(dir, name string, tensors map[string]safetensors.Tensor, metadata map[string]string) error {
	dir = filepath.Join(dir, subfolder)
	err := atomicfile.Write(filepath.Join(dir, name), 0o600, func(w io.Writer) error {
		return safetensors.Write(w, tensors, safetensors.Float32, metadata)
	})
	if err != nil {
		return err
	}
	return prune(dir, MaxBytes)
}

// Lock takes a lock that is shared with other processes, and calls waiting if it has to wait. Where
// locks cannot be made, or once ctx ends, it returns without one: that costs only work done twice.
func Lock(ctx context.Context, dir, name string, waiting func()) (unlock func()) {
	dir = filepath.Join(dir, "locks")
	_ = os.MkdirAll(dir, 0o777)
	lock := flock.New(filepath.Join(dir, name))
	if locked, err := lock.TryLock(); !locked && err == nil {
		waiting()
		_, _ = lock.TryLockContext(ctx, 100*time.Millisecond)
	}
	return func() {
		if lock.Locked() {
			_ = os.Remove(lock.Path())
		}
		_ = lock.Close()
	}
}

// Remove drops an entry, if it can.
func Remove(dir, name string) { _ = os.Remove(filepath.Join(dir, subfolder, name)) }

// prune keeps the newest entries that fit the limit, and always the very newest.
func prune(dir string, limit int64) error {
	entries, err := os.ReadDir(dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for i, file := range files {
		if limit -= file.Size(); limit < 0 && i > 0 {
			_ = os.Remove(filepath.Join(dir, file.Name())) // another process may have been first
		}
	}
	return err
}
