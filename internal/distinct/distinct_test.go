package distinct

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestSetNumbersAsAListDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var set Set
		var list []int32
		for _, id := range rapid.SliceOf(rapid.OneOf(rapid.Int32Range(0, 9), rapid.Int32())).Draw(t, "ids") {
			if got, want := set.Number(id), slices.Index(list, id); got != want {
				t.Fatalf("%d has the number %d, want %d", id, got, want)
			} else if want < 0 {
				list = append(list, id)
			}
			if set.Grow(1); set.Add(id) != slices.Index(list, id) || !slices.Equal(set.IDs, list) {
				t.Fatalf("after adding %d, the ids are %v, want %v", id, set.IDs, list)
			}
		}
	})
}
