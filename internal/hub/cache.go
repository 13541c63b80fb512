package hub

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/sentizoo/sentizoo/internal/atomicfile"
)

// cache is one repository's part of the cache, laid out as Python's client does:
//
//	blobs/ETAG              contents
//	snapshots/COMMIT/NAME   a link to a blob
//	refs/REVISION           a commit
//	trees/COMMIT.json       the commit's files, as Python lists them
//	listings/COMMIT.json    the same, as this package does: names only
type cache struct{ root, repo string }

func cacheFor(id string) (cache, error) {
	home, err := os.UserHomeDir()
	root := os.Getenv("HF_HUB_CACHE")
	if root == "" {
		userCache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join("~", ".cache"))
		root = filepath.Join(cmp.Or(os.Getenv("HF_HOME"), filepath.Join(userCache, "huggingface")), "hub")
	}
	if rest, ok := strings.CutPrefix(filepath.ToSlash(root), "~/"); ok {
		if err != nil {
			return cache{}, fmt.Errorf("no folder for downloads; set HF_HOME: %w", err)
		}
		root = filepath.Join(home, rest)
	}
	return cache{root: root, repo: "models--" + strings.ReplaceAll(id, "/", "--")}, nil
}

func (c cache) path(parts ...string) string {
	return filepath.Join(c.root, c.repo, filepath.Join(parts...))
}

// commit returns the commit of a revision, or "" if the cache has no snapshot of it.
func (c cache) commit(revision string) string {
	if ref, err := os.ReadFile(c.path("refs", revision)); err == nil {
		revision = string(bytes.TrimSpace(ref))
	}
	if _, err := os.Stat(c.path("snapshots", revision)); err != nil || !commitPattern.MatchString(revision) {
		return ""
	}
	return revision
}

type listing struct {
	Files map[string]struct{} `json:"files"`
}

// listing returns the names of a commit's files, or nil if they are not recorded.
// With it, a file that was never downloaded is not taken for one that does not exist.
func (c cache) listing(commit string) []string {
	for _, folder := range []string{"listings", "trees"} {
		var l listing
		if raw, err := os.ReadFile(c.path(folder, commit+".json")); err == nil && json.Unmarshal(raw, &l) == nil {
			return slices.Collect(maps.Keys(l.Files))
		}
	}
	return nil
}

// remember records what a later Open needs if it has no network. It ignores
// failures, because a cache that is read-only is still of use.
func (c cache) remember(revision, commit string, names []string) {
	if revision != commit {
		record(c.path("refs", revision), []byte(commit))
	}
	l := listing{Files: make(map[string]struct{}, len(names))}
	for _, name := range names {
		l.Files[name] = struct{}{}
	}
	if raw, err := json.Marshal(l); err == nil && len(names) > 0 {
		record(c.path("listings", commit+".json"), raw)
	}
}

func record(path string, content []byte) {
	if old, _ := os.ReadFile(path); !bytes.Equal(old, content) {
		_ = atomicfile.WriteBytes(path, content)
	}
}

// lock takes the lock that guards a blob against other processes, Python's too.
func (c cache) lock(ctx context.Context, etag string) (*flock.Flock, error) {
	path := filepath.Join(c.root, ".locks", c.repo, etag+".lock")
	if err := makeParent(path); err != nil {
		return nil, err
	}
	lock := flock.New(path, flock.SetPermissions(0o666))
	_, err := lock.TryLockContext(ctx, 50*time.Millisecond)
	return lock, err
}

// link makes a blob appear in a snapshot. Without symbolic links it moves the blob.
func link(blob, path string) error {
	target, err := filepath.Rel(filepath.Dir(path), blob)
	if err != nil {
		return err
	}
	if err := makeParent(path); err != nil {
		return err
	}
	if os.Symlink(target, path) == nil || isFile(path) {
		return nil
	}
	return os.Rename(blob, path)
}

func makeParent(path string) error { return os.MkdirAll(filepath.Dir(path), 0o777) }
