package hub

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

const (
	testCommit = "0123456789abcdef0123456789abcdef01234567"
	weights    = "the weights of a model"
)

var weightsDigest = fmt.Sprintf("%x", sha256.Sum256([]byte(weights)))

// fakeHub serves org/name, whose weights are redirected to a second server.
type fakeHub struct {
	*httptest.Server
	cache     string
	send      atomic.Pointer[http.HandlerFunc] // replaces the download of the weights
	requests  atomic.Int32
	downloads atomic.Int32
}

func newFakeHub(t *testing.T) *fakeHub {
	h := &fakeHub{cache: t.TempDir()}
	store := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("the token followed a redirect")
		}
		if r.Method == http.MethodGet {
			h.downloads.Add(1)
			if send := h.send.Load(); send != nil {
				(*send)(w, r)
				return
			}
		}
		w.Header().Set("ETag", `"the-store-tag"`)
		_, _ = io.WriteString(w, weights)
	}))
	h.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.requests.Add(1)
		if r.Header.Get("Authorization") != "Bearer test-token" {
			t.Error("the hub got no token")
		}
		switch r.URL.EscapedPath() {
		case "/api/models/org/name/revision/main", "/api/models/org/name/revision/refs%2Fpr%2F1":
			_, _ = fmt.Fprintf(w, `{"sha":%q,"siblings":[{"rfilename":"config.json"},{"rfilename":"weights"},{"rfilename":"../out"}]}`, testCommit)
		case "/org/name/resolve/" + testCommit + "/config.json":
			w.Header().Set("ETag", `W/"abc"`)
			_, _ = io.WriteString(w, "{}")
		case "/org/name/resolve/" + testCommit + "/weights":
			w.Header().Set("X-Linked-Etag", `"`+weightsDigest+`"`)
			http.Redirect(w, r, store.URL, http.StatusFound)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(store.Close)
	t.Cleanup(h.Close)
	t.Setenv("HF_ENDPOINT", h.URL)
	t.Setenv("HF_HUB_CACHE", h.cache)
	t.Setenv("HF_TOKEN", "test-token")
	t.Setenv("HF_HUB_OFFLINE", "")
	return h
}

func open(t *testing.T, id string, progress io.Writer) *Repo {
	t.Helper()
	repo, err := Open(t.Context(), id, progress)
	if err != nil {
		t.Fatal(err)
	}
	return repo
}

func wantFile(t *testing.T, repo *Repo, name, want string) {
	t.Helper()
	if got, err := repo.ReadFile(t.Context(), name); err != nil || string(got) != want {
		t.Errorf("%s: got %q, %v", name, got, err)
	}
}

func wantError(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got error %v, want %q", err, cause)
	}
}

func TestDownloadFillsPythonsLayout(t *testing.T) {
	h := newFakeHub(t)
	var progress strings.Builder
	repo := open(t, "org/name@refs/pr/1", &progress)
	if repo.Pinned() != "org/name@"+testCommit || !repo.Has("weights") || repo.Has("other") || repo.Has("../out") {
		t.Errorf("%s lists %v", repo.Pinned(), repo.names)
	}
	wantFile(t, repo, "weights", weights)
	wantFile(t, repo, "weights", weights)
	if got := progress.String(); got != "downloading org/name weights\n" {
		t.Errorf("progress: %q", got)
	}
	folder := open(t, filepath.Join(h.cache, "models--org--name"), nil)
	wantFile(t, folder, "refs/refs/pr/1", testCommit)
	wantFile(t, folder, "blobs/"+weightsDigest, weights)
	wantFile(t, folder, "snapshots/"+testCommit+"/weights", weights)
	for _, r := range []*Repo{repo, folder} {
		if _, err := r.File(t.Context(), "other"); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("a missing file gave %v", err)
		}
	}
}

func TestConcurrentCallsDownloadOnce(t *testing.T) {
	h := newFakeHub(t)
	repo := open(t, "org/name", nil)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() { wantFile(t, repo, "weights", weights) })
	}
	group.Wait()
	if n := h.downloads.Load(); n != 1 {
		t.Errorf("%d downloads", n)
	}
}

func TestCacheServesWithoutNetwork(t *testing.T) {
	h := newFakeHub(t)
	wantFile(t, open(t, "org/name", nil), "config.json", "{}")
	check := func(cause string) {
		repo := open(t, "org/name", nil)
		wantFile(t, repo, "config.json", "{}")
		_, err := repo.File(t.Context(), "weights")
		wantError(t, err, cause)
		_, err = Open(t.Context(), "org/other", nil)
		wantError(t, err, cause)
	}

	before := h.requests.Load()
	wantFile(t, open(t, "org/name@"+testCommit, nil), "config.json", "{}")
	t.Setenv("HF_HUB_OFFLINE", "1")
	check("HF_HUB_OFFLINE")
	if h.requests.Load() != before {
		t.Error("a pinned or offline repository used the network")
	}

	t.Setenv("HF_HUB_OFFLINE", "0")
	h.Close()
	check("cannot reach the hub")
}

func TestFailedDownloadLeavesNothing(t *testing.T) {
	for cause, send := range map[string]http.HandlerFunc{
		"cut off after 3 bytes": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", fmt.Sprint(len(weights)))
			_, _ = io.WriteString(w, weights[:3])
		},
		"got 3 bytes of": func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, weights[:3]) },
		"SHA-256":        func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, strings.ToUpper(weights)) },
		"503":            func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
		"nothing arrived": func(w http.ResponseWriter, r *http.Request) {
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		},
	} {
		t.Run(cause, func(t *testing.T) {
			h := newFakeHub(t)
			t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "0.5")
			h.send.Store(&send)
			repo := open(t, "org/name", nil)
			_, err := repo.File(t.Context(), "weights")
			wantError(t, err, cause)
			if left, _ := os.ReadDir(repo.cache.path("blobs")); len(left) > 0 {
				t.Errorf("left %v", left)
			}
			h.send.Store(nil)
			wantFile(t, repo, "weights", weights)
		})
	}
}

func TestOpenRefuses(t *testing.T) {
	h := newFakeHub(t)
	for id, cause := range map[string]string{
		"org/other": "404", "org/name@other": "404",
		"": "neither", "name": "neither", "./org/name": "neither", "a/b/c": "neither", "org/name@a/../b": "neither",
	} {
		_, err := Open(t.Context(), id, nil)
		wantError(t, err, cause)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Open(ctx, "org/name", nil); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled Open gave %v", err)
	}
	if left, _ := os.ReadDir(h.cache); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestCacheLocation(t *testing.T) {
	steps := [][3]string{ // each variable overrides those before it
		{"HOME", "h", "h/.cache/huggingface/hub"},
		{"XDG_CACHE_HOME", "x", "x/huggingface/hub"},
		{"HF_HOME", "~/f", "h/f/hub"},
		{"HF_HUB_CACHE", "c", "c"},
	}
	t.Setenv("USERPROFILE", "h")
	for _, step := range steps {
		t.Setenv(step[0], "")
	}
	for _, step := range steps {
		t.Setenv(step[0], step[1])
		if c, err := cacheFor("org/name"); err != nil || filepath.ToSlash(c.root) != step[2] {
			t.Errorf("%s: got %q, %v", step[0], c.root, err)
		}
	}
}
