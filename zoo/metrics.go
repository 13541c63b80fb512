package zoo

import (
	"slices"

	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/data"
)

// Metrics are scores between 0 and 1. Precision, recall and F1 are means over the classes that occur
// in the data or in the predictions.
type Metrics struct {
	Rows      int     `json:"rows"`
	Accuracy  float64 `json:"accuracy"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	MacroF1   float64 `json:"macro_f1"`
}

// Class holds the scores of one label.
type Class struct {
	Rows      int     `json:"rows"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`

	predicted int
}

// A confusion counts rows by their right class, then by the predicted one.
type confusion [][]int

func newConfusion(labels []string) confusion {
	c := make(confusion, len(labels))
	for i := range c {
		c[i] = make([]int, len(labels))
	}
	return c
}

func (c confusion) class(i int) (class Class) {
	for j := range c {
		class.Rows += c[i][j]
		class.predicted += c[j][i]
	}
	class.Precision, class.Recall = ratio(c[i][i], class.predicted), ratio(c[i][i], class.Rows)
	class.F1 = ratio(2*c[i][i], class.Rows+class.predicted)
	return class
}

func (c confusion) metrics() (m Metrics) {
	right, present := 0, 0
	for i := range c {
		if class := c.class(i); class.Rows+class.predicted > 0 {
			m.Rows, right, present = m.Rows+class.Rows, right+c[i][i], present+1
			m.Precision, m.Recall, m.MacroF1 = m.Precision+class.Precision, m.Recall+class.Recall, m.MacroF1+class.F1
		}
	}
	m.Accuracy = ratio(right, m.Rows)
	m.Precision, m.Recall, m.MacroF1 = ratio(m.Precision, present), ratio(m.Recall, present), ratio(m.MacroF1, present)
	return m
}

func ratio[T int | float64](part T, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

// byDomain holds a confusion for each domain, however its name is spelt.
type byDomain map[string]*domainCounts

type domainCounts struct {
	confusion
	spellings map[string]int
}

func (b byDomain) add(domain string, labels []string, right, predicted int) {
	if domain == "" {
		return
	}
	key := data.LabelKey(domain)
	if b[key] == nil {
		b[key] = &domainCounts{newConfusion(labels), map[string]int{}}
	}
	b[key].spellings[domain]++
	b[key].confusion[right][predicted]++
}

// name is the commonest spelling.
func (d *domainCounts) name() string {
	return slices.MaxFunc(config.Names(d.spellings), func(a, b string) int { return d.spellings[a] - d.spellings[b] })
}
