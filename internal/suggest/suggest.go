// Package suggest words the error for a name that does not exist.
package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Unknown reports that name is none of the valid ones, and offers the nearest.
func Unknown[S ~string](what string, name S, valid []S) error {
	if len(valid) == 0 {
		return fmt.Errorf("unknown %s %q (there are none)", what, name)
	}
	valid = slices.Sorted(slices.Values(valid))
	distance := func(s S) int { return levenshtein.ComputeDistance(strings.ToLower(string(name)), string(s)) }
	nearest := slices.MinFunc(valid, func(a, b S) int { return cmp.Compare(distance(a), distance(b)) })
	return fmt.Errorf("unknown %s %q; did you mean %q? (valid: %s)", what, name, nearest, List(valid))
}

// List joins names with commas, and cuts a very long list short.
func List[S ~string](names []S) string {
	const most = 40
	var words []string
	for _, name := range names[:min(len(names), most)] {
		words = append(words, string(name))
	}
	if len(names) > most {
		words = append(words, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(words, ", ")
}
