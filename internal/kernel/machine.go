package kernel

import "slices"

// widest is the most values that a vector has.
const widest = 16

// The operations of vector.h. A condition has all its bits set, or none.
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
	larger
	exceeds
	choose
)

// A step is one operation on slots. In a formula they are numbers, and in a machine places in its memory.
type step struct {
	operation, result int32
	operands          [3]int32
}

// A Machine runs a formula on a block of values at a time. It is not safe for concurrent use.
type Machine struct {
	In, Out [][]float32 // a block of each of the formula's arrays and results

	memory     []float32
	scalars    [][]float32
	once, each []step
}

// Machine returns a machine whose blocks have the given size. Call Set first if the formula has scalars.
func (f *Formula) Machine(size int) *Machine {
	stride := roundUp(size, widest)
	m := &Machine{memory: make([]float32, int(f.slots)*stride)}
	blocks := func(slots ...int32) (all [][]float32) {
		for _, slot := range slots {
			all = append(all, m.memory[int(slot)*stride:][:size:size])
		}
		return all
	}
	placed := func(steps []step) []step {
		steps = slices.Clone(steps)
		for i, s := range steps {
			n := int32(stride)
			steps[i] = step{s.operation, s.result * n, [3]int32{s.operands[0] * n, s.operands[1] * n, s.operands[2] * n}}
		}
		return steps
	}
	m.scalars, m.In, m.Out = blocks(f.scalars...), blocks(f.arrays...), blocks(f.results...)
	m.once, m.each = placed(f.once), placed(f.each)
	for slot, value := range f.constants {
		Fill(blocks(slot)[0], value)
	}
	m.Set()
	return m
}

// Set gives the formula's scalars their values.
func (m *Machine) Set(scalars ...float32) {
	for i, value := range scalars {
		Fill(m.scalars[i], value)
	}
	m.execute(m.once, len(m.In[0]))
}

// Run computes the first n values of each block of Out.
func (m *Machine) Run(n int) { m.execute(m.each, len(m.In[0][:n])) }

func (m *Machine) execute(steps []step, n int) {
	if len(steps) > 0 {
		best.execute(&m.memory[0], &steps[0], len(steps), n)
	}
}

// Fill sets every value.
func Fill(values []float32, value float32) {
	for i := range values {
		values[i] = value
	}
}
