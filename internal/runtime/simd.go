//go:build goexperiment.simd

package runtime

// GoHasSIMD reports whether the go backend has vector code, without which its products are ten times slower.
const GoHasSIMD = true
