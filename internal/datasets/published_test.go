package datasets_test

import (
	"maps"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/sentizoo/sentizoo/internal/datasets"
)

// TestPublishedCounts reads the real sets, from the folder that SENTIZOO_DATA_DIR names.
func TestPublishedCounts(t *testing.T) {
	o := datasets.Options{Dir: os.Getenv("SENTIZOO_DATA_DIR"), Cache: t.TempDir()}
	if o.Dir == "" {
		t.Skip("SENTIZOO_DATA_DIR is not set")
	}
	two := func(positive, negative int) map[string]int {
		return map[string]int{"positive": positive, "negative": negative}
	}
	three := func(positive, neutral, negative int) map[string]int {
		return map[string]int{"positive": positive, "neutral": neutral, "negative": negative}
	}
	counts := map[string]map[string]int{
		"amazon-fine-foods":                    {"1": 692, "2": 446, "3": 644, "4": 1070, "5": 4715},
		"blitzer-amazon":                       two(4000, 4000),
		"blitzer-amazon/kitchen":               two(1000, 1000),
		"chnsenticorp-hotel":                   two(5322, 2444),
		"cr":                                   two(2407, 1368),
		"fdu-mtl:train":                        two(12748, 12632),
		"fdu-mtl:test":                         two(3231, 3169),
		"fdu-mtl:unlabelled":                   {"": 30475},
		"fdu-mtl/books+MR:test":                two(202+208, 198+192),
		"ja-amazon:dev":                        three(1000, 1000, 1000),
		"ja-amazon:test":                       three(1000, 1000, 1000),
		"ja-chabsa:train":                      two(1169, 801),
		"ja-chabsa:test":                       two(501, 342),
		"ja-chabsa:aspects":                    three(4334, 258, 3131),
		"ja-knbc":                              two(436, 244),
		"ja-knbc/keitai":                       two(92, 113),
		"mr":                                   two(5331, 5331),
		"online-shopping-10-cats":              two(31728, 31046),
		"online-shopping-10-cats/book":         two(2100, 1751),
		"online-shopping-10-cats/water_heater": two(475, 100),
		"semeval14/laptops:train":              three(994, 464, 870),
		"semeval14/laptops:test":               three(341, 169, 128),
		"semeval14/restaurants:train":          three(2164, 637, 807),
		"semeval14/restaurants:test":           three(728, 196, 196),
		"sst2:train":                           two(3610, 3310),
		"sst2:dev":                             two(444, 428),
		"sst2:test":                            two(909, 912),
		"twitter-acl14:train":                  three(1561, 3127, 1560),
		"twitter-acl14:test":                   three(173, 346, 173),
		"weibo-senti-100k-sample":              two(1200, 1200),
		"weibo2018:train":                      two(5496, 4504),
		"weibo2018:test":                       two(345, 155),
		"yelp-aspect/beautyspa":                three(5056, 4793, 1823),
		"yelp-aspect/hotel":                    three(4418, 4048, 2450),
		"yelp-aspect/restaurant":               three(5209, 4944, 1744),
	}
	for spec, want := range counts {
		t.Run(spec, func(t *testing.T) {
			got := map[string]int{}
			for row, err := range datasets.Read(t.Context(), spec, o) {
				if err != nil {
					t.Fatal(err)
				}
				if !utf8.ValidString(row.Text) || strings.Contains(row.Text, "$T$") || row.Domain == "" {
					t.Fatalf("%s: bad row %+v", row.Where(), row)
				}
				got[row.Label]++
			}
			if !maps.Equal(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
}
