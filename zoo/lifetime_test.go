package zoo_test

import (
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/zoo"
)

func TestALongLivedModelStopsGrowing(t *testing.T) {
	m, r := check.Must(zoo.Load(t.Context(), "../testdata/checkpoints/roberta", zoo.WithBackend("go"))), rand.New(rand.NewPCG(1, 1))
	defer m.Close()
	heapAfter := func(calls int) float64 {
		for range calls {
			texts := make([]string, 1+r.IntN(4))
			for i := range texts {
				texts[i] = strings.Repeat("a ", r.IntN(1<<r.IntN(9)))
			}
			check.Must(m.Predict(t.Context(), texts))
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the first leaves what pools and finalisers hold
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / 1e6
	}
	start, warm, later := heapAfter(0), heapAfter(1000), heapAfter(1000)
	if later-warm > (warm-start)/4 {
		t.Errorf("the heap grows from %.1f MB to %.1f in a thousand calls, and to %.1f in the next thousand", start, warm, later)
	}
}
