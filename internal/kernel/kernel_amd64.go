package kernel

import (
	"math"

	"golang.org/x/sys/cpu"
)

var supported = func() (sets []instructionSet) {
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ {
		sets = append(sets, instructionSet{64, 6, tileAVX512, poolAVX512, executeAVX512})
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		sets = append(sets, instructionSet{32, 3, tileAVX2, poolAVX2, executeAVX2})
	}
	return sets
}()

func tileAVX2(c *float32, cStride int, a *float32, aStride int, panel *float32, depth, rows int, addends *[]float32, column int)
func tileAVX512(c *float32, cStride int, a *float32, aStride int, panel *float32, depth, rows int, addends *[]float32, column int)
func poolAVX2(top, products *float32, tapStride int, index *int32, places, taps int)
func poolAVX512(top, products *float32, tapStride int, index *int32, places, taps int)
func executeAVX2(slots *[]float32, steps *step, count, values int)
func executeAVX512(slots *[]float32, steps *step, count, values int)

// numbers are the constants of vector.h, each as a whole vector.
type numbers struct {
	one, two, lowest, highest, log2E, ln2High, ln2Low, rootHalf [widest]float32

	expm1 [6][widest]float32 // 1/6!, ..., 1/1!
	atanh [5][widest]float32 // 2/9, 2/7, ..., 2/1
}

//nolint:unused // the assembly reads it
var constants = func() numbers {
	all := func(x float32) (vector [widest]float32) {
		for i := range vector {
			vector[i] = x
		}
		return vector
	}
	const ln2High = 355.0 / 512 // so short that its product with an exponent is exact
	return numbers{
		all(1), all(2), all(-88), all(88), all(math.Log2E), all(ln2High), all(math.Ln2 - ln2High), all(math.Sqrt2 / 2),
		[...][widest]float32{all(1. / 720), all(1. / 120), all(1. / 24), all(1. / 6), all(1. / 2), all(1)},
		[...][widest]float32{all(2. / 9), all(2. / 7), all(2. / 5), all(2. / 3), all(2)},
	}
}()
