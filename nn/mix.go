package nn

import (
	"math"

	"gonum.org/v1/gonum/optimize"
)

// FitMix returns the positive weights w for which Σₘ w[m]·logits[m] has the least cross-entropy on some
// texts. logits is [members][texts][classes]. For one member, w is the inverse of its temperature.
// A weak pull towards the plain mean keeps w finite when every answer is right.
func FitMix(logits [][][]float32, classes []int32) []float64 {
	weights := func(logs []float64) []float64 {
		w := make([]float64, len(logs))
		for m, log := range logs {
			w[m] = math.Exp(log) / float64(len(logs))
		}
		return w
	}
	loss := func(logs []float64) (total float64) {
		w, mixed := weights(logs), make([]float32, len(logits[0][0]))
		for text, class := range classes {
			clear(mixed)
			for m, member := range logits {
				AddScaled(mixed, member[text], float32(w[m]))
			}
			_, loss := Judge(mixed, int(class))
			total += loss
		}
		for _, log := range logs {
			total += log * log
		}
		return total
	}
	start := make([]float64, len(logits))
	result, err := optimize.Minimize(optimize.Problem{Func: loss}, start, &optimize.Settings{FuncEvaluations: 60 * len(start)}, &optimize.NelderMead{SimplexSize: 0.5})
	if err != nil {
		return weights(start) // the logits are not finite, which prediction reports
	}
	return weights(result.X)
}
