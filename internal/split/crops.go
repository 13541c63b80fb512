package split

import (
	"math/rand/v2"
	"regexp"
	"strings"

	"github.com/sentizoo/sentizoo/internal/data"
)

// longest is the most bytes in a crop: about 40 words.
const longest = 200

var sentence = regexp.MustCompile(`[\pL\pN].*?(?:[.!?]+(?:\s|$)|[。！？]+|\n|$)`)

// Crops returns up to n sentences of each text that has several. None is long, and none comes twice.
func Crops(rows []data.Row, n int, r *rand.Rand) (crops []data.Row) {
	seen := map[string]bool{}
	for _, row := range rows {
		sentences, taken := sentence.FindAllString(row.Text, -1), 0
		if len(sentences) < 2 {
			continue
		}
		for _, text := range Pick(sentences, r.Perm(len(sentences))) {
			if row.Text = strings.TrimSpace(text); taken < n && len(row.Text) <= longest && !seen[row.Text] {
				crops, seen[row.Text] = append(crops, row), true
				taken++
			}
		}
	}
	return crops
}
