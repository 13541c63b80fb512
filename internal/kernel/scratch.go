package kernel

import (
	"math/bits"
	"sync"
)

// spare holds arrays by the power of two that is their capacity.
var spare [bits.UintSize]sync.Pool

// Borrow returns n values, which may be anything. A large array that is used again needs no clearing and no new pages.
func Borrow(n int) []float32 {
	class := bits.Len(uint(n - 1))
	if values, ok := spare[class].Get().(*[]float32); ok {
		return (*values)[:n]
	}
	return make([]float32, n, 1<<class)
}

// Return takes back what Borrow gave.
func Return(values []float32) { spare[bits.Len(uint(cap(values)-1))].Put(&values) }
