package hub

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	huggingface "github.com/gomlx/go-huggingface/hub"
)

const (
	defaultEndpoint = "https://huggingface.co"
	maxListing      = 64 << 20
	maxRedirects    = 10
)

var (
	errOffline  = errors.New("HF_HUB_OFFLINE forbids using the network")
	etagPattern = regexp.MustCompile(`^\w[\w-]*$`) // safe as a file's name
)

// client speaks to the hub. It does not use go-huggingface's downloader, which
// has no time limits, checks no digest and shows progress only on standard output.
type client struct {
	endpoint, token string
	offline         bool
	answerLimit     time.Duration // for a request about a repository or a file
	stallLimit      time.Duration // between two reads of a download
}

func newClient() *client {
	return &client{
		endpoint:    strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), defaultEndpoint), "/"),
		token:       strings.TrimSpace(os.Getenv("HF_TOKEN")),
		offline:     slices.Contains([]string{"1", "on", "true", "yes"}, strings.ToLower(os.Getenv("HF_HUB_OFFLINE"))),
		answerLimit: seconds("HF_HUB_ETAG_TIMEOUT", 10*time.Second),
		stallLimit:  seconds("HF_HUB_DOWNLOAD_TIMEOUT", 30*time.Second),
	}
}

func seconds(variable string, fallback time.Duration) time.Duration {
	if d, err := time.ParseDuration(os.Getenv(variable) + "s"); err == nil && d > 0 {
		return d
	}
	return fallback
}

// list returns the commit of a revision and the names of its files.
func (c *client) list(ctx context.Context, id, revision string) (commit string, names []string, err error) {
	ctx, cancel := context.WithTimeout(ctx, c.answerLimit)
	defer cancel()
	response, err := c.do(ctx, http.MethodGet, "/api/models/"+id+"/revision/"+url.PathEscape(revision))
	if err != nil {
		return "", nil, err
	}
	defer func() { _ = response.Body.Close() }()
	var info struct {
		Commit string                 `json:"sha"`
		Files  []huggingface.FileInfo `json:"siblings"`
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, maxListing)).Decode(&info); err != nil {
		return "", nil, fmt.Errorf("the hub's answer is unreadable: %w", err)
	}
	if !commitPattern.MatchString(info.Commit) {
		return "", nil, fmt.Errorf("the hub's answer has %q for a commit", info.Commit)
	}
	for _, file := range info.Files {
		names = append(names, file.Name)
	}
	return info.Commit, names, nil
}

// blob is a file on the hub.
type blob struct {
	route string
	etag  string // its name in the cache; the SHA-256 of a large file
	size  int64  // -1 if unknown
}

func (c *client) stat(ctx context.Context, id, commit, name string) (blob, error) {
	ctx, cancel := context.WithTimeout(ctx, c.answerLimit)
	defer cancel()
	route := (&url.URL{Path: "/" + id + "/resolve/" + commit + "/" + name}).EscapedPath()
	response, err := c.do(ctx, http.MethodHead, route)
	if err != nil {
		return blob{}, err
	}
	_ = response.Body.Close()
	// A large file is redirected to a store with tags of its own; the hub's is on the redirect.
	etag := response.Header.Get("ETag")
	for hop := response; hop != nil; hop = hop.Request.Response {
		etag = cmp.Or(hop.Header.Get(huggingface.HeaderXLinkedETag), etag)
	}
	etag = strings.Trim(strings.TrimPrefix(etag, "W/"), `"`)
	if !etagPattern.MatchString(etag) {
		return blob{}, fmt.Errorf("the hub's answer has the unusable ETag %q", etag)
	}
	return blob{route: route, etag: etag, size: response.ContentLength}, nil
}

// do makes a request, and turns every answer but 200 into an error.
func (c *client) do(ctx context.Context, method, route string) (*http.Response, error) {
	if c.offline {
		return nil, errOffline
	}
	request, err := http.NewRequestWithContext(ctx, method, c.endpoint+route, nil)
	if err != nil {
		return nil, fmt.Errorf("HF_ENDPOINT: %w", err)
	}
	request.Header.Set("User-Agent", "sentizoo")
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := (&http.Client{CheckRedirect: keepTokenHome}).Do(request)
	if err != nil {
		return nil, fmt.Errorf("cannot reach the hub: %w", err)
	}
	if response.StatusCode == http.StatusOK {
		return response, nil
	}
	_ = response.Body.Close()
	err = fmt.Errorf("%s answers %s", request.URL.Host, response.Status)
	switch response.StatusCode {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound:
		err = fmt.Errorf("%w: check the name and revision, or set HF_TOKEN if the repository is private or gated", err)
	}
	return nil, err
}

// keepTokenHome drops the token on a redirect to another origin.
// By itself net/http would pass it to subdomains and other ports.
func keepTokenHome(next *http.Request, via []*http.Request) error {
	if len(via) >= maxRedirects {
		return errors.New("too many redirects")
	}
	if home := via[0].URL; next.URL.Scheme != home.Scheme || next.URL.Host != home.Host {
		next.Header.Del("Authorization")
	}
	return nil
}
