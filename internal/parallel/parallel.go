// Package parallel spreads a loop over the cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Ranges is For over runs of neighbouring items, for work that takes only microseconds an item.
func Ranges(n int, do func(from, to int)) {
	size := min(max(n/(8*runtime.GOMAXPROCS(0)), 1), 128)
	For((n+size-1)/size, 0, func(i int) { do(i*size, min((i+1)*size, n)) })
}

// Worth returns how many cores a job of so many multiplications gains by, since waking one takes microseconds.
func Worth(multiplications int) int {
	if cores := multiplications >> 22; cores > 1 {
		return min(cores, runtime.GOMAXPROCS(0))
	}
	return 1
}

// Shares is For over one run of items for each core that is worth using, if an item takes so many multiplications.
func Shares(n, cost int, do func(from, to int)) {
	cores := min(Worth(n*cost), n)
	For(cores, cores, func(i int) { do(i*n/cores, (i+1)*n/cores) })
}

// For calls do(i) for each i below n. Calls start in order, on at most the given number of
// goroutines, or one for each core if that is 0. A panic in do is raised again in the caller.
func For(n, workers int, do func(i int)) {
	if n <= 1 || workers == 1 {
		for i := range n {
			do(i)
		}
		return
	}
	if cores := runtime.GOMAXPROCS(0); workers == 0 || workers > cores {
		workers = cores
	}
	var (
		next    atomic.Int64
		failure atomic.Pointer[any]
		group   sync.WaitGroup
	)
	work := func() {
		defer func() {
			if r := recover(); r != nil {
				failure.CompareAndSwap(nil, &r)
				next.Store(int64(n))
			}
		}()
		for i := int(next.Add(1) - 1); i < n; i = int(next.Add(1) - 1) {
			do(i)
		}
	}
	for range min(n, workers) - 1 {
		group.Go(work)
	}
	work()
	group.Wait()
	if r := failure.Load(); r != nil {
		panic(*r)
	}
}
