package folder

import (
	"cmp"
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
	if isMountPoint(dir) {
		return fmt.Errorf("%s is a mount point, which a model cannot be moved onto; choose a folder inside it", dir)
	}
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

// Write creates a model's folder whole or not at all. It fills in the listing, which manifest embeds.
func Write(dir string, overwrite bool, files map[string]Content, listing *Listing, manifest any) error {
	return stage(dir, func(fresh string) (err error) {
		*listing = Listing{Format: Format}
		if listing.Files, err = writeFiles(fresh, files); err != nil {
			return err
		}
		delete(listing.Files, CardFile) // the card is for people to edit
		text, err := json.MarshalIndent(manifest, "", "  ")
		if err != nil {
			return err
		}
		return cmp.Or(atomicfile.WriteBytes(filepath.Join(fresh, ManifestFile), append(text, '\n')), CheckDestination(dir, overwrite))
	})
}

// WriteNew creates a folder of plain files, whole or not at all. It replaces nothing.
func WriteNew(dir string, files map[string]Content) error {
	if entries, err := os.ReadDir(dir); len(entries) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s already exists; choose a new or empty folder", dir)
	}
	return stage(dir, func(fresh string) error {
		_, err := writeFiles(fresh, files)
		return err
	})
}

// stage has a folder filled beside dir, and then puts it in dir's place.
func stage(dir string, fill func(fresh string) error) error {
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
	fresh := filepath.Join(staging, "new")
	if err := fill(fresh); err != nil {
		return err
	}
	return replace(dir, fresh, filepath.Join(staging, "old"))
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

func writeFiles(dir string, files map[string]Content) (checksums map[string]string, err error) {
	checksums = map[string]string{}
	for name, content := range files {
		h := sha256.New()
		if err := atomicfile.Write(filepath.Join(dir, name), 0o644, func(w io.Writer) error { return content(io.MultiWriter(w, h)) }); err != nil {
			return nil, err
		}
		checksums[name] = fmt.Sprintf("%x", h.Sum(nil))
	}
	return checksums, nil
}
