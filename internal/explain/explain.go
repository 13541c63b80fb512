// Package explain draws explanations, for a terminal and as a page.
package explain

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/zoo"
)

// A Report is what is drawn.
type Report struct {
	Model        string            `json:"model"`
	Labels       []string          `json:"labels"`
	Explanations []zoo.Explanation `json:"explanations"`
	Summaries    []zoo.Summary     `json:"summaries,omitempty"`
}

// A view is a text with one measure drawn on it.
type view struct {
	Title  string
	Pieces []piece
}

// A piece is a word, or what lies between two.
type piece struct {
	Text     string
	Value    float64
	Strength float64 // the value, as a share of the view's largest: from −1 to 1
}

// views returns the words' weights, then each layer's attention.
func (r Report) views(e zoo.Explanation) []view {
	views := []view{draw(e, "", func(w zoo.Word) float64 { return w.Weight })}
	if len(e.Words) == 0 {
		return views
	}
	for _, layer := range config.Names(e.Words[0].Attention) {
		kinds := len(e.Words[0].Attention[layer])
		for i := range kinds {
			title := "attention of " + layer
			if kinds == len(r.Labels) {
				title += ", " + r.Labels[i]
			}
			views = append(views, draw(e, title, func(w zoo.Word) float64 { return float64(w.Attention[layer][i]) }))
		}
	}
	return views
}

func draw(e zoo.Explanation, title string, value func(zoo.Word) float64) view {
	largest, at, v := 1e-6, 0, view{Title: title}
	for _, w := range e.Words {
		largest = max(largest, math.Abs(value(w)))
	}
	for _, w := range e.Words {
		v.Pieces = append(v.Pieces, piece{Text: e.Text[at:w.Start]}, piece{w.Text, value(w), value(w) / largest})
		at = w.End
	}
	v.Pieces = append(v.Pieces, piece{Text: e.Text[at:]})
	return v
}

// strongest lists the words with the largest values of one sign.
func (v view) strongest(sign float64) (words []string) {
	pieces := slices.DeleteFunc(slices.Clone(v.Pieces), func(p piece) bool { return sign*p.Strength < faint })
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(sign*b.Value, sign*a.Value) })
	for _, p := range pieces[:min(5, len(pieces))] {
		words = append(words, fmt.Sprintf("%s %+.2f", p.Text, p.Value))
	}
	return words
}

// faint is the strength below which a word is not marked.
const faint = 0.08

// heading gives the answer, with its score and any limit that it met.
func heading(e zoo.Explanation) string {
	text := fmt.Sprintf("%s %.3f", e.Label, e.Confidence())
	if e.Truncated {
		text += " [truncated]"
	}
	if e.Unsupported {
		text += " [unsupported]"
	}
	return text
}
