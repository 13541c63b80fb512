package engine

import (
	"slices"

	"github.com/gomlx/gomlx/core/graph"
)

// An origin is what some nodes are computed from.
type origin struct {
	leaves   []*graph.Node // that are equal to parameters
	products int
	round    int // the first in which a call can read the nodes
}

func (t *trace) upstream(nodes []*graph.Node) (o origin) {
	var computed []*graph.Node
	for _, node := range nodes {
		if number := t.parameterOf(node); number >= 0 {
			o.round = max(o.round, t.parameters[number].round)
		} else {
			computed, o.round = append(computed, node), max(o.round, 1)
		}
	}
	for node := range ancestors(computed, func(node *graph.Node) bool {
		number, isLeaf := t.numbers[node]
		if isLeaf && !slices.Contains(o.leaves, node) {
			o.leaves, o.round = append(o.leaves, node), max(o.round, t.parameters[number].round+1)
		}
		return !isLeaf
	}) {
		if kind := node.Type(); kind == graph.NodeTypeDotGeneral || kind == graph.NodeTypeFusedDense || kind == graph.NodeTypeConvGeneral {
			o.products++
		} else if captures(node) {
			o.round, o.products = max(o.round, len(t.rounds)+1), o.products+cheapProducts+1
		}
	}
	return o
}

// captures reports whether a node may read more than its inputs.
func captures(node *graph.Node) bool {
	return slices.Contains([]graph.NodeType{graph.NodeTypeWhile, graph.NodeTypeIf, graph.NodeTypeCall, graph.NodeTypeSort}, node.Type())
}

// ancestors returns some nodes and all that they are computed from, as far as follow allows.
func ancestors(nodes []*graph.Node, follow func(*graph.Node) bool) map[*graph.Node]bool {
	reached := map[*graph.Node]bool{}
	for todo := slices.Clone(nodes); len(todo) > 0; {
		node := todo[len(todo)-1]
		if todo = todo[:len(todo)-1]; !reached[node] && follow(node) {
			reached[node] = true
			todo = append(todo, node.Inputs()...)
		}
	}
	return reached
}
