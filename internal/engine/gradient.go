package engine

import (
	"maps"
	"slices"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/runtime"
	"github.com/sentizoo/sentizoo/nn"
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

// addRows adds scale·rows to the gradient of a table, and uses them up.
func (g gradient) addRows(name string, rows *sparse, scale float32) {
	if g.tables[name] == nil && scale == 1 {
		g.tables[name] = rows
		return
	} else if g.tables[name] == nil {
		g.tables[name] = &sparse{dim: rows.dim}
	}
	g.tables[name].add(rows, scale)
}

func (g gradient) free() { runtime.Free(slices.Collect(maps.Values(g.dense))...) }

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
		sum.addRows(name, rows, float32(scale))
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
		scatterRows(t.Values, rows.values, rows.IDs, rows.dim)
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
	var left, right []runtime.Buffer
	for _, name := range config.Names(g.dense) {
		if backend := a.weights.backend; backend.GPU {
			left, right = append(left, g.dense[name]), append(right, h.dense[name])
		} else {
			total += float64(nn.Inner(backend.View(g.dense[name]).([]float32), backend.View(h.dense[name]).([]float32)))
		}
	}
	if len(left) == 0 {
		return total
	}
	product := a.dots.Call(append(left, right...)...)[0]
	defer runtime.Free(product)
	return total + float64(a.weights.backend.Download(product)[0])
}
