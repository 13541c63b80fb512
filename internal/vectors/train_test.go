package vectors_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/internal/vectors"
)

func train(t *testing.T, c vectors.Corpus, method string, alpha float64) *vectors.Table {
	o := vectors.Defaults
	o.Method, o.Dim, o.Sample, o.Epochs, o.Alpha, o.Workers = method, 16, 0, 15, alpha, 1
	return &vectors.Table{Dim: o.Dim, Values: check.Must(vectors.Train(t.Context(), c, o))}
}

// topics has texts on four topics, each with ten words of its own.
func topics() vectors.Corpus {
	c, r := vectors.Corpus{Words: 40}, rand.New(rand.NewPCG(1, 1))
	for i := range 400 {
		text := make([]int32, 8)
		for j := range text {
			text[j] = int32(i%4*10 + r.IntN(10))
		}
		c.Texts, c.Classes = append(c.Texts, text), append(c.Classes, int32(i%2))
	}
	return c
}

func TestAWordsNeighboursShareItsTopic(t *testing.T) {
	for _, method := range vectors.Methods {
		table := train(t, topics(), method, 0.9)
		for word := range 40 {
			for _, found := range table.Nearest(table.Vector(word), 5) {
				check.Equal(t, method, found.Row/10, word/10)
			}
		}
		check.Equal(t, method+" again", train(t, topics(), method, 0.9), table)
	}
}

// Words 0 and 1 stand in the same contexts, in texts of opposite classes.
func TestSentimentSeparatesOpposites(t *testing.T) {
	c := topics()
	for i, text := range c.Texts {
		copy(text, c.Texts[i/2*2])
		for j := range text {
			text[j] = max(text[j], 2)
		}
		text[4] = c.Classes[i]
	}
	cosine := func(table *vectors.Table) float64 {
		return (&vectors.Table{Dim: table.Dim, Values: table.Vector(1)}).Nearest(table.Vector(0), 1)[0].Cosine
	}
	if plain, aware := cosine(train(t, c, "cbow", 0)), cosine(train(t, c, "sentiment", 0.5)); plain < 0.9 || aware > plain-0.3 {
		t.Errorf("the opposites' cosine is %.2f under CBOW, and %.2f with sentiment", plain, aware)
	}
}

func TestWhatIsWrittenIsRead(t *testing.T) {
	table := &vectors.Table{Words: []string{"good", "плохо"}, Dim: 2, Values: []float32{0.1, -1e-9, 3, 1.0 / 3}}
	for _, format := range vectors.Formats {
		var b bytes.Buffer
		check.OK(t, table.Write(&b, format))
		check.Equal(t, format, check.Must(read(t, b.String(), nil)), table)
	}
}

func TestPrincipalComponents(t *testing.T) {
	// Around (1, 1, 1): ±5 along (0.6, 0.8, 0), and ±1 along the third axis.
	table := &vectors.Table{Dim: 3, Values: []float32{4, 5, 1, -2, -3, 1, 1, 1, 2, 1, 1, 0}}
	check.OK(t, table.Reduce(2))
	var sizes []float64
	for _, v := range table.Values {
		sizes = append(sizes, math.Abs(float64(v)))
	}
	check.Close(t, "components", sizes, []float64{5, 0, 5, 0, 0, 1, 0, 1}, 1e-6)
}

func TestNamedVectorsAreDownloadedOnce(t *testing.T) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	check.Must(io.WriteString(check.Must(w.Create("glove.6B.50d.txt")), "good 1 2\nbad 3 4\n"))
	check.OK(t, w.Close())
	commit := strings.Repeat("a", 40)
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if w.Header().Set("ETag", `"abc"`); r.URL.Path == "/stanfordnlp/glove/resolve/"+commit+"/glove.6B.zip" {
			check.Must(w.Write(archive.Bytes()))
		} else {
			check.Must(fmt.Fprintf(w, `{"sha":%q,"siblings":[{"rfilename":"glove.6B.zip"}]}`, commit))
		}
	}))
	t.Setenv("HF_ENDPOINT", hub.URL)
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	t.Setenv("HF_HUB_OFFLINE", "")
	for range 2 {
		table, err := vectors.Open(t.Context(), "glove.6B.50d", func(word string) bool { return word == "bad" }, nil)
		check.OK(t, err)
		check.Equal(t, "values", table.Values, []float32{3, 4})
		hub.Close()
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"good 0.5 -1\n", "1 2\ngood 0.5 -1\n", "1 1\na " + floats(1), gzipped("a 1\n")} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		if table, err := read(t, content, nil); err == nil {
			check.Equal(t, "values", len(table.Values), len(table.Words)*table.Dim)
		}
	})
}
