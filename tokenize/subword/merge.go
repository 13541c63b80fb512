package subword

import (
	"container/heap"

	"github.com/sugarme/tokenizer/model/bpe"
)

// absorbed is the id of a symbol that has been merged into the one before it.
const absorbed = -1

// symbol is a piece of a word, linked to its neighbours by their indices.
type symbol struct{ id, previous, next int }

// mergeAll applies merges until none fits: the lowest rank first, and of equals the leftmost.
func mergeAll(symbols []symbol, merges bpe.Merges) []int32 {
	mergeAt := func(at int) (bpe.PairVal, bool) {
		if at < 0 || symbols[at].next == len(symbols) {
			return bpe.PairVal{}, false
		}
		merge, ok := merges[bpe.Pair{C1: symbols[at].id, C2: symbols[symbols[at].next].id}]
		return merge, ok
	}
	queue := make(candidates, 0, len(symbols))
	offer := func(at int) {
		if merge, ok := mergeAt(at); ok {
			heap.Push(&queue, candidate{merge.Rank, at})
		}
	}
	for at := range symbols {
		offer(at)
	}
	for len(queue) > 0 {
		best := queue[0]
		heap.Pop(&queue)
		merge, ok := mergeAt(best.at)
		if !ok || merge.Rank != best.rank {
			continue // an earlier merge took one of the two
		}
		left := &symbols[best.at]
		right := &symbols[left.next]
		left.id, left.next, right.id = merge.NewId, right.next, absorbed
		if left.next < len(symbols) {
			symbols[left.next].previous = best.at
		}
		offer(left.previous)
		offer(best.at)
	}
	var ids []int32
	for at := 0; at < len(symbols); at = symbols[at].next {
		ids = append(ids, int32(symbols[at].id))
	}
	return ids
}

type candidate struct{ rank, at int }

// candidates is a heap.Interface whose Pop returns nothing, which saves an allocation.
type candidates []candidate

func (q candidates) Len() int      { return len(q) }
func (q candidates) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *candidates) Push(c any)   { *q = append(*q, c.(candidate)) }

func (q candidates) Less(i, j int) bool {
	return q[i].rank < q[j].rank || q[i].rank == q[j].rank && q[i].at < q[j].at
}

func (q *candidates) Pop() any {
	*q = (*q)[:len(*q)-1]
	return nil
}
