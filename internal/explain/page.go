package explain

import (
	_ "embed" // the page
	"fmt"
	"html/template"
	"io"
	"math"
)

//go:embed page.html
var page string

// Page writes the report as one HTML file that needs nothing else.
func (r Report) Page(out io.Writer) error {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"views":   r.views,
		"heading": heading,
		"colour": func(strength float64) template.CSS {
			hue := 205
			if strength < 0 {
				hue = 25
			}
			return template.CSS(fmt.Sprintf("hsl(%d 90%% 58%% / %.2f)", hue, 0.85*math.Abs(strength)))
		},
	}).Parse(page)).Execute(out, r)
}
