package kernel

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

// Fill sets every value.
func Fill(values []float32, value float32) {
	if len(values) > 0 {
		values[0] = value
	}
	for done := 1; done < len(values); done *= 2 {
		copy(values[done:], values[:done])
	}
}
