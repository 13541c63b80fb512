package engine

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/data"
)

// holdOut picks a share of the rows for validation, the same share of each label in each domain.
// Rows with the same text stay together, and every such stratum keeps some text for training.
func holdOut(rows []data.Row, fingerprints []uint64, share float64, r *rand.Rand) (training, validation []int) {
	copies, strata := map[uint64][]int{}, map[string][]uint64{}
	for i, row := range rows {
		f := fingerprints[i]
		if copies[f] == nil {
			stratum := data.LabelKey(row.Label) + "\x00" + data.LabelKey(row.Domain)
			strata[stratum] = append(strata[stratum], f)
		}
		copies[f] = append(copies[f], i)
	}
	owed := 0.0 // rows that validation is short of, carried from one stratum to the next
	for _, stratum := range config.Names(strata) {
		texts := strata[stratum]
		r.Shuffle(len(texts), func(i, j int) { texts[i], texts[j] = texts[j], texts[i] })
		for _, f := range texts {
			owed += share * float64(len(copies[f]))
		}
		for i, f := range texts {
			if n := float64(len(copies[f])); i > 0 && math.Round(owed) >= n {
				validation, owed = append(validation, copies[f]...), owed-n
			} else {
				training = append(training, copies[f]...)
			}
		}
	}
	slices.Sort(training)
	slices.Sort(validation)
	return training, validation
}

// sample draws as many rows as a role asks for, and keeps their order.
func sample(rows []data.Row, role *config.Role, r *rand.Rand) ([]data.Row, error) {
	if role.Sample == 0 && !role.Balanced {
		return rows, nil
	}
	pools := map[string][]int{}
	for _, i := range r.Perm(len(rows)) {
		class := ""
		if role.Balanced {
			class = data.LabelKey(rows[i].Label)
		}
		pools[class] = append(pools[class], i)
	}
	want := role.Sample
	if want == 0 {
		want = len(rows)
		for _, pool := range pools {
			want = min(want, len(pool)*len(pools))
		}
	}
	var picked []int
	for i, class := range config.Names(pools) {
		n := (want + i) / len(pools)
		switch pool := pools[class]; {
		case n <= len(pool):
			picked = append(picked, pool[:n]...)
		case class == "":
			return nil, fmt.Errorf("a sample of %d was asked for, but there are only %d rows", want, len(pool))
		default:
			return nil, fmt.Errorf("a balanced sample of %d needs %d rows labelled %s, but there are only %d", want, n, class, len(pool))
		}
	}
	slices.Sort(picked)
	return pick(rows, picked), nil
}

func pick[T any](all []T, positions []int) []T {
	picked := make([]T, len(positions))
	for i, position := range positions {
		picked[i] = all[position]
	}
	return picked
}
