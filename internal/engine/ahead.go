package engine

import (
	"fmt"
	"slices"

	"github.com/sentizoo/sentizoo/internal/runtime"
)

// On a GPU, compiling a graph takes as long as thousands of steps, and padding costs little. For a small model, it is
// much the same with XLA on a CPU. So graphs are sized for the largest batches of a sample, and compiled side by side before they are needed.

// sampled is how many batches are looked at.
const sampled = 48

// compileAhead makes graphs for n batches, which come in order of length.
func (p *program) compileAhead(n int, stepOf func(i int) *step) {
	type family struct { // batches that can share a graph
		most []extent
		step *step
	}
	families := map[string]*family{}
	var order []*family
	for i := range min(n, sampled) {
		s := stepOf(n - 1 - i*(n-1)/max(min(n, sampled)-1, 1))
		need, widths := p.needs(s), ""
		for _, e := range need {
			widths += fmt.Sprint(e.Width, " ")
		}
		if families[widths] == nil {
			families[widths] = &family{slices.Clone(need), s}
			order = append(order, families[widths])
		}
		for j, e := range need {
			families[widths].most[j].Rows = max(families[widths].most[j].Rows, e.Rows)
		}
	}
	for _, f := range order {
		g := p.choose(f.most)
		p.ahead.Go(func() {
			var err error // the first use of the graph meets it again
			defer runtime.Catch(&err)
			p.compiled(g, f.step)
		})
	}
}

// packWeights readies the stage's weights for a GPU.
func (d *descent) packWeights() {
	s := d.firstStep()
	d.model.weights.pack(d.gradients.surveyed(s))
	d.updater.state.clear() // of the averages of weights that are now in packs
	d.gradients.survey = nil
	d.gradients.surveyed(s)
}

// compileAhead starts on the graphs of the stage's steps, where that pays, and on a GPU on those of its validation.
func (d *descent) compileAhead() {
	dealer, backend := d.dealers[d.stage.Data], d.model.weights.backend
	small := d.gradients.surveyed(d.firstStep()).multiplied() < smallModel
	if !backend.GPU && (backend.Name == runtime.Go || !small || d.stage.Order == "grouped") {
		return
	}
	numbers, tokens := count(dealer.batches), make([]int, dealer.batches)
	for i := range numbers {
		tokens[i] = sum(lengths(dealer.deal(i)))
	}
	slices.SortStableFunc(numbers, func(a, b int) int { return tokens[a] - tokens[b] })
	d.gradients.compileAhead(len(numbers), func(i int) *step { return d.stepOn(dealer.deal(numbers[i]), numbers[i]) })
	if b, classifier := dealer.role.validation, judge(d.model.Config, d.stage); backend.GPU && b.Size > 0 && classifier != "" {
		d.model.arrange(d.stage, b, classifier)
	}
}
