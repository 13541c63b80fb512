package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sentizoo/sentizoo/internal/suggest"
)

// A tree is a config before it is decoded.
type tree = map[string]any

// An edit sets the value at a path. A nil value removes it.
type edit struct {
	path  []string
	value any
}

// leaves splits an edit that sets a map into edits of its keys, so that maps merge.
func (e edit) leaves() []edit {
	m, ok := e.value.(tree)
	if !ok {
		return []edit{e}
	}
	var edits []edit
	for _, key := range Names(m) {
		edits = append(edits, edit{append(slices.Clone(e.path), key), m[key]}.leaves()...)
	}
	return edits
}

func leavesOf(edits []edit) (leaves []edit) {
	for _, e := range edits {
		leaves = append(leaves, e.leaves()...)
	}
	return leaves
}

// newBlocks says which keys make a block new, by the map that it is in.
var newBlocks = map[string][]string{"inputs": {"type"}, "model": {"type"}, "losses": {"type"}, "stages": {"losses", "step"}}

// checkNames catches an edit of a block that the tree lacks and that no edit creates: a misspelt name.
func checkNames(t tree, edits []edit) error {
	leaves := leavesOf(edits)
	for _, e := range leaves {
		node := t
		for i, key := range e.path {
			if _, known := node[key]; !known && i > 0 && len(node) > 0 && newBlocks[e.path[i-1]] != nil {
				creates := func(other edit) bool {
					return len(other.path) > i+1 && slices.Equal(other.path[:i+1], e.path[:i+1]) && slices.Contains(newBlocks[e.path[i-1]], other.path[i+1])
				}
				if !slices.ContainsFunc(leaves, creates) {
					return fmt.Errorf("%s: %w; a new one needs %s", strings.Join(e.path[:i+1], "."),
						suggest.Unknown("name", key, Names(node)), strings.Join(newBlocks[e.path[i-1]], " or "))
				}
			}
			node, _ = node[key].(tree)
		}
	}
	return nil
}

// apply lays edits over a tree. Maps merge and everything else is replaced. A block whose type
// changes loses the old plugin's options, and keeps only its place in the model.
func apply(t tree, edits []edit) {
	leaves := leavesOf(edits)
	for _, e := range leaves {
		if name, ok := e.value.(string); ok && len(e.path) > 1 && e.path[len(e.path)-1] == "type" {
			if block := parentOf(t, e.path); block["type"] != name {
				keepOnly(block, "in")
			}
		}
	}
	for _, e := range leaves {
		if parent, key := parentOf(t, e.path), e.path[len(e.path)-1]; e.value == nil {
			delete(parent, key)
		} else {
			parent[key] = e.value
		}
	}
}

// parentOf returns the map that holds the end of a path, making maps on the way.
func parentOf(t tree, path []string) tree {
	for _, key := range path[:len(path)-1] {
		child, ok := t[key].(tree)
		if !ok {
			child = tree{}
			t[key] = child
		}
		t = child
	}
	return t
}

func keepOnly(block tree, kept string) {
	for key := range block {
		if key != kept {
			delete(block, key)
		}
	}
}
