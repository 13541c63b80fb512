package engine

import (
	"maps"
	"slices"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/runtime"
	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

// A gradient holds whole arrays on the device, and on the host the rows of tables that were used.
type gradient struct {
	dense  map[string]runtime.Buffer
	tables map[string]*sparse
	used   map[string][]int32 // the rows that were used, where a lazily trained table is on the device
	rates  map[string]float64 // of every weight, relative to the stage's
}

func newGradient() gradient {
	return gradient{map[string]runtime.Buffer{}, map[string]*sparse{}, map[string][]int32{}, map[string]float64{}}
}

func (g gradient) table(name string, dim int) *sparse {
	if g.tables[name] == nil {
		g.tables[name] = &sparse{dim: dim, slots: map[int32]int{}}
	}
	return g.tables[name]
}

func (g gradient) free() { runtime.Free(slices.Collect(maps.Values(g.dense))...) }

// sparse is some rows of a table, in the order that they were first met.
type sparse struct {
	dim    int
	ids    []int32
	slots  map[int32]int
	values []float32
}

func (s *sparse) at(slot int) []float32 { return s.values[slot*s.dim:][:s.dim] }

func (s *sparse) add(id int32, row []float32, scale float32) {
	slot, known := s.slots[id]
	if !known {
		slot = len(s.ids)
		s.ids, s.slots[id], s.values = append(s.ids, id), slot, append(s.values, make([]float32, s.dim)...)
	}
	nn.AddScaled(s.at(slot), row, scale)
}

// addBags hands the gradient of each bag's sum on to the rows in the bag.
func (s *sparse) addBags(bags []registry.Bag, gradients []float32) {
	if len(s.ids) == 0 {
		most := 0
		for _, bag := range bags {
			most += len(bag.IDs)
		}
		s.ids, s.slots, s.values = make([]int32, 0, most), make(map[int32]int, most), make([]float32, 0, most*s.dim)
	}
	for i, bag := range bags {
		for j, id := range bag.IDs {
			s.add(id, gradients[i*s.dim:], bag.Weights[j])
		}
	}
}

func (s *sparse) dot(other *sparse) float64 {
	total := 0.0
	for slot, id := range s.ids {
		if otherSlot, shared := other.slots[id]; shared {
			total += float64(nn.Inner(s.at(slot), other.at(otherSlot)))
		}
	}
	return total
}

// algebra is arithmetic on gradients.
type algebra struct {
	weights     *store
	blend, dots *runtime.Kernel
}

func newAlgebra(weights *store) *algebra {
	return &algebra{
		weights: weights,
		blend: weights.backend.Kernel(func(x []*Node) []*Node { // x[0]·x[2] + x[1]·x[3]
			return []*Node{Add(Mul(x[0], x[2]), Mul(x[1], x[3]))}
		}),
		dots: weights.backend.Kernel(func(x []*Node) []*Node { // the first half · the second half
			total := ReduceAllSum(Mul(x[0], x[len(x)/2]))
			for i := 1; i < len(x)/2; i++ {
				total = Add(total, ReduceAllSum(Mul(x[i], x[len(x)/2+i])))
			}
			return []*Node{total}
		}),
	}
}

func (a *algebra) close() {
	a.blend.Close()
	a.dots.Close()
}

// mix returns p·x + q·y.
func (a *algebra) mix(p float64, x runtime.Buffer, q float64, y runtime.Buffer) runtime.Buffer {
	scalars := []runtime.Buffer{a.weights.backend.Upload([]float32{float32(p)}), a.weights.backend.Upload([]float32{float32(q)})}
	defer runtime.Free(scalars...)
	return a.blend.Call(x, y, scalars[0], scalars[1])[0]
}

// add adds scale·g to a sum, and uses g up.
func (a *algebra) add(sum, g gradient, scale float64) {
	maps.Copy(sum.rates, g.rates)
	for name, ids := range g.used {
		sum.used[name] = append(sum.used[name], ids...)
	}
	for name, term := range g.dense {
		switch old := sum.dense[name]; {
		case old != nil:
			sum.dense[name] = a.mix(1, old, scale, term)
			runtime.Free(old, term)
		case scale != 1:
			sum.dense[name] = a.mix(0, term, scale, term)
			runtime.Free(term)
		default:
			sum.dense[name] = term
		}
	}
	for name, rows := range g.tables {
		if sum.tables[name] == nil && scale == 1 {
			sum.tables[name] = rows
			continue
		}
		to := sum.table(name, rows.dim)
		for slot, id := range rows.ids {
			to.add(id, rows.at(slot), float32(scale))
		}
	}
}

// densify moves the rows of a table into a whole array, where the table was also read whole or the
// optimiser is not lazy.
func (a *algebra) densify(g gradient, lazy bool) {
	for name, rows := range g.tables {
		if lazy && g.dense[name] == nil {
			continue
		}
		t := zeros(a.weights.get(name).dims)
		for slot, id := range rows.ids {
			copy(t.Values[int(id)*rows.dim:], rows.at(slot))
		}
		delete(g.tables, name)
		a.add(g, gradient{dense: map[string]runtime.Buffer{name: a.weights.backend.Upload(t.Values, t.Dims...)}}, 1)
	}
}

// dot multiplies two gradients of one program.
func (a *algebra) dot(g, h gradient) float64 {
	total := 0.0
	for _, name := range config.Names(g.tables) {
		total += g.tables[name].dot(h.tables[name])
	}
	if len(g.dense) == 0 {
		return total
	}
	var left, right []runtime.Buffer
	for _, name := range config.Names(g.dense) {
		left, right = append(left, g.dense[name]), append(right, h.dense[name])
	}
	product := a.dots.Call(append(left, right...)...)[0]
	defer runtime.Free(product)
	return total + float64(a.weights.backend.Download(product)[0])
}
