package datasets

import (
	"cmp"
	"crypto/sha256"
	_ "embed" // for sources.tsv
	"fmt"
	"strings"
	"sync"
)

// sourcesTSV pins every file. A name with a * stands for the files that match
// it, joined in the order of their names.
//
//go:embed sources.tsv
var sourcesTSV string

// A source says what a file must hold, and where on GitHub it comes from.
type source struct {
	sha256                   string
	repository, commit, path string // empty for a file that cannot be downloaded
	// downloadSHA256 differs from sha256 where the repository has the file in a
	// zip archive, or with columns about its reviewers that shared copies drop.
	downloadSHA256 string
}

var pinnedSources = sync.OnceValue(func() map[string]source {
	sources := map[string]source{}
	_, body, _ := strings.Cut(sourcesTSV, "\n")
	for line := range strings.Lines(body) {
		var f [6]string
		copy(f[:], strings.Fields(line))
		sources[f[0]] = source{sha256: f[1], repository: f[2], commit: f[3], path: f[4], downloadSHA256: cmp.Or(f[5], f[1])}
	}
	return sources
})

// verify accepts the file in either of its forms.
func (s source) verify(content []byte) error {
	if sum := checksum(content); sum != s.sha256 && sum != s.downloadSHA256 {
		return fmt.Errorf("wrong checksum: the SHA-256 is %s, not %s", sum, s.sha256)
	}
	return nil
}

func checksum(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }
