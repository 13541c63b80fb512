package subword

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/sentizoo/sentizoo/internal/hub"
)

// reference is a line that scripts/reference_ids.py wrote.
type reference struct {
	Text, Second string
	IDs, Cut     []int32
	Type1        int `json:"type_1"`
}

func (r *reference) matches(e Encoding) bool {
	if !slices.Equal(e.IDs, r.IDs) || e.Second != r.Type1 {
		return false
	}
	return r.Cut == nil || slices.Equal(r.Cut, slices.Concat(e.IDs[:len(r.Cut)-e.Tail], e.IDs[len(e.IDs)-e.Tail:]))
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func filesOf(t testing.TB, idOrFolder string) map[string][]byte {
	t.Helper()
	repo, err := hub.Open(t.Context(), idOrFolder, nil)
	check(t, err)
	files, err := Files(t.Context(), repo)
	check(t, err)
	return files
}

// TestReference compares with transformers: on the tiny checkpoints, or on the
// real ones whose ids are in the folder $SENTIZOO_REFERENCE_IDS.
func TestReference(t *testing.T) {
	folder := cmp.Or(os.Getenv("SENTIZOO_REFERENCE_IDS"), "testdata")
	paths, _ := filepath.Glob(filepath.Join(folder, "*.jsonl"))
	if len(paths) == 0 {
		t.Fatalf("%s has no reference ids", folder)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { compare(t, path) })
	}
}

func compare(t *testing.T, path string) {
	file, err := os.Open(path)
	check(t, err)
	defer func() { check(t, file.Close()) }()
	decoder := json.NewDecoder(file)
	var head struct {
		Checkpoint string
		Seconds    float64
	}
	check(t, decoder.Decode(&head))
	files := filesOf(t, head.Checkpoint)
	start := time.Now()
	tokenizer, err := New(files)
	check(t, err)
	loading := time.Since(start)

	var texts, pairs, cut, mismatches int
	var encoding time.Duration
	for ; decoder.More(); texts++ {
		var want reference
		check(t, decoder.Decode(&want))
		start := time.Now()
		got := tokenizer.Encode(want.Text, want.Second)
		encoding += time.Since(start)
		pairs, cut = pairs+min(1, len(want.Second)), cut+min(1, len(want.Cut))
		if !want.matches(got) {
			if mismatches++; mismatches <= 5 {
				t.Errorf("%+q, %+q:\n got %v, %d of type 1\nwant %v, %d", want.Text, want.Second, got.IDs, got.Second, want.IDs, want.Type1)
			}
		}
	}
	t.Logf("%d texts (%d pairs, %d cut), %d mismatches; loaded in %v; encoded in %.2fs, the reference in %.2fs",
		texts, pairs, cut, mismatches, loading.Round(time.Millisecond), encoding.Seconds(), head.Seconds)
}
