package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sentizoo/sentizoo/internal/bench"
)

// A pace is a speed in texts a second, and its ratio to the fastest peer's.
type pace struct{ Speed, Ratio float64 }

func (p pace) String() string {
	if p.Speed == 0 {
		return ""
	}
	return fmt.Sprintf("%s (%.2f×)", strconv.FormatFloat(p.Speed, 'f', -1, 64), p.Ratio)
}

// A job is one run of the command.
type job struct {
	Rows    int
	Seconds float64
	PeakMB  int `json:"peak_mb"`
	Peer    string
}

func (j job) process() string {
	if j.Rows == 0 {
		return ""
	}
	return fmt.Sprintf("%d in %.3g s, %d MB", j.Rows, j.Seconds, j.PeakMB)
}

// timings are what speed_table.py writes of one config, by input.
type timings struct {
	Like  string
	Train map[string]struct {
		pace
		job
	}
	Predict map[string]struct {
		Library, HTTP, Command pace
		job
	}
}

// speeds tabulates every config, and names those that have not been timed.
func (r results) speeds() (string, error) {
	var all struct {
		Order   []string
		Configs map[string]timings
	}
	err := r.read("speed-table", &all)
	t := bench.Table{Title: "Texts a second", Rows: [][]string{{"Config", "Input", "Train", "Its process", "Library", "HTTP", "Command", "Its process", "Fastest peers"}}}
	var missing []string
	for _, name := range all.Order {
		c := all.Configs[name]
		if c.Train == nil {
			missing = append(missing, "`"+name+"`")
		}
		for _, input := range []string{"one", "tweets", "reviews"} {
			train, predict := c.Train[input], c.Predict[input]
			peers := slices.Compact([]string{cmp.Or(train.Peer, predict.Peer), cmp.Or(predict.Peer, train.Peer)})
			row := []string{
				name, input, train.String(), train.process(),
				predict.Library.String(), predict.HTTP.String(), predict.Command.String(), predict.process(), strings.Join(peers, ", "),
			}
			if c.Like != "" {
				row[4] = "as " + c.Like
			}
			if train.Rows+predict.Rows > 0 {
				t.Rows = append(t.Rows, row)
			}
		}
	}
	if missing == nil {
		return strings.TrimSpace(bench.Markdown(t)), err
	}
	return fmt.Sprintf("%sNot timed: %s.", bench.Markdown(t), strings.Join(missing, ", ")), err
}
