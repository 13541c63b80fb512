package zoo

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/sentizoo/sentizoo/internal/folder"
	"github.com/sentizoo/sentizoo/internal/suggest"
)

// DefaultModel is the entry that the command uses when no model is named.
const DefaultModel = "reviews-en"

// An Entry is a pretrained model that Load knows by name.
type Entry struct {
	Name    string
	Summary string
}

var catalogue = []Entry{
	{"reviews-en", "English product and film reviews: negative or positive. Embedded."},
}

// Catalogue lists the pretrained models.
func Catalogue() []Entry { return slices.Clone(catalogue) }

var embedded sync.Map // of fs.FS, by the entry's name

// Embed is called by the packages under zoo/entries, to supply an entry's files.
func Embed(name string, files fs.FS) { embedded.Store(name, files) }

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
	fsys, done, err := openFolder(name)
	if err != nil {
		return "", err
	}
	defer done()
	card, err := fs.ReadFile(fsys, folder.CardFile)
	return string(card), err
}
