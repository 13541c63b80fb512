package transformer

import (
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/registry"
)

// adapted is a linear map with LoRA's update (Hu et al., 2022): x·W + b + scale·x·A·B.
// B starts at zero, so training starts from the checkpoint.
func (e *Encoder) adapted(p registry.Pass, name string, x *Node) *Node {
	y := linear(e.base(p), name, x, e.Dim)
	if e.Lora == 0 {
		return y
	}
	a := p.Weight(name+"/lora_a", registry.FanIn(e.Dim), e.Dim, e.Lora)
	b := p.Weight(name+"/lora_b", registry.Fill(0), e.Lora, e.Dim)
	return Add(y, MulScalar(p.Linear(p.Linear(x, a, nil), b, nil), e.LoraScale))
}

// base is the pass that reads the encoder's own weights, which LoRA leaves as they are.
func (e *Encoder) base(p registry.Pass) registry.Pass {
	if e.Lora > 0 && p.Learning() {
		return frozen{p}
	}
	return p
}

type frozen struct{ registry.Pass }

func (f frozen) Weight(name string, init registry.Init, dims ...int) *Node {
	return StopGradient(f.Pass.Weight(name, init, dims...))
}
