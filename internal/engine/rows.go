package engine

import (
	"slices"

	"github.com/sentizoo/sentizoo/internal/distinct"
	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

// These work on the rows of tables on the host. A narrow table is taken column by column: with nothing else in
// the loop, many of its reads are in flight at once.
const narrow = 4

// sumBags adds up rows of a table.
func sumBags(table []float32, dim int, bags []registry.Bag) []float32 {
	sums := make([]float32, len(bags)*dim)
	for i, bag := range bags {
		switch row, weights := sums[i*dim:][:dim], bag.Weights[:len(bag.IDs)]; {
		case len(bag.IDs) == 1 && weights[0] == 1:
			copy(row, table[int(bag.IDs[0])*dim:])
		case dim <= narrow:
			for column := range row {
				sum := float32(0)
				for j, id := range bag.IDs {
					sum += table[int(id)*dim+column] * weights[j]
				}
				row[column] = sum
			}
		default:
			for j, id := range bag.IDs {
				nn.AddScaled(row, table[int(id)*dim:], weights[j])
			}
		}
	}
	return sums
}

// gatherRows copies some rows of a table into a block, and scatterRows copies them back.
func gatherRows(block, table []float32, ids []int32, dim int) {
	if dim > narrow {
		for i, id := range ids {
			copy(block[i*dim:][:dim], table[int(id)*dim:])
		}
		return
	}
	for column := range dim {
		for i, id := range ids {
			block[i*dim+column] = table[int(id)*dim+column]
		}
	}
}

func scatterRows(table, block []float32, ids []int32, dim int) {
	if dim > narrow {
		for i, id := range ids {
			copy(table[int(id)*dim:][:dim], block[i*dim:])
		}
		return
	}
	for column := range dim {
		for i, id := range ids {
			table[int(id)*dim+column] = block[i*dim+column]
		}
	}
}

// sparse is some rows of a table, in the order that they were first met.
type sparse struct {
	distinct.Set
	dim    int
	values []float32
}

func (s *sparse) at(slot int) []float32 { return s.values[slot*s.dim:][:s.dim] }

// add adds scale·other.
func (s *sparse) add(other *sparse, scale float32) {
	s.Grow(len(other.IDs))
	for from, id := range other.IDs {
		to := s.Add(id)
		s.values = append(s.values, make([]float32, len(s.IDs)*s.dim-len(s.values))...)
		nn.AddScaled(s.at(to), other.at(from), scale)
	}
}

// A usage says which rows of a table some bags hold.
type usage struct {
	bags  []registry.Bag
	rows  distinct.Set
	slots []int32 // the number among those rows of each id in each bag
}

func usageOf(bags []registry.Bag) usage {
	ids := make([][]int32, len(bags))
	for i, bag := range bags {
		ids[i] = bag.IDs
	}
	slots := slices.Concat(ids...)
	return usage{bags, distinct.Renumber(slots), slots}
}

// gradient hands that of each bag's sum on to the rows in the bag.
func (u usage) gradient(gradients []float32, dim int) *sparse {
	s, slots := &sparse{u.rows, dim, make([]float32, len(u.rows.IDs)*dim)}, u.slots
	for i, bag := range u.bags {
		row, weights := gradients[i*s.dim:][:s.dim], bag.Weights[:len(bag.IDs)]
		if s.dim > narrow {
			for j, weight := range weights {
				nn.AddScaled(s.at(int(slots[j])), row, weight)
			}
		} else {
			for column, g := range row {
				for j, weight := range weights {
					s.values[int(slots[j])*s.dim+column] += weight * g
				}
			}
		}
		slots = slots[len(weights):]
	}
	return s
}

func (s *sparse) dot(other *sparse) float64 {
	if s == other {
		return float64(nn.Inner(s.values, s.values))
	}
	total := 0.0
	for slot, id := range s.IDs {
		if otherSlot := other.Number(id); otherSlot >= 0 {
			total += float64(nn.Inner(s.at(slot), other.at(otherSlot)))
		}
	}
	return total
}

// singletons returns a bag for each id. That of -1 is empty.
func singletons(ids []int32) []registry.Bag {
	bags, one := make([]registry.Bag, len(ids)), []float32{1}
	for i, id := range ids {
		if id >= 0 {
			bags[i] = registry.Bag{IDs: ids[i : i+1], Weights: one}
		}
	}
	return bags
}
