package nn

import (
	"math"
	"slices"
)

// These work on the host, on one text's logits.

// Best returns the class with the highest logit.
func Best(logits []float32) int { return max(0, slices.Index(logits, slices.Max(logits))) }

// Probabilities is the softmax of the logits.
func Probabilities(logits []float32) []float64 {
	scores, top, total := make([]float64, len(logits)), slices.Max(logits), 0.0
	for i, logit := range logits {
		scores[i] = math.Exp(float64(logit - top))
		total += scores[i]
	}
	for i := range scores {
		scores[i] /= total
	}
	return scores
}

// Judge reports whether the logits pick the right class, and their cross-entropy.
func Judge(logits []float32, class int) (right bool, loss float64) {
	return Best(logits) == class, -math.Log(max(Probabilities(logits)[class], 1e-30))
}
