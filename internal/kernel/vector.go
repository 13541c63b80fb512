package kernel

// AddScaled adds scale·from to to, which is not empty.
func AddScaled(to, from []float32, scale float32) {
	best.addScaled(&to[0], &from[:len(to)][0], len(to), scale)
}

// Inner is the dot product of a, which is not empty, and as much of b.
func Inner(a, b []float32) float32 { return best.inner(&a[0], &b[:len(a)][0], len(a)) }

// Fill sets every value.
func Fill(values []float32, value float32) {
	if len(values) > 0 {
		values[0] = value
	}
	for done := 1; done < len(values); done *= 2 {
		copy(values[done:], values[:done])
	}
}

// MaxOfSums raises top, which is as wide as a panel, to Σₖ products[k][index[t+k]] wherever a run of that many taps
// fits in the index. products is [taps][rows][len(top)].
func MaxOfSums(top, products []float32, taps int, index []int32) {
	stride, highest := len(products)/taps, uint32(0)
	for _, row := range index {
		highest = max(highest, uint32(row))
	}
	if len(top) != best.columns || (int(highest)+1)*len(top) > stride || len(index) < taps {
		panic("kernel: MaxOfSums is out of range")
	}
	best.pool(&top[0], &products[0], stride, &index[0], len(index)-taps+1, taps)
}
