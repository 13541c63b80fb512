package datasets

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/ulikunitz/xz"
)

const (
	devFile    = "sst2/stsa.binary.dev"
	devContent = "1 fine\n"
)

var devSample = files{devFile: devContent}

func wantDev(t *testing.T, sources map[string]source, o Options) {
	t.Helper()
	if got, err := readSample(t, "sst2:dev", sources, o); err != nil || !slices.Equal(got, []string{"1|fine|positive"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func (f files) tarXZ(t *testing.T) string {
	t.Helper()
	var b bytes.Buffer
	packer, err := xz.NewWriter(&b)
	must(t, err)
	w := tar.NewWriter(packer)
	must(t, w.AddFS(os.DirFS(f.write(t))))
	must(t, w.Close())
	must(t, packer.Close())
	return b.String()
}

// serve returns options that download from a local server into an empty cache.
func serve(t *testing.T, handler http.HandlerFunc) Options {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return Options{BaseURL: server.URL, Cache: t.TempDir()}
}

func answer(content string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, content) }
}

func TestArchive(t *testing.T) {
	o := Options{Dir: files{"sst2/sst2.tar.xz": devSample.tarXZ(t)}.write(t)}
	wantDev(t, devSample.pinned(), o)
	o.Cache = t.TempDir()
	wantDev(t, devSample.pinned(), o)
	if cached, _ := os.ReadFile(filepath.Join(o.Cache, devFile)); string(cached) != devContent {
		t.Errorf("the cache holds %q", cached)
	}
	if entries, _ := os.ReadDir(filepath.Join(o.Dir, "sst2")); len(entries) != 1 {
		t.Errorf("the data folder was written to: %v", entries)
	}
}

func TestBadDataFolders(t *testing.T) {
	for want, folder := range map[string]files{
		"has neither sst2/stsa.binary.dev nor an archive": {},
		"unpacking":                 {"sst2/sst2.tar.xz": devSample.tarXZ(t)[:60]},
		"does not hold":             {"sst2/sst2.tar.xz": files{"sst2/other": ""}.tarXZ(t)},
		"is not the published file": {"sst2/sst2.tar.xz": files{devFile: "0 changed\n"}.tarXZ(t)},
	} {
		_, err := readSample(t, "sst2:dev", devSample.pinned(), Options{Dir: folder.write(t)})
		wantError(t, err, want)
	}
}

func TestDownloadsOnceAndRepairs(t *testing.T) {
	var requests atomic.Int32
	o := serve(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if r.URL.Path != "/owner/repo/c0ffee/"+devFile {
			t.Errorf("asked for %s", r.URL.Path)
		}
		answer(devContent)(w, r)
	})
	var readers sync.WaitGroup
	for range 4 {
		readers.Go(func() { wantDev(t, devSample.pinned(), o) })
	}
	readers.Wait()
	if n := requests.Load(); n != 1 {
		t.Errorf("four readers made %d requests", n)
	}
	must(t, os.WriteFile(filepath.Join(o.Cache, devFile), []byte("0 damaged\n"), 0o600))
	wantDev(t, devSample.pinned(), o)
}

func TestFailedDownloadsLeaveNothing(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"wrong checksum": answer("0 changed\n"),
		"answered 404":   http.NotFound,
		"cut off after 3 byte": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Length", "7")
			answer("1 f")(w, r)
		},
	} {
		o := serve(t, handler)
		_, err := readSample(t, "sst2:dev", devSample.pinned(), o)
		wantError(t, err, want)
		if left, _ := filepath.Glob(filepath.Join(o.Cache, "sst2", "*")); len(left) > 0 {
			t.Errorf("%s: left %v", want, left)
		}
		o.BaseURL = serve(t, answer(devContent)).BaseURL
		wantDev(t, devSample.pinned(), o)
	}
}

func TestDownloadInAnotherForm(t *testing.T) {
	var zipped bytes.Buffer
	w := zip.NewWriter(&zipped)
	must(t, w.AddFS(os.DirFS(devSample.write(t))))
	must(t, w.Close())
	for path, download := range map[string]string{"dev.zip": zipped.String(), "dev.txt": "1 fine \n"} {
		src := devSample.pinned()[devFile]
		src.path, src.downloadSHA256 = path, checksum([]byte(download))
		sources := map[string]source{devFile: src}
		o := serve(t, answer(download))
		wantDev(t, sources, o)
		o.BaseURL = serve(t, http.NotFound).BaseURL
		wantDev(t, sources, o)
		wantDev(t, sources, Options{Dir: devSample.write(t)})
	}
}

func TestFilesWithoutADownload(t *testing.T) {
	_, err := describe(Read(t.Context(), "ja-chabsa:aspects", serve(t, http.NotFound)))
	wantError(t, err, "cannot be downloaded")
}
