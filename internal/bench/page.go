package bench

import (
	_ "embed" // the page
	"fmt"
	"html/template"
	"io"
	"slices"

	"github.com/sentizoo/sentizoo/internal/chart"
)

//go:embed page.html
var page string

func (r *Results) writePage(out io.Writer) error {
	var charts []template.HTML
	for _, c := range []chart.Chart{r.speedChart(), r.epochChart(), r.shotChart()} {
		if len(c.Series) > 0 {
			charts = append(charts, template.HTML(c.SVG())) // which escapes its own text
		}
	}
	return template.Must(template.New("page").Parse(page)).Execute(out, struct {
		*Results
		Maps   []heatMap
		Charts []template.HTML
	}{r, r.heatMaps(), charts})
}

// A heatMap has one line's accuracy from each source, in rows, on each target.
type heatMap struct {
	Title   string
	Domains []string
	Cells   [][]shade
}

type shade struct {
	Text   string
	Colour template.CSS
}

// heatMaps are all on one scale.
func (r *Results) heatMaps() (all []heatMap) {
	var domains []string
	for _, task := range r.Tasks {
		for _, name := range []string{task.Source, task.Target} {
			if name != "" && !slices.Contains(domains, name) {
				domains = append(domains, name)
			}
		}
	}
	least, most := 100.0, 0.0
	for _, c := range r.Cells {
		if c.Error == "" {
			least, most = min(least, accuracy(c.Score)), max(most, accuracy(c.Score))
		}
	}
	for _, s := range r.Series() {
		if len(s.Cells) == 0 || domains == nil {
			continue
		}
		m := heatMap{s.Label, domains, make([][]shade, len(domains))}
		for i := range m.Cells {
			m.Cells[i] = slices.Repeat([]shade{{Colour: "none"}}, len(domains))
		}
		for _, task := range r.Tasks {
			if spread := r.Spread(s, accuracy, task.Name); spread.Seeds > 0 {
				colour := fmt.Sprintf("hsl(205 75%% %.0f%%)", 97-42*(spread.Mean-least)/max(most-least, 1))
				m.Cells[slices.Index(domains, task.Source)][slices.Index(domains, task.Target)] = shade{fmt.Sprintf("%.1f", spread.Mean), template.CSS(colour)}
			}
		}
		all = append(all, m)
	}
	return all
}

// finished lists the lines that have every task, at the largest k.
func (r *Results) finished() []Series {
	return slices.DeleteFunc(r.Series(), func(s Series) bool {
		return r.Overall(s, accuracy).Seeds == 0 || len(r.Shots) > 0 && s.K != slices.Max(r.Shots)
	})
}

func (r *Results) speedChart() chart.Chart {
	c := chart.Chart{Title: "Accuracy against speed", X: "test texts a second, with compiling and beside other cells", Y: "accuracy (%)", LogX: true}
	for _, s := range r.finished() {
		c.Series = append(c.Series, chart.Series{Name: s.Label, Points: []chart.Point{{X: r.Overall(s, speed).Mean, Y: r.Overall(s, accuracy).Mean}}})
	}
	return c
}

// epochChart averages the cells' curves. One that stopped early stays at its last value.
func (r *Results) epochChart() chart.Chart {
	c := chart.Chart{Title: "Learning curves", X: "epoch", Y: "validation accuracy (%)"}
	for _, s := range r.finished() {
		cells := slices.DeleteFunc(slices.Clone(s.Cells), func(c Result) bool { return len(c.Curve) == 0 })
		line := chart.Series{Name: s.Label, Line: true}
		for epoch := 0; slices.ContainsFunc(cells, func(c Result) bool { return epoch < len(c.Curve) }); epoch++ {
			point := chart.Point{X: float64(epoch + 1)}
			for _, c := range cells {
				point.Y += 100 * c.Curve[min(epoch, len(c.Curve)-1)] / float64(len(cells))
			}
			line.Points = append(line.Points, point)
		}
		if line.Points != nil {
			c.Series = append(c.Series, line)
		}
	}
	return c
}

func (r *Results) shotChart() chart.Chart {
	c := chart.Chart{Title: "Accuracy by the target's labelled texts", X: "k", Y: "accuracy (%)"}
	for _, s := range r.Series() {
		if spread := r.Overall(s, accuracy); spread.Seeds > 0 && len(r.Shots) > 1 {
			name := Header{}.label(s.Line)
			i := slices.IndexFunc(c.Series, func(line chart.Series) bool { return line.Name == name })
			if i < 0 {
				i, c.Series = len(c.Series), append(c.Series, chart.Series{Name: name, Line: true})
			}
			c.Series[i].Points = append(c.Series[i].Points, chart.Point{X: float64(s.K), Y: spread.Mean})
		}
	}
	return c
}
