package nn

import (
	"slices"

	"github.com/sentizoo/sentizoo/internal/kernel"
	"github.com/sentizoo/sentizoo/internal/parallel"
)

// A lane is a text that is being walked through.
type lane struct {
	token  int // among the batch's
	left   int // tokens to go, with this one
	states []float32
}

// A product of fewer rows than fewLanes waits for its matrix, and one of more than manyLanes gains nothing.
const fewLanes, manyLanes = 6, 36

// walk takes several texts at a time through their tokens, on each core that the work is worth: a token costs so many
// multiplications. A lane's states start as dim copies of each value of start. For each core, worker returns
// what to do at each step with up to so many lanes. It returns the number of tokens.
func walk(lengths []int, backwards bool, start []float64, dim, cost int, worker func(most int) func([]lane)) int {
	texts, tokens, stride := make([]lane, len(lengths)), 0, 1
	for i, n := range lengths {
		if texts[i], tokens = (lane{token: tokens, left: n}), tokens+n; backwards {
			texts[i].token, stride = tokens-1, -1
		}
	}
	slices.SortFunc(texts, func(a, b lane) int { return b.left - a.left })
	cores := min(parallel.Worth(tokens*cost), len(texts))
	queues, loads := make([][]lane, cores), make([]int, cores)
	for _, text := range texts {
		i := slices.Index(loads, slices.Min(loads))
		queues[i], loads[i] = append(queues[i], text), loads[i]+text.left
	}
	parallel.For(cores, 0, func(core int) {
		queue := queues[core]
		// With so many, the longest text ends about when the others do.
		most := min(len(queue), manyLanes, (loads[core]/queue[0].left/fewLanes+1)*fewLanes)
		lanes, step := make([]lane, most), worker(most)
		for {
			for i := len(lanes) - 1; i >= 0; i-- {
				switch l := &lanes[i]; {
				case l.left > 1:
					l.token, l.left = l.token+stride, l.left-1
				case len(queue) == 0:
					*l, lanes = lanes[len(lanes)-1], lanes[:len(lanes)-1]
				default:
					*l, queue = lane{queue[0].token, queue[0].left, slices.Grow(l.states[:0], len(start)*dim)[:len(start)*dim]}, queue[1:]
					for j, value := range start {
						kernel.Fill(row(l.states, j, dim), float32(value))
					}
				}
			}
			if len(lanes) == 0 {
				return
			}
			step(lanes)
		}
	})
	return tokens
}
