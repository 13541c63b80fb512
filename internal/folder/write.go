package folder

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sentizoo/sentizoo/internal/atomicfile"
)

// Content writes one file.
type Content func(io.Writer) error

// Bytes is the content of a file that is held in memory.
func Bytes(b []byte) Content {
	return func(w io.Writer) error {
		_, err := w.Write(b)
		return err
	}
}

// CheckDestination says why a model cannot be written to dir. It must be new or empty or, with
// overwrite, hold a saved model and nothing else.
func CheckDestination(dir string, overwrite bool) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(entries) == 0 {
		return nil
	} else if err != nil {
		return fmt.Errorf("cannot save a model there: %w", err)
	}
	var listing Listing
	if text, err := os.ReadFile(filepath.Join(dir, ManifestFile)); err != nil || json.Unmarshal(text, &listing) != nil || listing.Format == 0 {
		return fmt.Errorf("%s already exists and is not a saved model; choose a new or empty folder", dir)
	}
	if !overwrite {
		return fmt.Errorf("%s already holds a model; choose another folder, or replace it with --overwrite", dir)
	}
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if _, listed := listing.Files[name]; err == nil && !entry.IsDir() && !listed && name != ManifestFile && name != CardFile {
			return fmt.Errorf("%s holds %s, which is not part of the model, and so is not replaced", dir, name)
		}
		return err
	})
}

// Write creates the folder whole or not at all. It fills in the listing, which manifest embeds.
func Write(dir string, overwrite bool, files map[string]Content, listing *Listing, manifest any) error {
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		dir = target
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(filepath.Dir(dir), "."+filepath.Base(dir)+".tmp")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	fresh, old := filepath.Join(staging, "new"), filepath.Join(staging, "old")
	*listing = Listing{Format: Format, Files: map[string]string{}}
	for name, content := range files {
		if listing.Files[name], err = writeFile(filepath.Join(fresh, name), content); err != nil {
			return err
		}
	}
	delete(listing.Files, CardFile) // the card is for people to edit
	text, err := json.MarshalIndent(manifest, "", "  ")
	if err != nil {
		return err
	}
	if _, err := writeFile(filepath.Join(fresh, ManifestFile), Bytes(append(text, '\n'))); err != nil {
		return err
	}
	if err := CheckDestination(dir, overwrite); err != nil {
		return err
	}
	return replace(dir, fresh, old)
}

// replaceInTwoSteps moves what is at dir out of the way, and puts it back if fresh cannot follow.
func replaceInTwoSteps(dir, fresh, old string) error {
	if err := os.Rename(dir, old); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	err := os.Rename(fresh, dir)
	if err != nil {
		_ = os.Rename(old, dir) // there may have been nothing
	}
	return err
}

func writeFile(path string, content Content) (checksum string, err error) {
	h := sha256.New()
	err = atomicfile.Write(path, 0o644, func(w io.Writer) error { return content(io.MultiWriter(w, h)) })
	return fmt.Sprintf("%x", h.Sum(nil)), err
}
