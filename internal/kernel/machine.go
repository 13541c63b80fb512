package kernel

import (
	"slices"

	"github.com/sentizoo/sentizoo/internal/parallel"
)

// widest is the most values that a vector has.
const widest = 16

// The operations of elementwise.h. A condition has all its bits set, or none.
const (
	add = iota
	subtract
	multiply
	divide
	negate
	sigmoid
	tanh
	exp
	expm1
	log
	root
	erf
	larger
	exceeds
	choose
)

// A step is one operation on numbered slots.
type step struct {
	operation, result int32
	operands          [3]int32
}

// A Machine runs a formula on a block of values at a time. It is not safe for concurrent use.
type Machine struct {
	// In is a block of each of the formula's arrays. Point it at the values before Run, which does not change them.
	In [][]float32
	// Out is a block of each result.
	Out [][]float32

	formula *Formula
	size    int
	slots   [][]float32 // the scalars, In, and the values of the steps
	own     [][]float32 // what each slot starts as
}

// Machine returns a machine for blocks of up to the given size. Call Set first if the formula has scalars.
func (f *Formula) Machine(size int) *Machine {
	stride := roundUp(size, widest)
	m, memory := &Machine{formula: f, size: size, own: make([][]float32, f.slots)}, make([]float32, int(f.slots)*stride)
	for slot := range m.own {
		m.own[slot] = memory[slot*stride:][:size:stride]
	}
	m.slots = append(m.slots, m.own...)
	m.In = m.slots[f.scalars:][:f.arrays]
	for _, slot := range f.results {
		m.Out = append(m.Out, m.own[slot])
	}
	for slot, value := range f.constants {
		Fill(m.own[slot], value)
	}
	m.Set()
	return m
}

// Set gives the formula's scalars their values.
func (m *Machine) Set(scalars ...float32) {
	for slot, value := range scalars {
		Fill(m.own[slot], value)
	}
	m.execute(m.formula.once, m.size)
}

// Run computes as many values of each result as the first block of In has.
func (m *Machine) Run() {
	n := len(m.In[0])
	for i, values := range m.In {
		// A block that ends too near the end of its memory to be read in whole vectors is copied.
		if own := m.own[m.formula.scalars+i][:n]; cap(values) < roundUp(n, widest) {
			m.In[i] = append(own[:0], values[:n]...)
		}
	}
	m.execute(m.formula.each, n)
}

func (m *Machine) execute(steps []step, n int) {
	if len(steps) > 0 && n > 0 {
		best.execute(&m.slots[0], &steps[0], len(steps), n)
	}
}

// mapBlock is the size of Map's blocks.
const mapBlock = 1 << 10

// Map runs the formula on arrays as long as the first. A result may take the place of an array. It is safe for concurrent use.
func (f *Formula) Map(scalars []float32, arrays, results [][]float32) {
	m, ok := f.machines.Get().(*Machine)
	if !ok {
		m = f.Machine(mapBlock)
	}
	defer f.machines.Put(m)
	defer clear(m.In)
	m.Set(scalars...)
	for from := 0; from < len(arrays[0]); from += mapBlock {
		to := min(from+mapBlock, len(arrays[0]))
		for i, values := range arrays {
			m.In[i] = values[from:to]
		}
		m.Run()
		for i, values := range results {
			copy(values[from:to], m.Out[i])
		}
	}
}

// MapOnCores is Map on as many cores as that is worth.
func (f *Formula) MapOnCores(scalars []float32, arrays, results [][]float32) {
	parallel.Shares(len(arrays[0]), CopyCost, func(from, to int) {
		parts := slices.Concat(arrays, results)
		for i, values := range parts {
			parts[i] = values[from:to]
		}
		f.Map(scalars, parts[:len(arrays)], parts[len(arrays):])
	})
}
