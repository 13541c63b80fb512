package kernel

import (
	"math"

	"golang.org/x/sys/cpu"
)

var supported = func() (sets []instructionSet) {
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ {
		sets = append(sets, instructionSet{64, 6, tileAVX512, poolAVX512, executeAVX512, weighAVX512, addScaledAVX512, innerAVX512, nil, nil})
		if cpu.X86.HasAVX512VNNI {
			sets[0].round, sets[0].tileInt8 = roundVNNI, tileVNNI
		}
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		sets = append(sets, instructionSet{32, 3, tileAVX2, poolAVX2, executeAVX2, weighAVX2, addScaledAVX2, innerAVX2, nil, nil})
	}
	return sets
}()

func tileAVX2(c *float32, cStride int, a *float32, aStride, aStep int, panel *float32, depth, rows int, addends *[]float32, column int)
func tileAVX512(c *float32, cStride int, a *float32, aStride, aStep int, panel *float32, depth, rows int, addends *[]float32, column int)
func poolAVX2(top, products *float32, tapStride int, index *int32, places, taps int)
func poolAVX512(top, products *float32, tapStride int, index *int32, places, taps int)
func executeAVX2(slots *[]float32, steps *step, count, values int)
func executeAVX512(slots *[]float32, steps *step, count, values int)
func weighAVX2(scores *float32, rows int, scale float32, sums *float32)
func weighAVX512(scores *float32, rows int, scale float32, sums *float32)
func addScaledAVX2(to, from *float32, n int, scale float32)
func addScaledAVX512(to, from *float32, n int, scale float32)
func innerAVX2(a, b *float32, n int) float32
func innerAVX512(a, b *float32, n int) float32
func roundVNNI(bytes, values *float32, n int, ranges *float32)
func tileVNNI(c *float32, cStride int, bytes *float32, fours int, panel *int8, rows int, ranges, scales, sums, bias *float32)

// numbers are the constants of vector.h, each as a whole vector.
//
//nolint:unused // the assembly reads it
type numbers struct {
	one, two, sign, steps, rootHalf, log2E, ln2High, ln2Low, erfP [widest]float32

	lowest, highest [widest]float32 // of an exponent
	negligible      [widest]float32 // the lowest in a softmax, so that no product with a weight is too small to be normal

	expm1      [6][widest]float32 // polynomials, from the highest power down
	atanh, erf [5][widest]float32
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
		one: all(1), two: all(2), sign: all(math.Float32frombits(1 << 31)), steps: all(255), rootHalf: all(math.Sqrt2 / 2),
		log2E: all(math.Log2E), ln2High: all(ln2High), ln2Low: all(math.Ln2 - ln2High), erfP: all(0.3275911),
		lowest: all(-88), highest: all(88), negligible: all(-40),
		expm1: [...][widest]float32{all(1. / 720), all(1. / 120), all(1. / 24), all(1. / 6), all(1. / 2), all(1)},
		atanh: [...][widest]float32{all(2. / 9), all(2. / 7), all(2. / 5), all(2. / 3), all(2)},
		erf:   [...][widest]float32{all(1.061405429), all(-1.453152027), all(1.421413741), all(-0.284496736), all(0.254829592)},
	}
}()
