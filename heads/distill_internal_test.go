package heads

import (
	"math"
	"slices"
	"testing"

	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/nn"
)

func TestSoftLabelsKeepTheSurestOfEachClass(t *testing.T) {
	labels := (&Distill{Temperature: 0.5, Keep: 0.5}).soften([][]float32{{0, 1}, {0, 3}, {0.25, 0}, {0.5, 0}})
	sigmoid := func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
	check.Close(t, "labels", slices.Concat(labels...), []float64{0, 0, sigmoid(-6), sigmoid(6), 0, 0, sigmoid(1), sigmoid(-1)}, 1e-6)
}

func TestBalancingKeepsTheOrder(t *testing.T) {
	logits, mean := [][]float32{{0, 1}, {0, 2}, {0, 3}, {0, 5}}, 0.0
	balance(logits)
	for _, row := range logits {
		mean += nn.Probabilities(row)[1] / 4
	}
	gap := func(i int) float64 { return float64(logits[i][1] - logits[i][0]) }
	check.Close(t, "the share of class 1, and two texts' distance", []float64{mean, gap(3) - gap(0)}, []float64{0.5, 4}, 1e-4)
}

func TestReweightingMakesTheClassesCountAlike(t *testing.T) {
	labels := [][]float32{{1, 0}, {0, 1}, {0, 1}, {0, 1}, {0, 0}}
	reweight(labels)
	check.Close(t, "labels", slices.Concat(labels...), []float32{2, 0, 0, 2.0 / 3, 0, 2.0 / 3, 0, 2.0 / 3, 0, 0}, 1e-6)
}
