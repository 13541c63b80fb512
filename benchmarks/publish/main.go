// Command publish writes the pages that hold figures, from their templates here and the result files.
// Run it in the repository's root.
package main

import (
	"bytes"
	"embed"
	"log"
	"os"
	"path/filepath"
	"text/template"
)

//go:embed *.tmpl
var templates embed.FS

// pages gives the file that each template becomes.
var pages = map[string]string{
	"results.md":           "docs/results.md",
	"speed.md":             "docs/speed.md",
	"speed-table.md":       "docs/speed-table.md",
	"reviews-en":           "zoo/entries/reviewsen/model/README.md",
	"reviews-en-fast":      "zoo/entries/reviewsenfast/model/README.md",
	"general-en":           "zoo/entries/generalen/model/README.md",
	"reviews-zh":           "zoo/entries/reviewszh/model/README.md",
	"reviews-ja":           "zoo/entries/reviewsja/model/README.md",
	"distilbert-en":        "zoo/cards/distilbert-en.md",
	"reviews-multilingual": "zoo/cards/reviews-multilingual.md",
}

func main() {
	written, err := render(".")
	for path, content := range written {
		if err == nil {
			err = os.WriteFile(path, content, 0o666)
		}
	}
	if err != nil {
		log.Fatal(err)
	}
}

// render returns each page's content, by its path.
func render(root string) (map[string][]byte, error) {
	r := results(filepath.Join(root, "benchmarks", "results"))
	t, err := template.New("").Funcs(template.FuncMap{
		"suite": r.suite, "mean": r.mean, "estimates": r.estimates, "get": r.get, "percent": r.percent, "tests": r.tests, "speeds": r.speeds,
		"list":      func(items ...any) []any { return items },
		"megabytes": func(dir string) (string, error) { return megabytes(filepath.Join(root, dir)) },
	}).ParseFS(templates, "*.tmpl")
	written := map[string][]byte{}
	for name, path := range pages {
		var b bytes.Buffer
		if err == nil {
			err = t.ExecuteTemplate(&b, name, nil)
		}
		written[filepath.Join(root, path)] = b.Bytes()
	}
	return written, err
}
