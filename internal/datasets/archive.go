package datasets

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"

	"github.com/ulikunitz/xz"
)

// maxSize bounds a download or an unpacked archive. The largest set is a quarter of it.
const maxSize = 192 << 20

var errTooLarge = fmt.Errorf("it holds more than %d MiB, which no set does", maxSize>>20)

// An archive holds the contents of files by name.
type archive map[string][]byte

// readArchive unpacks a .tar.xz file into memory.
func readArchive(ctx context.Context, file string) (archive, error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	unpacked, err := xz.NewReader(bufio.NewReader(f))
	if err != nil {
		return nil, err
	}
	files, room := archive{}, int64(maxSize)
	for members := tar.NewReader(unpacked); ctx.Err() == nil; {
		header, err := members.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		}
		if err != nil {
			return nil, err
		}
		if room -= header.Size; room < 0 {
			return nil, errTooLarge
		}
		if files[path.Clean(header.Name)], err = io.ReadAll(members); err != nil {
			return nil, err
		}
	}
	return nil, ctx.Err()
}

// matching joins the files that match a pattern, in the order of their names.
func (a archive) matching(pattern string) (content []byte, found bool) {
	for _, name := range slices.Sorted(maps.Keys(a)) {
		if ok, _ := path.Match(pattern, name); ok {
			content, found = append(content, a[name]...), true
		}
	}
	return content, found
}

// unzip returns the file with the given base name from a zip archive.
func unzip(zipped []byte, base string) ([]byte, error) {
	r, err := zip.NewReader(bytes.NewReader(zipped), int64(len(zipped)))
	if err != nil {
		return nil, err
	}
	for _, f := range r.File {
		if path.Base(f.Name) == base {
			return fs.ReadFile(r, f.Name)
		}
	}
	return nil, fmt.Errorf("the archive does not hold %s", base)
}
