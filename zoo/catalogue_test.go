package zoo_test

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/zoo"
	_ "github.com/sentizoo/sentizoo/zoo/entries/generalen"
	_ "github.com/sentizoo/sentizoo/zoo/entries/reviewsenfast"
	_ "github.com/sentizoo/sentizoo/zoo/entries/reviewsja"
	_ "github.com/sentizoo/sentizoo/zoo/entries/reviewszh"
)

func TestEmbeddedEntries(t *testing.T) {
	for name, answers := range map[string]map[string]string{
		"reviews-en-fast": {"Stopped working after a week.": "negative", "Works well, I love it.": "positive", "这个很好用": "unsupported"},
		"reviews-en": {
			"Stopped working after a week.": "negative", "Not bad at all.": "positive", "Not worth the money.": "negative", "这个很好用": "unsupported",
		},
		"general-en": {"I hate this.": "negative", "We had the pasta for lunch.": "neutral", "Love it!": "positive"},
		"reviews-zh": {"用了一个星期就坏了。": "negative", "酒店很干净，服务也很好": "positive", "It is very good.": "unsupported"},
		"reviews-ja": {"一週間で壊れました。": "negative", "とても使いやすいです": "positive", "It is a good CD.": "unsupported"},
	} {
		m := check.Must(zoo.Load(t.Context(), name))
		for text, want := range answers {
			p := check.Must(m.Predict(t.Context(), []string{text}))[0]
			if p.Unsupported {
				p.Label = "unsupported"
			}
			check.Equal(t, name+" on "+text, p.Label, want)
		}
		check.Equal(t, "whether it is calibrated", m.Record().Calibration != nil, true)
		size := int64(0)
		check.OK(t, filepath.Walk("entries/"+strings.ReplaceAll(name, "-", ""), func(_ string, info fs.FileInfo, err error) error {
			size += info.Size()
			return err
		}))
		if size > 8e6 {
			t.Errorf("%s has %d bytes", name, size)
		}
	}
}

func TestEveryEntryHasACard(t *testing.T) {
	for _, e := range zoo.Catalogue() {
		check.Holds(t, check.Must(zoo.Card(e.Name)), "# "+e.Name+"\n", "**Data**", "**Terms**", "**Speed**", "Accuracy")
	}
}
