package registry

import "github.com/sentizoo/sentizoo/internal/split"

// A Batch is some texts on the host, encoded and cut to length. Treat it as read-only.
type Batch struct {
	Size    int
	Tokens  map[Ref][]Tokens       // by input, for each text
	Classes map[Ref][]int32        // by classifier, each text's class; -1 where it is not known
	Columns map[string][][]float32 // by name, what [Host.SetColumn] has given each text
	Seed    uint64                 // for random choices on the host; fresh at every training step
}

// Select returns the batch of the texts at the given positions.
func (b *Batch) Select(rows []int) *Batch {
	return &Batch{Size: len(rows), Tokens: pick(b.Tokens, rows), Classes: pick(b.Classes, rows), Columns: pick(b.Columns, rows), Seed: b.Seed}
}

func pick[K comparable, T any](columns map[K][]T, rows []int) map[K][]T {
	picked := make(map[K][]T, len(columns))
	for name, column := range columns {
		picked[name] = split.Pick(column, rows)
	}
	return picked
}

// Words returns a batch in which each of some ids is a text, in every input of b.
func (b *Batch) Words(ids []int32) *Batch {
	words := b.Select(make([]int, len(ids)))
	for _, texts := range words.Tokens {
		for i := range texts {
			texts[i] = Tokens{IDs: ids[i : i+1]}
		}
	}
	return words
}

// IDs returns the ids of an input's tokens, text after text.
func (b *Batch) IDs(input Ref) []int32 {
	var ids []int32
	for _, t := range b.Tokens[input] {
		ids = append(ids, t.IDs...)
	}
	return ids
}

// Lengths counts each text's tokens in an input.
func (b *Batch) Lengths(input Ref) []int {
	lengths := make([]int, b.Size)
	for i, t := range b.Tokens[input] {
		lengths[i] = len(t.IDs)
	}
	return lengths
}

// An Array goes from the host into the graph. Its first axis follows the size of the batch, and the
// engine pads it, so that few graphs are compiled. Arrays of equal length stay equal.
type Array struct {
	Values any   // []int32 or []float32
	Dims   []int // the axes after the first
	Pad    int   // the value of the padding
	Tokens int   // how many tokens a row stands for; 0 for a row per text, whose padding is cheap
}

// PerText is an array with a row for each text.
func PerText[T int32 | float32](values []T, pad int, dims ...int) Array {
	return Array{Values: values, Dims: dims, Pad: pad}
}

// PerToken is an array with a row for each token, or for each of a similar number of things.
func PerToken[T int32 | float32](values []T, pad int, dims ...int) Array {
	return Array{Values: values, Dims: dims, Pad: pad, Tokens: 1}
}

// Grid is an array whose rows each hold width tokens.
func Grid[T int32 | float32](values []T, pad, width int) Array {
	return Array{Values: values, Dims: []int{width}, Pad: pad, Tokens: width}
}

// A Bag is a weighted set of a table's rows.
type Bag struct {
	IDs     []int32
	Weights []float32
}
