package bench

import (
	"bytes"
	"encoding/csv"
	"strings"
	"testing"

	"github.com/sentizoo/sentizoo/internal/check"
)

// result makes a cell of marks, in which 1 is a right answer.
func result(line Line, task string, seed int, marks string, selection float64) Result {
	t := newTally(len(marks))
	for row, mark := range marks {
		t.mark(row, mark == '1')
	}
	t.Rows, t.Accuracy, t.Selection, t.TextsPerSecond = len(marks), float64(strings.Count(marks, "1"))/float64(len(marks)), selection, 10
	return Result{Place{Line: line, Task: task, Seed: seed}, t.Score}
}

func TestTable(t *testing.T) {
	base, other, broken := Line{Method: "base"}, Line{Method: "other"}, Line{Method: "broken"}
	r := &Results{
		Header{Select: bySource, Baseline: "base", Tasks: []Task{{Name: "a"}, {Name: "b"}}, Lines: []Line{base, other, broken}, Paper: []Figure{{Method: "other", Scores: []float64{60, 70}}}},
		[]Result{
			result(base, "a", 1, "1100", 0), result(base, "a", 2, "1110", 0), result(base, "b", 1, "1000", 0), result(base, "b", 2, "1000", 0),
			result(other, "a", 1, "1111", 0), {Place{Line: broken, Task: "b", Seed: 1}, Score{Error: "no luck"}},
		},
	}
	check.Equal(t, "rows", r.Table().Rows, [][]string{
		{"Method", "a", "b", "Mean", "Paper", "Seeds"},
		{"base", "62.5 ± 17.7", "25.0 ± 0.0", "43.8 ± 8.8", "", "2"},
		{"other", "100.0 (60.0)", "(70.0)", "", "65.0", "1"},
		{"broken", "", "failed", "failed", "", ""},
	})
	check.Holds(t, strings.Join(r.Remarks(), "\n"), "Failed: broken on b, seed 1: no luck")
}

func TestSignificanceIsAPairedTTest(t *testing.T) {
	r := &Results{Header: Header{Tasks: []Task{{Name: "a"}}}}
	series := func(marks string) Series { return Series{Cells: []Result{result(Line{}, "a", 1, marks, 0)}} }
	p, _ := r.significance(series("111111110011"), series("110010001001"))
	same, _ := r.significance(series("1100"), series("1100"))
	check.Close(t, "p", []float64{p, same}, []float64{0.05380358, 1}, 1e-6) // scipy.stats.ttest_rel
}

func TestASweepIsChosenFromWithoutTheTestScore(t *testing.T) {
	small, large := Line{Method: "m", Variant: "dim=1"}, Line{Method: "m", Variant: "dim=2"}
	r := &Results{Header{Select: byReverse, Tasks: []Task{{Name: "a"}}, Lines: []Line{small, large}}, []Result{result(small, "a", 1, "1111", 0.5), result(large, "a", 1, "1000", 0.6)}}
	table := r.Table()
	check.Equal(t, "the chosen row", table.Rows[3], []string{"m (chosen)", "25.0", "1"})
	check.Holds(t, table.Title, "reverse validation")
}

func TestNamesStayText(t *testing.T) {
	line, task := Line{Method: "=1+1 <b>a_b|"}, Task{"<i>→$", "<i>", "$"}
	r := &Results{Header{Suite: "<s>", Select: bySource, Tasks: []Task{task}, Lines: []Line{line}}, []Result{result(line, task.Name, 1, "10", 0)}}
	written := func(format string) string {
		var b bytes.Buffer
		check.OK(t, r.Write(&b, format))
		return b.String()
	}
	check.Equal(t, "CSV", check.Must(csv.NewReader(strings.NewReader(written("csv"))).ReadAll())[1][0], "'=1+1 <b>a_b|")
	check.Holds(t, written("markdown"), `| =1+1 &lt;b&gt;a_b\| | 50.0 |`)
	check.Holds(t, written("latex"), `=1+1 $<$b$>$a\_b| & 50.0`, `$\rightarrow$\$`)
	for _, tag := range []string{"<b>", "<i>", "<s>", " src=", " href="} {
		check.Equal(t, tag+" in the page", strings.Contains(written("html"), tag), false)
	}
}
