package runtime

import (
	"fmt"
	"strconv"

	"github.com/gomlx/gomlx/core/graph"
)

// A Kernel is a small graph function, compiled once for each set of shapes that it meets.
// It is not safe for concurrent use.
type Kernel struct {
	backend *Backend
	build   func(inputs []*graph.Node) []*graph.Node
	graphs  map[string]*graph.Graph
}

// Kernel returns a kernel that computes build.
func (b *Backend) Kernel(build func(inputs []*graph.Node) []*graph.Node) *Kernel {
	return &Kernel{b, build, map[string]*graph.Graph{}}
}

// Call runs the kernel. The caller frees its inputs and its results.
func (k *Kernel) Call(inputs ...Buffer) []Buffer {
	var key []byte
	for _, input := range inputs {
		key = fmt.Append(key, input.Shape().Dimensions)
	}
	g := k.graphs[string(key)]
	if g == nil {
		g = graph.NewGraph(k.backend.Backend, "kernel")
		nodes := make([]*graph.Node, len(inputs))
		for i, input := range inputs {
			nodes[i] = graph.Parameter(g, "x"+strconv.Itoa(i), input.Shape())
		}
		if err := g.Compile(k.build(nodes)...); err != nil {
			panic(err)
		}
		k.graphs[string(key)] = g
	}
	return k.backend.Run(g, inputs)
}

// Close frees the compiled graphs.
func (k *Kernel) Close() {
	for _, g := range k.graphs {
		g.Finalize()
	}
}
