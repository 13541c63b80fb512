// Package hub gives the files of a Hugging Face repository or of a local folder.
//
// Downloads share the cache of Python's huggingface_hub and follow its
// variables: HF_HOME, HF_HUB_CACHE, HF_HUB_OFFLINE, HF_ENDPOINT, HF_TOKEN,
// HF_HUB_ETAG_TIMEOUT and HF_HUB_DOWNLOAD_TIMEOUT.
package hub

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	idPattern     = regexp.MustCompile(`^\w[\w.-]*/\w[\w.-]*(@\w[\w./-]*)?$`)
	commitPattern = regexp.MustCompile(`^[0-9a-f]{40}$`)
)

// IsID reports whether s has the form "org/name" or "org/name@revision".
// A relative path may have that form too; Open prefers a folder that exists.
func IsID(s string) bool {
	return idPattern.MatchString(s) && !strings.Contains(s, "..")
}

// Repo is one commit of a repository, or a folder. It is safe for concurrent use.
type Repo struct {
	dir string // the folder, or the commit's snapshot in the cache

	// The rest is unset for a folder.
	id, revision, commit string
	names                []string // the commit's files, where they are known
	cache                cache
	client               *client
	progress             io.Writer
}

// Open opens "org/name", "org/name@revision" or a folder, and downloads no file yet.
// Where the hub cannot be reached it uses the commit that the cache last saw.
// Downloads are shown on progress, unless it is nil.
func Open(ctx context.Context, idOrFolder string, progress io.Writer) (*Repo, error) {
	if info, err := os.Stat(idOrFolder); err == nil && info.IsDir() {
		return &Repo{dir: idOrFolder}, nil
	}
	if !IsID(idOrFolder) {
		return nil, fmt.Errorf("%q is neither a folder nor a Hugging Face id such as org/name", idOrFolder)
	}
	id, revision, _ := strings.Cut(idOrFolder, "@")
	c, err := cacheFor(id)
	if err != nil {
		return nil, err
	}
	r := &Repo{id: id, revision: cmp.Or(revision, "main"), cache: c, client: newClient(), progress: progress}
	if err := r.resolve(ctx); err != nil {
		return nil, fmt.Errorf("%s is not a folder and not in the cache: %w", idOrFolder, err)
	}
	r.dir = c.path("snapshots", r.commit)
	return r, nil
}

// resolve finds the revision's commit and the names of its files.
func (r *Repo) resolve(ctx context.Context) error {
	r.commit = r.cache.commit(r.revision)
	r.names = r.cache.listing(r.commit)
	if r.commit == r.revision && r.names != nil {
		return nil // a commit never changes
	}
	commit, names, err := r.client.list(ctx, r.id, r.revision)
	if err == nil {
		r.commit, r.names = commit, names
	} else if r.commit == "" || ctx.Err() != nil {
		return err
	}
	return nil
}

// Pinned returns "org/name@commit", or the folder. Open gives the same files for it later.
func (r *Repo) Pinned() string {
	if r.id == "" {
		return r.dir
	}
	return r.id + "@" + r.commit
}

// Has reports whether the repository has a file, downloaded or not.
func (r *Repo) Has(name string) bool {
	return filepath.IsLocal(name) && (slices.Contains(r.names, name) || isFile(filepath.Join(r.dir, name)))
}

// File returns the local path of a file, which it downloads if need be.
// The error for a file that the repository lacks wraps fs.ErrNotExist.
func (r *Repo) File(ctx context.Context, name string) (path string, err error) {
	if !r.Has(name) {
		return "", fmt.Errorf("%s: %s: %w", r.Pinned(), name, fs.ErrNotExist)
	}
	path = filepath.Join(r.dir, name)
	if !isFile(path) {
		if err := r.download(ctx, name, path); err != nil {
			return "", fmt.Errorf("downloading %s of %s: %w", name, r.id, err)
		}
	}
	if r.id != "" {
		r.cache.remember(r.revision, r.commit, r.names)
	}
	return path, nil
}

// ReadFile returns the contents of a file, as File finds it.
func (r *Repo) ReadFile(ctx context.Context, name string) ([]byte, error) {
	path, err := r.File(ctx, name)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
