package datasets

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sentizoo/sentizoo/internal/atomicfile"
)

// A store finds the verified files of one set.
type store struct {
	Options
	set     string
	sources map[string]source
	archive archive // the set's archive in Dir, once it has been unpacked
}

// load returns the content of a file such as "mr/rt-polarity.pos".
func (s *store) load(ctx context.Context, name string) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if s.Dir == "" {
		return s.download(ctx, name)
	}
	content, found, err := readMatching(s.Dir, name)
	if err != nil {
		return nil, err
	}
	if !found {
		return s.fromArchive(ctx, name)
	}
	if err := s.sources[name].verify(content); err != nil {
		return nil, fmt.Errorf("%s is not the published file: %w", filepath.Join(s.Dir, name), err)
	}
	return content, nil
}

// readMatching joins the files in dir that match a pattern.
func readMatching(dir, pattern string) (content []byte, found bool, err error) {
	names, err := fs.Glob(os.DirFS(dir), pattern)
	if err != nil {
		return nil, false, err
	}
	for _, name := range names {
		b, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return nil, false, err
		}
		content = append(content, b...)
	}
	return content, len(names) > 0, nil
}

func (s *store) fromArchive(ctx context.Context, name string) ([]byte, error) {
	path := filepath.Join(s.Dir, s.set, s.set+".tar.xz")
	if _, err := os.Stat(path); err != nil {
		return nil, fmt.Errorf("--data-dir %s has neither %s nor an archive of the set: %w", s.Dir, name, err)
	}
	if s.archive == nil {
		if content, ok := s.cached(name); ok {
			return content, nil
		}
		var err error
		if s.archive, err = readArchive(ctx, path); err != nil {
			return nil, fmt.Errorf("unpacking %s: %w", path, err)
		}
		s.cacheArchive()
	}
	content, found := s.archive.matching(name)
	if !found {
		return nil, fmt.Errorf("%s does not hold %s", path, name)
	}
	if err := s.sources[name].verify(content); err != nil {
		return nil, fmt.Errorf("%s in %s is not the published file: %w", name, path, err)
	}
	return content, nil
}

// cacheArchive saves later runs the seconds that xz takes, if the cache can be written.
func (s *store) cacheArchive() {
	if s.Cache == "" {
		return
	}
	for name, content := range s.archive {
		if src, pinned := s.sources[name]; !pinned || src.verify(content) != nil {
			continue
		}
		if err := s.save(name, content); err != nil {
			s.notef("%s will be unpacked again next time: %v", s.set, err)
			return
		}
	}
}

// cached returns a file from the cache, if it is there and sound.
func (s *store) cached(name string) ([]byte, bool) {
	if s.Cache == "" {
		return nil, false
	}
	content, err := os.ReadFile(filepath.Join(s.Cache, name))
	return content, err == nil && s.sources[name].verify(content) == nil
}

// save puts a file in the cache, whole or not at all.
func (s *store) save(name string, content []byte) error {
	return atomicfile.WriteBytes(filepath.Join(s.Cache, name), content)
}
