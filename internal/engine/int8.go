package engine

import (
	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	. "github.com/gomlx/gomlx/core/graph"
	fused "github.com/gomlx/gomlx/ml/nn"

	"github.com/sentizoo/sentizoo/internal/runtime"
	"github.com/sentizoo/sentizoo/nn"
)

const (
	int8Block = 64  // inputs that share a scale, in the weight and in each row that it multiplies
	int8From  = 256 // the backend rearranges the weight for each product, which fewer rows or inputs do not repay
)

// Linear multiplies in int8 if the model was asked to, and the backend gains by it.
func (p *pass) Linear(x, matrix, bias *Node) *Node {
	inputs, outputs := matrix.Shape().Dim(0), matrix.Shape().Dim(1)
	var w *weight
	if p.model.Int8 && p.model.weights.backend.Vectorised() && inputs%int8Block == 0 && min(inputs, x.Shape().Dim(0)) >= int8From {
		w = p.weightOf(matrix)
	}
	switch {
	case w == nil && x.Rank() == 2 && bias != nil && p.Direct(x, matrix, bias):
		return nn.LinearOnHost(p, x, matrix, bias)
	case w == nil:
		return nn.Linear(x, matrix, bias)
	}
	values := p.parameter(parameter{kept: func() runtime.Buffer { return w.rounded()[0] }}, shapes.Make(dtypes.Int8, inputs, outputs))
	scales := p.parameter(parameter{kept: func() runtime.Buffer { return w.rounded()[1] }}, shapes.Make(dtypes.Float32, inputs/int8Block, outputs))
	return fused.QuantizedDense(x, values, bias, QuantizedDenseConfig{
		WeightQuantization: &Quantization{Scheme: compute.QuantLinear, Scale: scales, BlockSize: int8Block}, QuantizedMatmul: true,
	})
}

// weightOf returns the weight that a node is, or nil.
func (t *trace) weightOf(node *Node) *weight {
	for w, own := range t.nodes {
		if own == node {
			return w
		}
	}
	return nil
}

// rounded returns a matrix as int8, and the scale of each block. It is for a model that no longer changes.
func (w *weight) rounded() []runtime.Buffer {
	whole := w.onDevice()
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.int8 == nil {
		round := w.store.backend.Kernel(func(x []*Node) []*Node {
			blocks := Reshape(x[0], -1, int8Block, w.dims[1])
			scales := DivScalar(MaxScalar(ReduceMax(Abs(blocks), 1), 1e-20), 127)
			return []*Node{ConvertDType(Reshape(Round(Div(blocks, InsertAxes(scales, 1))), w.dims...), dtypes.Int8), scales}
		})
		defer round.Close()
		w.int8 = round.Call(whole)
	}
	return w.int8
}
