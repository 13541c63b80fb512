package zoo

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/folder"
	"github.com/sentizoo/sentizoo/internal/suggest"
)

// DefaultModel is the entry that the command uses when no model is named.
const DefaultModel = "reviews-en"

// An Entry is a pretrained model that Load knows by name.
type Entry struct {
	Name    string
	Summary string
	// Checkpoint is the pinned Hugging Face checkpoint of an entry that is downloaded, and not embedded.
	Checkpoint string
}

var catalogue = []Entry{
	{Name: "reviews-en", Summary: "English product and film reviews: negative or positive. Embedded."},
	{Name: "reviews-en-fast", Summary: "The same from n-grams alone, several times as fast. Embedded."},
	{Name: "general-en", Summary: "English reviews, sentences and posts: negative, neutral or positive. Embedded."},
	{Name: "reviews-zh", Summary: "Chinese reviews and posts: negative or positive. Embedded."},
	{Name: "reviews-ja", Summary: "Japanese reviews: negative or positive. Embedded."},
	{
		"distilbert-en", "English, by DistilBERT: negative or positive. Downloads 268 MB.",
		"distilbert/distilbert-base-uncased-finetuned-sst-2-english@714eb0fa89d2f80546fda750413ed43d93601a13",
	},
	{
		"reviews-multilingual", "Reviews in English, Dutch, German, French, Spanish or Italian: 1 to 5 stars. Downloads 669 MB.",
		"nlptown/bert-base-multilingual-uncased-sentiment@8f6f4e3a8f70be4b65d3a4a8762b6d781cda240d",
	},
}

//go:embed cards
var cards embed.FS // of the entries that are downloaded

// rename gives a checkpoint's config the entry's name, and labels in lower case as the other entries have.
func (e Entry) rename(c *config.Config) {
	c.Name, c.Description = e.Name, e.Summary
	_, classes := c.Classifier(c.Output).Labels()
	for i, class := range classes {
		classes[i] = strings.ToLower(class)
	}
}

// Catalogue lists the pretrained models.
func Catalogue() []Entry { return slices.Clone(catalogue) }

var embedded sync.Map // of fs.FS, by the entry's name

// Embed is called by the packages under zoo/entries, to supply an entry's files: at the root, or in the
// folder "model".
func Embed(name string, files fs.FS) {
	if _, err := fs.Stat(files, "model"); err == nil {
		files, _ = fs.Sub(files, "model") // the name is well formed
	}
	embedded.Store(name, files)
}

func findEntry(name string) (Entry, bool) {
	i := slices.IndexFunc(catalogue, func(e Entry) bool { return e.Name == name })
	if i < 0 {
		return Entry{}, false
	}
	return catalogue[i], true
}

func unknownEntry(name string) error {
	var names []string
	for _, e := range catalogue {
		names = append(names, e.Name)
	}
	return suggest.Unknown("catalogue entry", name, names)
}

func (e Entry) open() (fs.FS, error) {
	files, ok := embedded.Load(e.Name)
	if !ok {
		return nil, fmt.Errorf(`it is not linked into this program; add: import _ "github.com/sentizoo/sentizoo/zoo/entries/%s"`, strings.ReplaceAll(e.Name, "-", ""))
	}
	return files.(fs.FS), nil
}

// Card returns the model card, in Markdown, of an entry of the catalogue or of a saved model.
func Card(name string) (string, error) {
	if entry, _ := findEntry(name); entry.Checkpoint != "" {
		card, err := cards.ReadFile("cards/" + name + ".md")
		return string(card), err
	}
	fsys, done, err := openFolder(name)
	if err != nil {
		return "", err
	}
	defer done()
	card, err := fs.ReadFile(fsys, folder.CardFile)
	return string(card), err
}
