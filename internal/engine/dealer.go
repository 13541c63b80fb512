package engine

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/registry"
)

// A dealer gives a role's training batches, epoch after epoch. A batch depends only on the seed and
// its number, so a resumed run needs no random state.
type dealer struct {
	role    *role
	stage   *config.Stage
	seed    int
	size    int // of a batch
	batches int // in an epoch

	epoch int
	order [][]int
}

func newDealer(role *role, stage *config.Stage, seed int) *dealer {
	size := cmp.Or(stage.Batches[role.name], stage.Batch)
	return &dealer{role: role, stage: stage, seed: seed, size: size, batches: ceilDiv(role.training.Size, size), epoch: -1}
}

func (d *dealer) deal(number int) *registry.Batch {
	if epoch := number / d.batches; epoch != d.epoch {
		r := random(d.seed, "order", d.role.name, epoch)
		d.epoch, d.order = epoch, epochOrder(lengths(d.role.training), d.size, d.stage.Order == "grouped", r)
	}
	b := d.role.training.Select(d.order[number%d.batches])
	b.Seed = random(d.seed, "batch", d.role.name, number).Uint64()
	return b
}

// epochOrder deals texts into batches of at most size, all about equally full.
//
// Mixed, each batch gets one text from each band of lengths. It is then as varied as a random batch,
// but all batches have nearly the same number of tokens, and one graph serves them without padding.
// Grouped, texts of similar length go together, and the batches come in random order.
func epochOrder(lengths []int, size int, grouped bool, r *rand.Rand) [][]int {
	order, n := r.Perm(len(lengths)), ceilDiv(len(lengths), size)
	slices.SortStableFunc(order, func(a, b int) int { return lengths[a] - lengths[b] })
	batches := make([][]int, n)
	if grouped {
		for i, batch := range r.Perm(n) {
			batches[batch] = order[i*len(order)/n : (i+1)*len(order)/n]
		}
		return batches
	}
	slices.Reverse(order) // so that the short last band holds the shortest texts
	for band := range slices.Chunk(order, n) {
		for i, batch := range r.Perm(n)[:len(band)] {
			batches[batch] = append(batches[batch], band[i])
		}
	}
	return batches
}
