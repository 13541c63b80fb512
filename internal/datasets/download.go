package datasets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	gitHub          = "https://raw.githubusercontent.com"
	downloadTimeout = 10 * time.Minute
	lockRetry       = 50 * time.Millisecond
)

// download returns a file from the cache, after fetching it if it is absent or damaged.
func (s *store) download(ctx context.Context, name string) ([]byte, error) {
	src := s.sources[name]
	if src.repository == "" {
		return nil, fmt.Errorf("%s cannot be downloaded: put the files in a folder, and name it with --data-dir", name)
	}
	if s.Cache == "" {
		dir, err := os.UserCacheDir()
		if err != nil {
			return nil, fmt.Errorf("no folder to download %s to: %w", s.set, err)
		}
		s.Cache = filepath.Join(dir, "sentizoo", "datasets")
	}
	if content, ok := s.cached(name); ok {
		return content, nil
	}
	lock, err := s.lock(ctx)
	if err != nil {
		return nil, fmt.Errorf("locking the download folder: %w", err)
	}
	defer func() { _ = lock.Unlock() }()
	if content, ok := s.cached(name); ok { // Another process held the lock for the same file.
		return content, nil
	}
	address, err := url.JoinPath(cmp.Or(s.BaseURL, gitHub), src.repository, src.commit, src.path)
	if err != nil {
		return nil, err
	}
	s.notef("Downloading %s", address)
	content, err := src.fetch(ctx, address, path.Base(name))
	if err != nil {
		return nil, fmt.Errorf("downloading %s (--data-dir reads a local copy instead): %w", address, err)
	}
	if err := s.save(name, content); err != nil {
		return nil, fmt.Errorf("keeping the download: %w", err)
	}
	return content, nil
}

// lock waits until no other process is downloading this set.
func (s *store) lock(ctx context.Context) (*flock.Flock, error) {
	if err := os.MkdirAll(s.Cache, 0o750); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(s.Cache, s.set+".lock"))
	_, err := lock.TryLockContext(ctx, lockRetry)
	return lock, err
}

// fetch downloads and verifies the file called base, and takes it out of its zip archive, if any.
func (s source) fetch(ctx context.Context, address, base string) ([]byte, error) {
	content, err := get(ctx, address)
	if err != nil {
		return nil, err
	}
	if err := (source{sha256: s.downloadSHA256}).verify(content); err != nil {
		return nil, err
	}
	if path.Ext(s.path) != ".zip" {
		return content, nil
	}
	if content, err = unzip(content, base); err != nil {
		return nil, err
	}
	return content, s.verify(content)
}

func get(ctx context.Context, address string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, http.NoBody)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return nil, failed.Err // The caller names the address.
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %s", response.Status)
	}
	content, err := io.ReadAll(io.LimitReader(response.Body, maxSize+1))
	if err != nil {
		return nil, fmt.Errorf("cut off after %d bytes: %w", len(content), err)
	}
	if len(content) > maxSize {
		return nil, errTooLarge
	}
	return content, nil
}
