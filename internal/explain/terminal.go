package explain

import (
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/sentizoo/sentizoo/internal/output"
)

// Backgrounds from the 256-colour palette, faintest first.
var (
	blues   = []int{195, 153, 117, 75}
	oranges = []int{230, 223, 216, 209}
)

// Terminal prints the report. With colour, words for the label are blue and those against it orange.
func (r Report) Terminal(out io.Writer, colour bool) error {
	var b strings.Builder
	for _, e := range r.Explanations {
		views := r.views(e)
		fmt.Fprintf(&b, "%s\n  %s\n", output.Printable(heading(e)), views[0].paint(colour))
		list := func(title string, words []string) {
			if len(words) > 0 {
				fmt.Fprintf(&b, "  %s\n", output.Printable(title+": "+strings.Join(words, ", ")))
			}
		}
		list("for", views[0].strongest(1))
		list("against", views[0].strongest(-1))
		for _, v := range views[1:] {
			if list(v.Title, v.strongest(1)); colour {
				fmt.Fprintf(&b, "    %s\n", v.paint(true))
			}
		}
		b.WriteString("\n")
	}
	for _, s := range r.Summaries {
		fmt.Fprintln(&b, s.Title)
		for i, heading := range s.Headings {
			fmt.Fprintf(&b, "  %s\n", output.Printable(heading+": "+strings.Join(s.Words[i], " ")))
		}
	}
	_, err := io.WriteString(out, b.String())
	return err
}

func (v view) paint(colour bool) string {
	var b strings.Builder
	for _, p := range v.Pieces {
		text, shades, strength := output.Printable(p.Text), blues, math.Abs(p.Strength)
		if p.Strength < 0 {
			shades = oranges
		}
		if colour && strength >= faint {
			text = fmt.Sprintf("\x1b[38;5;16;48;5;%dm%s\x1b[0m", shades[min(int(strength*float64(len(shades))), len(shades)-1)], text)
		}
		b.WriteString(text)
	}
	return b.String()
}
