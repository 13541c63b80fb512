// Package split divides and samples rows. Copies of a text always stay together.
package split

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/sentizoo/sentizoo/internal/data"
	"github.com/sentizoo/sentizoo/internal/parallel"
)

// Fingerprint identifies a text whatever its case, spacing and punctuation. It is FNV-1a over the
// text's letters and digits, and saved models depend on it.
func Fingerprint(text string) uint64 {
	h := uint64(14695981039346656037)
	for _, r := range text {
		var lower, next uint64 // lower is 0 for a character that does not count
		if r < utf8.RuneSelf {
			lower = uint64(lowerASCII[r])
		} else if counts(r) {
			lower = uint64(unicode.ToLower(r))
		}
		if next = (h ^ lower) * 1099511628211; lower != 0 { // with no branch, which could not be predicted
			h = next
		}
	}
	return h
}

var lowerASCII = func() (table [utf8.RuneSelf]byte) {
	for r := range rune(len(table)) {
		if counts(r) {
			table[r] = byte(unicode.ToLower(r))
		}
	}
	return table
}()

// Fingerprints returns that of each row's text.
func Fingerprints(rows []data.Row) []uint64 {
	fingerprints := make([]uint64, len(rows))
	parallel.Ranges(len(rows), func(from, to int) {
		for i := from; i < to; i++ {
			fingerprints[i] = Fingerprint(rows[i].Text)
		}
	})
	return fingerprints
}

// ending is the number of letters at the end of a text that identify it, since a copy may have a title.
const ending = 48

// Without returns the rows whose text is not among those of others, and does not end as one of them does.
func Without(rows, others []data.Row) []data.Row {
	key := func(text string) uint64 {
		start := len(text)
		for letters := 0; start > 0 && letters < ending; {
			r, size := utf8.DecodeLastRuneInString(text[:start])
			if start -= size; counts(r) {
				letters++
			}
		}
		return Fingerprint(text[start:])
	}
	unwanted := map[uint64]bool{}
	for _, row := range others {
		unwanted[key(row.Text)] = true
	}
	return slices.DeleteFunc(slices.Clone(rows), func(row data.Row) bool { return unwanted[key(row.Text)] })
}

func counts(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.Is(unicode.So, r)
}

// strata returns, for each label in each domain, its texts in random order, each as the rows that have it.
func strata(rows []data.Row, r *rand.Rand) (all [][][]int) {
	copies, byName := map[uint64][]int{}, map[string][]uint64{}
	for i, f := range Fingerprints(rows) {
		if copies[f] == nil {
			name := data.LabelKey(rows[i].Label) + "\x00" + data.LabelKey(rows[i].Domain)
			byName[name] = append(byName[name], f)
		}
		copies[f] = append(copies[f], i)
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		var texts [][]int
		for _, f := range byName[name] {
			texts = append(texts, copies[f])
		}
		r.Shuffle(len(texts), func(i, j int) { texts[i], texts[j] = texts[j], texts[i] })
		all = append(all, texts)
	}
	return all
}

// HoldOut picks a share of the rows, the same share of each label in each domain, and keeps some text
// of each. It returns positions.
func HoldOut(rows []data.Row, share float64, r *rand.Rand) (kept, held []int) {
	owed := 0.0 // rows that held is short of, carried from one stratum to the next
	for _, texts := range strata(rows, r) {
		for _, copies := range texts {
			owed += share * float64(len(copies))
		}
		for i, copies := range texts {
			if n := float64(len(copies)); i > 0 && math.Round(owed) >= n {
				held, owed = append(held, copies...), owed-n
			} else {
				kept = append(kept, copies...)
			}
		}
	}
	slices.Sort(kept)
	slices.Sort(held)
	return kept, held
}

// Fold holds out the given one of k stratified folds. Generators with one seed give the same folds.
func Fold(rows []data.Row, fold, k int, r *rand.Rand) (kept, held []int) {
	for i, copies := range slices.Concat(strata(rows, r)...) {
		if i%k == fold {
			held = append(held, copies...)
		} else {
			kept = append(kept, copies...)
		}
	}
	slices.Sort(kept)
	slices.Sort(held)
	return kept, held
}

// Sample draws n rows and keeps their order. If n is 0, it draws as many as it can.
func Sample(rows []data.Row, n int, balanced bool, r *rand.Rand) ([]data.Row, error) {
	if n == 0 && !balanced {
		return rows, nil
	}
	classes := make([]string, len(rows))
	for i, row := range rows {
		if balanced {
			classes[i] = data.LabelKey(row.Label)
		}
	}
	picked, err := Evenly(classes, n, r)
	return Pick(rows, picked), err
}

// Evenly draws n positions, the same number from each class. If n is 0, it draws as many as it can.
func Evenly(classes []string, n int, r *rand.Rand) (picked []int, err error) {
	pools := map[string][]int{}
	for _, i := range r.Perm(len(classes)) {
		pools[classes[i]] = append(pools[classes[i]], i)
	}
	if n == 0 {
		n = len(classes)
		for _, pool := range pools {
			n = min(n, len(pool)*len(pools))
		}
	}
	for i, class := range slices.Sorted(maps.Keys(pools)) {
		each := (n + i) / len(pools)
		switch pool := pools[class]; {
		case each <= len(pool):
			picked = append(picked, pool[:each]...)
		case class == "":
			return nil, fmt.Errorf("a sample of %d was asked for, but there are only %d rows", n, len(pool))
		default:
			return nil, fmt.Errorf("a balanced sample of %d needs %d rows labelled %s, but there are only %d", n, each, class, len(pool))
		}
	}
	slices.Sort(picked)
	return picked, nil
}

// Pick returns the items at some positions.
func Pick[T any](all []T, positions []int) []T {
	picked := make([]T, len(positions))
	for i, position := range positions {
		picked[i] = all[position]
	}
	return picked
}
