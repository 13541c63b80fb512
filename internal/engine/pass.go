package engine

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

// A frame holds the values of the layers for one view of a batch.
type frame struct {
	*trace
	view     view
	averaged float64                          // the β of the weights' moving average, or 0
	values   map[registry.Ref]*registry.Value // nil while a layer is being computed

	// A frame made by With takes from its parent whatever does not depend on the replaced layer.
	parent   *frame
	replaced registry.Ref
}

func newFrame(t *trace, v view) *frame {
	return &frame{trace: t, view: v, values: map[registry.Ref]*registry.Value{}}
}

// pass is a frame as one layer or loss sees it. It implements registry.Pass.
type pass struct {
	*frame
	self  registry.Ref
	scope string
	depth int
}

func (p *pass) in(f *frame) *pass { return &pass{f, p.self, p.scope, p.depth} }

func (p *pass) named(scope string) *pass { return &pass{frame: p.frame, scope: scope} }

func (p *pass) Graph() *Graph                           { return p.graph }
func (p *pass) Self() registry.Ref                      { return p.self }
func (p *pass) Layer(name registry.Ref) registry.Layer  { return p.model.Config.Model[name].Impl }
func (p *pass) Encoder(i registry.Ref) registry.Encoder { return p.model.encoders[i] }

func (p *pass) Source(name registry.Ref) registry.Ref { return p.model.Config.Source(name) }
func (p *pass) Learning() bool                        { return p.mode.training }

func (p *pass) Inputs() []registry.Ref { return p.model.Config.Model[p.self].In }

func (p *pass) Role() registry.Role {
	if p.mode.stage == nil {
		return ""
	}
	return cmp.Or(p.view.role, p.mode.stage.Data)
}

func (p *pass) Training() bool {
	return p.mode.training && (p.self == "" || !p.mode.stage.Frozen(p.self))
}

func (p *pass) Progress() *Node {
	return Reshape(p.setting("progress", 1, func(s *step) any { return []float32{s.progress} }))
}

func (p *pass) Texts() *Node {
	return p.named("").Feed("texts", func(b *registry.Batch) []registry.Array {
		return []registry.Array{registry.PerText(slices.Repeat([]float32{1}, b.Size), 0)}
	})[0]
}

func (p *pass) Get(ref registry.Ref) registry.Value {
	name, extra := ref.Split()
	v := p.value(name)
	if extra == "" {
		return v
	}
	v, ok := v.Extra(extra)
	if !ok {
		panic(fmt.Errorf("layer %s has no extra named %q", name, extra))
	}
	return v
}

func (f *frame) value(name registry.Ref) registry.Value {
	if v, known := f.values[name]; v != nil {
		return *v
	} else if known {
		panic(fmt.Errorf("layer %s needs its own value", name))
	}
	c := f.model.Config
	if c.Inputs[name] != nil {
		return registry.Value{Layout: f.layout(c.Leader(name)), Input: name}
	}
	if f.parent != nil && !slices.Contains(c.Needs(nil, name), f.replaced) {
		return f.parent.value(name)
	}
	f.values[name] = nil
	p := &pass{frame: f, self: name, scope: string(name)}
	v := registry.Joined(p, c.Model[name].In)
	if f.mode.stage == nil || !slices.Contains(f.mode.stage.Bypass, name) {
		v = c.Model[name].Impl.Forward(p, v)
	}
	f.values[name] = &v
	return v
}

func (f *frame) layout(input registry.Ref) *registry.Layout {
	key := f.view.key + "|" + string(input)
	if f.layouts[key] == nil {
		f.layouts[key] = registry.NewLayout(&pass{frame: f, scope: string(input)}, input)
	}
	return f.layouts[key]
}

func (p *pass) Feed(name string, arrays func(*registry.Batch) []registry.Array) []*Node {
	nodes, _ := p.feed(p.newFeed(name, func(b *registry.Batch) *meal { return &meal{arrays: arrays(b)} }))
	return nodes
}

func (p *pass) newFeed(name string, compute func(*registry.Batch) *meal) *feed {
	return &feed{p.view.key + "|" + path.Join(p.scope, name), p.view, compute}
}

// int8From is the size from which both sides of a matrix are long enough to repay rounding.
const int8From = 256

func (p *pass) Linear(x, weight, bias *Node) *Node {
	if x.Rank() != 2 || !p.Direct(x, weight) {
		return nn.Linear(x, weight, bias)
	}
	return nn.LinearOnHost(p, x, weight, bias, p.model.Int8 && slices.Min(weight.Shape().Dimensions) >= int8From)
}

// Uniform hashes each position with the step's seed, using MurmurHash3's finaliser. Unlike a
// generator with a state, that fuses into its consumer and is the same on every backend.
func (p *pass) Uniform(name string, dims ...int) *Node {
	constant := func(n uint32) *Node { return Const(p.graph, n) }
	seed := p.setting("seed", 1, func(s *step) any { return []int32{int32(s.batch.Seed >> 33)} })
	seed = BitwiseXor(ConvertDType(Reshape(seed), dtypes.Uint32), constant(uint32(hashOf(p.view.role, p.scope, name))))
	x := Add(Mul(IotaFull(p.graph, shapes.Make(dtypes.Uint32, dims...)), constant(0x9e3779b1)), seed)
	x = Mul(BitwiseXor(x, BitwiseShiftRightLogicalScalar(x, 16)), constant(0x85ebca6b))
	x = Mul(BitwiseXor(x, BitwiseShiftRightLogicalScalar(x, 13)), constant(0xc2b2ae35))
	return MulScalar(ConvertDType(BitwiseShiftRightLogicalScalar(x, 8), dtypes.Float32), 1.0/(1<<24))
}

func (p *pass) Block(name string, depth int) registry.Pass {
	return &pass{p.frame, p.self, path.Join(p.scope, name), depth}
}

func (p *pass) On(role registry.Role) registry.Pass { return p.on(role) }

func (p *pass) on(role registry.Role) *pass {
	if p.mode.stage == nil {
		panic(errors.New("other roles can be read only in training"))
	}
	if role == "" || role == p.mode.stage.Data && p.view.key == "" {
		return p
	}
	return p.viewing(view{"@" + string(role), role, func(s *step) *registry.Batch { return s.other(role) }})
}

func (p *pass) Rewritten(name string, rewrite func(*registry.Batch) *registry.Batch) registry.Pass {
	key := p.view.key + "~" + path.Join(p.scope, name)
	return p.viewing(view{key, p.view.role, func(s *step) *registry.Batch { return rewrite(s.view(p.view)) }})
}

// viewing returns the pass on another view. Losses that ask for the same view share its layers.
func (p *pass) viewing(v view) *pass {
	key := fmt.Sprint(v.key, "|", p.averaged)
	if p.frames[key] == nil {
		p.frames[key] = newFrame(p.trace, v)
		p.frames[key].averaged = p.averaged
	}
	return p.in(p.frames[key])
}

func (p *pass) With(layer registry.Ref, v registry.Value) registry.Pass {
	f := newFrame(p.trace, p.view)
	f.averaged, f.parent, f.replaced, f.values[layer] = p.averaged, p.frame, layer, &v
	return p.in(f)
}

func (p *pass) Averaged(beta float64) registry.Pass {
	f := newFrame(p.trace, p.view)
	f.averaged = beta
	return p.in(f)
}
