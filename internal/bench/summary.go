package bench

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// chosen is the variant of a line that takes, for each task and seed, the swept values that did best in selection.
const chosen = "chosen"

// A Series is a line with its cells.
type Series struct {
	Line
	Label string
	Cells []Result
}

func (h Header) label(l Line) string {
	label := l.Method
	if l.Loss != "" {
		label += " + " + l.Loss
	}
	if l.Variant != "" {
		label += " (" + l.Variant + ")"
	}
	if len(h.Shots) > 0 {
		label += fmt.Sprint(", k=", l.K)
	}
	return label
}

// Series lists the lines of the table. After the variants of a sweep comes the one that is chosen among them.
func (r *Results) Series() (all []Series) {
	byLine := map[Line][]Result{}
	for _, c := range r.Cells {
		byLine[c.Line] = append(byLine[c.Line], c)
	}
	var swept []Series
	for i, l := range r.Lines {
		if all = append(all, Series{l, r.label(l), byLine[l]}); l.Variant == "" {
			continue
		}
		swept, l.Variant = append(swept, all[len(all)-1]), chosen
		if next := r.Lines[min(i+1, len(r.Lines)-1)]; i == len(r.Lines)-1 || (Line{next.Method, next.Loss, chosen, next.K}) != l {
			all, swept = append(all, Series{l, r.label(l), choose(swept)}), nil
		}
	}
	return all
}

// choose takes the best variant of each cell that has been run in all of them.
func choose(variants []Series) (best []Result) {
	for _, first := range variants[0].Cells {
		var rivals []Result
		for _, v := range variants {
			if i := slices.IndexFunc(v.Cells, func(c Result) bool { return c.Task == first.Task && c.Fold == first.Fold && c.Seed == first.Seed }); i >= 0 {
				rivals = append(rivals, v.Cells[i])
			}
		}
		if len(rivals) == len(variants) {
			best = append(best, slices.MaxFunc(rivals, func(a, b Result) int { return cmp.Compare(a.Selection, b.Selection) }))
		}
	}
	return best
}

// A Spread is a measure's mean and standard deviation over seeds.
type Spread struct {
	Mean, Deviation float64
	Seeds           int
	Failed          bool // whether any of its cells did
}

// Spread averages a measure over some tasks and their folds, for each seed that has them all.
func (r *Results) Spread(s Series, measure func(Score) float64, tasks ...string) (spread Spread) {
	bySeed := map[int][]float64{}
	for _, c := range s.Cells {
		if slices.Contains(tasks, c.Task) && c.Error == "" {
			bySeed[c.Seed] = append(bySeed[c.Seed], measure(c.Score))
		} else if slices.Contains(tasks, c.Task) {
			spread.Failed = true
		}
	}
	var means []float64
	for _, seed := range slices.Sorted(maps.Keys(bySeed)) {
		if len(bySeed[seed]) == len(tasks)*max(r.Folds, 1) {
			means = append(means, stat.Mean(bySeed[seed], nil))
		}
	}
	if spread.Seeds = len(means); spread.Seeds > 1 {
		spread.Mean, spread.Deviation = stat.MeanStdDev(means, nil)
	} else if spread.Seeds == 1 {
		spread.Mean = means[0]
	}
	return spread
}

// Overall is Spread over every task.
func (r *Results) Overall(s Series, measure func(Score) float64) Spread {
	return r.Spread(s, measure, taskNames(r.Tasks)...)
}

func accuracy(s Score) float64 { return 100 * s.Accuracy }

// rival returns the line that one is tested against: itself without the suite's loss, or else the baseline.
func (r *Results) rival(s Series, all []Series) Series {
	for _, other := range slices.Backward(all) { // so that a swept baseline is met as chosen
		if s.Loss != "" && other.Line == (Line{s.Method, "", s.Variant, s.K}) ||
			s.Loss == "" && other.Method == r.Baseline && other.Loss == "" && other.K == s.K && s.Method != r.Baseline {
			return other
		}
	}
	return Series{} // which has no cells to test against
}

// significance is the two-sided p of a paired t-test that two lines' mean accuracies are equal. The unit is
// the test text: its difference, averaged over seeds and over the tasks that share it. Each test set is a stratum.
func (r *Results) significance(a, b Series) (p float64, ok bool) {
	type testSet struct {
		name string
		fold int
	}
	differences, freedom := map[testSet][]float64{}, 0.0
	for _, task := range r.Tasks {
		for fold := range max(r.Folds, 1) {
			ours, theirs := a.rightness(task.Name, fold), b.rightness(task.Name, fold)
			if len(ours) < 2 || len(ours) != len(theirs) {
				return 0, false
			}
			set := testSet{cmp.Or(task.Target, task.Name), fold}
			if len(differences[set]) != len(ours) {
				differences[set], freedom = make([]float64, len(ours)), freedom+float64(len(ours)-1)
			}
			for row := range ours {
				differences[set][row] += ours[row] - theirs[row]
			}
		}
	}
	total, variance := 0.0, 0.0
	for _, values := range differences {
		mean, spread := stat.MeanVariance(values, nil)
		total, variance = total+mean, variance+spread/float64(len(values))
	}
	if math.Abs(total) < 1e-12 {
		return 1, true
	}
	return 2 * distuv.StudentsT{Sigma: 1, Nu: freedom}.CDF(-math.Abs(total)/math.Sqrt(variance+1e-30)), true
}

// rightness is, for each test row, the share of the seeds that got it right.
func (s Series) rightness(task string, fold int) (shares []float64) {
	seeds := 0.0
	for _, c := range s.Cells {
		if c.Task != task || c.Fold != fold || c.Right == nil || shares != nil && len(shares) != c.Rows {
			continue
		}
		if seeds++; shares == nil {
			shares = make([]float64, c.Rows)
		}
		for row := range shares {
			shares[row] += (c.right(row) - shares[row]) / seeds
		}
	}
	return shares
}
