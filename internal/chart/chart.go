// Package chart draws small scatter and line charts as SVG. The text is left to the viewer's fonts, so
// any script shows, and a chart can stand inside a page.
package chart

import (
	"fmt"
	"html"
	"math"
	"strings"
)

// A Chart is some series on two axes.
type Chart struct {
	Title, X, Y string
	LogX        bool
	Series      []Series
}

// A Series is points of one colour. With a name, it is in the legend.
type Series struct {
	Name   string
	Line   bool
	Points []Point
}

// A Point may have a label beside it.
type Point struct {
	X, Y  float64
	Label string
}

// The plot's place in the picture.
const left, top, width, height, legend = 60, 36, 520, 320, 220

var colours = []string{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555", "#882255", "#999933", "#332288"}

// SVG returns the picture.
func (c Chart) SVG() string {
	var xs, ys []float64
	for _, s := range c.Series {
		for _, p := range s.Points {
			xs, ys = append(xs, p.X), append(ys, p.Y)
		}
	}
	x, y := newAxis(xs, c.LogX, left, left+width), newAxis(ys, false, top+height, top)
	var b strings.Builder
	add := func(format string, args ...any) { fmt.Fprintf(&b, format+"\n", args...) }
	text := func(x, y float64, attributes, content string) {
		add(`<text x="%.1f" y="%.1f" %s>%s</text>`, x, y, attributes, html.EscapeString(content))
	}
	add(`<svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="0 0 %d %d" font-family="sans-serif" font-size="12">`,
		left+width+legend, max(top+height+50, top+18*len(c.Series)))
	add(`<title>%s</title><rect width="100%%" height="100%%" fill="white"/>`, html.EscapeString(c.Title))
	text(left, 20, `font-weight="bold" font-size="14"`, c.Title)
	for _, tick := range x.ticks() {
		add(`<path d="M%.1f %dv%d" stroke="#e4e4e4"/>`, x.at(tick), top, height)
		text(x.at(tick), top+height+16, `text-anchor="middle"`, fmt.Sprintf("%.6g", tick))
	}
	for _, tick := range y.ticks() {
		add(`<path d="M%d %.1fh%d" stroke="#e4e4e4"/>`, left, y.at(tick), width)
		text(left-6, y.at(tick)+4, `text-anchor="end"`, fmt.Sprintf("%.6g", tick))
	}
	text(left+width/2, top+height+38, `text-anchor="middle"`, c.X)
	text(-top-height/2, 16, `text-anchor="middle" transform="rotate(-90)"`, c.Y)
	for i, s := range c.Series {
		colour, path := colours[i%len(colours)], ""
		for _, p := range s.Points {
			path += fmt.Sprintf("%.1f,%.1f ", x.at(p.X), y.at(p.Y))
			add(`<circle cx="%.1f" cy="%.1f" r="3.5" fill="%s"/>`, x.at(p.X), y.at(p.Y), colour)
			if p.Label != "" {
				text(x.at(p.X)+6, y.at(p.Y)-5, "", p.Label)
			}
		}
		if s.Line {
			add(`<polyline points="%s" fill="none" stroke="%s" stroke-width="1.5"/>`, path, colour)
		}
		if s.Name != "" {
			add(`<circle cx="%d" cy="%d" r="5" fill="%s"/>`, left+width+20, top+6+18*i, colour)
			text(left+width+30, float64(top+10+18*i), "", s.Name)
		}
	}
	return b.String() + "</svg>\n"
}

// An axis maps values to places in the picture.
type axis struct {
	log                  bool
	least, most          float64 // logarithms, on such an axis
	leastPlace, topPlace float64
}

func newAxis(values []float64, log bool, from, to float64) axis {
	a := axis{log, math.Inf(1), math.Inf(-1), from, to}
	for _, v := range values {
		a.least, a.most = min(a.least, a.scaled(v)), max(a.most, a.scaled(v))
	}
	if len(values) == 0 {
		a.least, a.most = 0, 0
	}
	margin := (a.most - a.least) / 20
	if margin == 0 {
		margin = 0.5
	}
	a.least, a.most = a.least-margin, a.most+margin
	return a
}

func (a axis) scaled(v float64) float64 {
	if a.log {
		return math.Log10(max(v, 1e-9))
	}
	return v
}

func (a axis) at(v float64) float64 {
	return a.leastPlace + (a.scaled(v)-a.least)/(a.most-a.least)*(a.topPlace-a.leastPlace)
}

// ticks returns round values: multiples of 1, 2 or 5 times a power of ten or, on a log axis, those themselves.
func (a axis) ticks() (ticks []float64) {
	if a.log {
		for power := math.Floor(a.least); power <= a.most; power++ {
			for _, digit := range []float64{1, 2, 5} {
				if v := digit * math.Pow(10, power); a.scaled(v) >= a.least && a.scaled(v) <= a.most {
					ticks = append(ticks, v)
				}
			}
		}
		return ticks
	}
	step := math.Pow(10, math.Floor(math.Log10((a.most-a.least)/8)))
	for _, factor := range []float64{2, 2.5, 2} {
		if (a.most-a.least)/step > 8 {
			step *= factor
		}
	}
	for i := int(math.Ceil(a.least / step)); float64(i)*step <= a.most; i++ {
		ticks = append(ticks, float64(i)*step)
	}
	return ticks
}
