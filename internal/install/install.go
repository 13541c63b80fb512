// Package install puts PJRT plugins where the runtime finds them. Only the command links it.
package install

import (
	"archive/zip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/gomlx/go-xla/installer"

	"github.com/sentizoo/sentizoo/internal/atomicfile"
	"github.com/sentizoo/sentizoo/internal/runtime"
	"github.com/sentizoo/sentizoo/internal/suggest"
)

func destination(backend string) (dir string, err error) {
	if backend != runtime.CPU && backend != runtime.CUDA {
		return "", suggest.Unknown("plugin", backend, []string{runtime.CPU, runtime.CUDA})
	}
	return runtime.InstallDir()
}

// Download has go-xla's installer fetch a backend's plugin, and returns the plugin's path.
func Download(backend string) (string, error) {
	dir, err := destination(backend)
	if err != nil {
		return "", err
	}
	if err := installer.AutoInstallPlugin(backend, filepath.Dir(dir), true, installer.Normal); err != nil {
		return "", fmt.Errorf("%w; without a network, use --from with a wheel or a shared library", err)
	}
	return runtime.Plugin(backend)
}

// FromFile installs the plugin in a wheel, or one that is a file by itself, and returns its path.
// The checksum, a SHA-256, may be empty.
func FromFile(backend, source, checksum string) (string, error) {
	dir, err := destination(backend)
	if err != nil {
		return "", err
	}
	file, err := os.Open(source)
	if err != nil {
		return "", err
	}
	defer file.Close()
	h := sha256.New()
	size, err := io.Copy(h, file)
	if err != nil {
		return "", err
	}
	if got := fmt.Sprintf("%x", h.Sum(nil)); checksum != "" && !strings.EqualFold(got, checksum) {
		return "", fmt.Errorf("%s has the SHA-256 %s, not %s", source, got, checksum)
	}
	name, library, err := source, io.Reader(io.NewSectionReader(file, 0, size)), error(nil)
	if !runtime.IsLibrary(source) {
		if name, library, err = libraryIn(file, size); err != nil {
			return "", fmt.Errorf("%s is neither a shared library nor a wheel with one: %w", source, err)
		}
	}
	target := filepath.Join(dir, "pjrt_c_api_"+backend+"_plugin"+filepath.Ext(name))
	return target, write(target, library)
}

// libraryIn opens the largest shared library in a wheel.
func libraryIn(wheel io.ReaderAt, size int64) (name string, content io.Reader, err error) {
	archive, err := zip.NewReader(wheel, size)
	if err != nil {
		return "", nil, err
	}
	var largest *zip.File
	for _, f := range archive.File {
		if runtime.IsLibrary(f.Name) && (largest == nil || f.UncompressedSize64 > largest.UncompressedSize64) {
			largest = f
		}
	}
	if largest == nil {
		return "", nil, errors.New("it holds no shared library")
	}
	content, err = largest.Open()
	return path.Base(largest.Name), content, err
}

func write(target string, content io.Reader) error {
	return atomicfile.Write(target, 0o755, func(w io.Writer) error {
		_, err := io.Copy(w, content)
		return err
	})
}
