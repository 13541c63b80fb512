// Package folder writes and reads the folder of a saved model: files with checksums, and a manifest.
package folder

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
)

// Format is the version of the layout that is written, and the newest that is read.
const Format = 1

// The files that carry no checksum.
const (
	ManifestFile = "manifest.json"
	CardFile     = "README.md"
)

// Limits on files that are read into memory as they are.
const (
	maxManifest = 1 << 20
	maxFile     = 1 << 30
)

// A Listing is the part of a manifest that describes the folder itself.
type Listing struct {
	Format int               `json:"format"`
	Files  map[string]string `json:"files"` // the SHA-256 of each
}

// ReadManifest decodes the manifest, unless its format is unknown.
func ReadManifest(fsys fs.FS, manifest any) error {
	var text []byte
	err := open(fsys, ManifestFile, func(r io.Reader, size int64) (err error) {
		text, err = readAll(r, size, maxManifest)
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("not a saved model: there is no %s", ManifestFile)
	} else if err != nil {
		return err
	}
	var version struct{ Format int }
	if err = json.Unmarshal(text, &version); err == nil && version.Format != Format {
		return fmt.Errorf("the model has format version %d, but this release of sentizoo reads version %d", version.Format, Format)
	}
	if err = json.Unmarshal(text, manifest); err != nil {
		return fmt.Errorf("%s is damaged: %w", ManifestFile, err)
	}
	return nil
}

// Stream hands a file to read, then verifies its checksum.
func (l Listing) Stream(fsys fs.FS, name string, read func(r io.Reader, size int64) error) error {
	return open(fsys, name, func(r io.Reader, size int64) error {
		h := sha256.New()
		if err := read(io.TeeReader(r, h), size); err != nil {
			return err
		}
		if fmt.Sprintf("%x", h.Sum(nil)) != l.Files[name] {
			return errors.New("the file is damaged or was changed: its checksum is not the manifest's")
		}
		return nil
	})
}

// Read returns a file whose checksum is right.
func (l Listing) Read(fsys fs.FS, name string) (content []byte, err error) {
	err = l.Stream(fsys, name, func(r io.Reader, size int64) (err error) {
		content, err = readAll(r, size, maxFile)
		return err
	})
	return content, err
}

func open(fsys fs.FS, name string, read func(r io.Reader, size int64) error) error {
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a plain file", name)
	}
	file, err := fsys.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := read(file, info.Size()); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func readAll(r io.Reader, size, limit int64) ([]byte, error) {
	if size > limit {
		return nil, fmt.Errorf("the file is over the limit of %d MiB", limit>>20)
	}
	content := make([]byte, size)
	_, err := io.ReadFull(r, content)
	return content, err
}
