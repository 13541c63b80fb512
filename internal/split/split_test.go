package split

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/internal/data"
)

func random(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func TestHoldOutIsStratifiedAndKeepsCopiesTogether(t *testing.T) {
	var rows []data.Row
	for i := range 1200 { // sorted by domain, then by label; each text is there twice
		text := fmt.Sprintf([]string{"text %d", "Text, %d!"}[i%2], i/2)
		rows = append(rows, data.Row{Text: text, Domain: fmt.Sprint(i / 600), Label: fmt.Sprint(i%600 < 200)})
	}
	training, validation := HoldOut(rows, 0.1, random(1))
	check.Equal(t, "all rows, once", []int{len(training) + len(validation), len(slices.Compact(slices.Sorted(slices.Values(slices.Concat(training, validation)))))}, []int{1200, 1200})
	strata := map[string]int{}
	for _, i := range validation {
		if strata[rows[i].Domain+rows[i].Label]++; !slices.Contains(validation, i^1) {
			t.Errorf("row %d is held out without its copy", i)
		}
	}
	check.Equal(t, "strata", strata, map[string]int{"0true": 20, "0false": 40, "1true": 20, "1false": 40})
	if _, other := HoldOut(rows, 0.1, random(2)); slices.Equal(other, validation) {
		t.Error("another seed gives the same split")
	}
}

func TestBalancedSample(t *testing.T) {
	rows := slices.Concat(slices.Repeat([]data.Row{{Label: "a"}}, 20), slices.Repeat([]data.Row{{Label: "b"}}, 3))
	check.Equal(t, "the smallest class decides", check.Must(Sample(rows, 0, true, random(1))), rows[17:])
	_, err := Sample(rows, 8, true, random(1))
	check.Fails(t, err, "needs 4 rows labelled b", "only 3")
}

func TestFoldsCoverEveryRowOnceAndKeepCopiesTogether(t *testing.T) {
	var rows []data.Row
	for i := range 60 {
		rows = append(rows, data.Row{Text: fmt.Sprint("Text ", i/2, strings.Repeat("!", i%2)), Label: fmt.Sprint(i / 30)})
	}
	var all []int
	for fold := range 5 {
		kept, held := Fold(rows, fold, 5, random(1))
		check.Equal(t, "held rows that are not kept", len(Without(Pick(rows, held), Pick(rows, kept))), 12)
		check.Equal(t, "labels", rows[held[5]].Label+rows[held[6]].Label, "01")
		all = append(all, held...)
	}
	check.Equal(t, "rows", len(slices.Compact(slices.Sorted(slices.Values(all)))), 60)
}

func TestCropsAreDistinctShortSentences(t *testing.T) {
	rows := []data.Row{
		{Text: "It cost $1.50! Why?! " + strings.Repeat("on and ", 40) + "on. No stop\nat all"}, {Text: "Why?! 很好。不贵！"}, {Text: "Only one."},
	}
	var texts []string
	for _, crop := range Crops(rows, 9, random(1)) {
		texts = append(texts, crop.Text)
	}
	slices.Sort(texts)
	check.Equal(t, "crops", texts, []string{"It cost $1.50!", "No stop", "Why?!", "at all", "不贵！", "很好。"})
	check.Equal(t, "crops with one for each text", len(Crops(rows, 1, random(1))), 2)
}
