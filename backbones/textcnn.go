package backbones

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gomlx/compute"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

// TextCNN is the network of Kim (2014): filters of several widths, the maximum of each over the
// text, and a ReLU. Beyond the ends of a text, a filter sees zeros.
type TextCNN struct {
	Widths  []int `doc:"How many tokens the filters span." min:"1" max:"64"`
	Filters int   `doc:"Filters of each width." min:"1"`
}

func init() {
	registry.Register(registry.Backbones, "textcnn", "Convolutions of several widths, max-pooled over the text.",
		func() registry.Layer { return &TextCNN{Widths: []int{3, 4, 5}, Filters: 100} })
}

// Validate needs widths that differ, since they name the weights.
func (c *TextCNN) Validate() error {
	if len(c.Widths) == 0 || len(slices.Compact(slices.Sorted(slices.Values(c.Widths)))) < len(c.Widths) {
		return errors.New("widths must list one or more different numbers")
	}
	return nil
}

// Forms reads states and gives one vector per text.
func (c *TextCNN) Forms() (reads, gives registry.Form) { return registry.States, registry.Pooled }

// Batching asks for large batches, in which few of the tokens are distinct.
func (c *TextCNN) Batching() registry.Batching { return registry.Batching{Tokens: 1 << 15} }

// Forward multiplies each distinct row by every tap of every filter, once. A convolution is then a
// sum of look-ups: conv[t] = Σₖ products[index[t + k − (width−1)/2], k].
func (c *TextCNN) Forward(p registry.Pass, x registry.Value) registry.Value {
	rows, index := x.Rows()
	var weights []*Node // and biases
	for _, width := range c.Widths {
		name := fmt.Sprint("width_", width)
		weights = append(weights,
			p.Weight(name+"/weight", registry.FanIn(width*x.Dim()), x.Dim(), width*c.Filters), p.Weight(name+"/bias", registry.Fill(0), c.Filters))
	}
	if inputs := append([]*Node{rows, index}, weights...); p.Direct(inputs...) {
		return registry.Vector(c.onHost(p, x.Layout.Input, inputs))
	}
	zero := ScalarZero(p.Graph(), rows.DType())
	rows, index = Pad(rows, zero, compute.PadAxis{Start: 1}), OnePlus(index) // row 0 is what lies outside a text
	var features []*Node
	for i, width := range c.Widths {
		products := Reshape(MatMul(rows, weights[2*i]), -1, c.Filters) // [rows × width, filters]
		taps := make([]*Node, width)                                   // each [tokens]: the row of products that tap k adds
		for k := range taps {
			taps[k] = AddScalar(MulScalar(neighbours(x.Layout, index, k-(width-1)/2), width), k)
		}
		top := maxOfSums(x.Layout, products, taps) // [texts, filters]
		features = append(features, nn.AddBias(top, weights[2*i+1]))
	}
	return registry.Vector(nn.Relu(Concatenate(features, -1)))
}

// neighbours gives each token the value of the token at an offset, or 0 beyond the ends of its text.
func neighbours(layout *registry.Layout, values *Node, offset int) *Node {
	shift := func(x *Node, fill int) *Node {
		n, reach := x.Shape().Dim(0), max(offset, -offset)
		x = Pad(x, Scalar(x.Graph(), x.DType(), fill), compute.PadAxis{Start: reach, End: reach})
		return Slice(x, AxisRange(reach+offset, reach+offset+n))
	}
	return Where(Equal(shift(layout.Text(), -2), layout.Text()), shift(values, 0), ZerosLike(values))
}

// maxOfSums returns each text's maximum of Σₖ products[taps[k]]. Only the token that wins a filter
// has a gradient, so the backward pass visits texts × filters values and not tokens × filters.
func maxOfSums(layout *registry.Layout, products *Node, taps []*Node) *Node {
	take := func(values, index *Node) *Node { return Gather(values, InsertAxes(index, -1)) }
	conv := take(products, taps[0])
	for _, tap := range taps[1:] {
		conv = Add(conv, take(products, tap)) // [tokens, filters]
	}
	top := layout.Max(conv)
	return nn.WithGradient(top, []*Node{products}, func(dTop *Node) []*Node {
		winners := layout.ArgMax(conv, top) // [texts, filters]
		filters := top.Shape().Dim(1)
		var cells []*Node
		for _, tap := range taps {
			cells = append(cells, Add(MulScalar(take(tap, winners), filters), IotaLike(winners, 1)))
		}
		at, amounts := Reshape(Stack(cells, 0), -1, 1), Reshape(BroadcastPrefix(dTop, len(taps)), -1)
		flat := ScatterSum(ZerosLike(Reshape(products, -1)), at, amounts, false, false)
		return []*Node{Reshape(flat, -1, filters)}
	})
}
