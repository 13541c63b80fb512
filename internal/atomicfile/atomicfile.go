// Package atomicfile streams a file into place, so that it appears whole or not at all.
// renameio cannot do that on Windows.
package atomicfile

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write creates or replaces a file, and the folders above it.
func Write(path string, mode fs.FileMode, content func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	w := bufio.NewWriter(file)
	if err := errors.Join(content(w), w.Flush(), file.Chmod(mode), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// WriteBytes is Write for content that is in memory, and that anyone may read.
func WriteBytes(path string, content []byte) error {
	return Write(path, 0o644, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}
