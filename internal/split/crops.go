package split

import (
	"math"
	"math/rand/v2"
	"strings"

	"github.com/sentizoo/sentizoo/internal/data"
)

// The lengths of an excerpt, in words. Short ones are the likelier.
const shortest, longest = 3, 60

// Crops returns n random excerpts of each text, less those that would be more than half of it.
func Crops(rows []data.Row, n int, r *rand.Rand) (crops []data.Row) {
	for _, row := range rows {
		words := strings.Fields(row.Text)
		for range n {
			if size := int(shortest * math.Pow(longest/shortest, r.Float64())); 2*size <= len(words) {
				row.Text = strings.Join(words[r.IntN(len(words)-size+1):][:size], " ")
				crops = append(crops, row)
			}
		}
	}
	return crops
}
