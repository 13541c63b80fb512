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

func TestCropsAreShortExcerpts(t *testing.T) {
	text := "a b c d e f g h i j k l m n o p q r s t"
	crops := Crops([]data.Row{{Text: text}, {Text: "too short"}}, 50, random(1))
	for _, crop := range crops {
		if n := len(strings.Fields(crop.Text)); n < 3 || n > 10 || !strings.Contains(text, crop.Text) {
			t.Errorf("%q is no excerpt of 3 to 10 words", crop.Text)
		}
	}
	if len(crops) < 10 {
		t.Errorf("only %d crops", len(crops))
	}
}
