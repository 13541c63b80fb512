package engine_test

import (
	"context"
	"slices"
	"testing"

	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/internal/runtime"
)

// onGPU trains on CUDA or, where there is none, on the CPU with all that the engine does for CUDA.
func onGPU(t *testing.T, r *trial) *trial {
	if r.Backend = check.Backends()[0]; r.Backend == runtime.Go {
		t.Skip("XLA is not installed")
	}
	runtime.CPUAsGPU = true
	t.Cleanup(func() { runtime.CPUAsGPU = false })
	return r
}

func TestPacksAndTablesOnTheDeviceChangeNothing(t *testing.T) {
	set := []string{"stages.fit={combine: {type: tripwire}, rates: {label: 2}, optimizer: {weight_decay: 0.1}, losses: {grand: {type: grand, smooth: 0}}}"}
	want, r := small(set...).weights(t), onGPU(t, small(set...))
	r.Cache = t.TempDir()
	ctx, stop := context.WithCancel(t.Context())
	steps := 9
	onStep = func() {
		if steps--; steps == 0 {
			stop()
		}
	}
	_, err := r.run(ctx)
	check.Fails(t, err, "a checkpoint of step 9")
	got := r.weights(t)
	r.said(t, "resuming after step 9", true)
	check.Equal(t, "weights", len(got), len(want))
	check.Close(t, "distance", []float64{moved(want, got, "")}, []float64{0}, 2e-3)
}

func TestBFloat16GivesNearlyTheSameGradient(t *testing.T) {
	step := func(set ...string) weights {
		return onGPU(t, small(slices.Concat([]string{
			"model.cnn=null", "model={embed: {dim: 64}, cnn: {type: lstm, in: [embed], dim: 160}}", "data.train.validation=0",
			"stages.fit={epochs: 1, batch: 120, learning_rate: 1, optimizer: {type: sgd}}",
		}, set)...)).weights(t)
	}
	start, exact, half := step("stages.fit.learning_rate=0"), step("stages.fit.precision=float32"), step()
	if relative := moved(exact, half, "") / moved(start, exact, ""); relative < 1e-5 || relative > 0.03 {
		t.Errorf("bfloat16 changes the gradient by %.2g of its length", relative)
	}
}
