package engine_test

import (
	"math"
	"testing"

	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/internal/fixture"
	"github.com/sentizoo/sentizoo/internal/kernel"
)

func TestInt8GivesNearlyTheSameStates(t *testing.T) {
	if !kernel.Available || kernel.PackInt8(make([]float32, 16), 16, 1) == nil {
		t.Skip("this processor has no products in int8")
	}
	states := func(rounding bool) [][]float32 {
		r := small()
		r.set = []string{"model={embed: {dim: 256}, cnn: {type: transformer, dim: 256, inner: 320}}", "stages.fit={epochs: 1, learning_rate: 0}"}
		m := check.Must(r.run(t.Context()))
		defer m.Close()
		m.Int8 = rounding
		return check.Must(m.Embed(t.Context(), fixture.Reviews(), "cnn.mean"))
	}
	exact, difference, length := states(false), 0.0, 0.0
	for i, rounded := range states(true) {
		for j, v := range rounded {
			difference, length = math.Hypot(difference, float64(v-exact[i][j])), math.Hypot(length, float64(v))
		}
	}
	if relative := difference / length; relative < 1e-5 || relative > 0.01 {
		t.Errorf("int8 changes the states by %.2g of their length", relative)
	}
}
