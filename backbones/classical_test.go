package backbones_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/internal/fixture"
	"github.com/sentizoo/sentizoo/zoo"
)

func trained(t *testing.T, name string, source, target []zoo.Row, set ...string) *zoo.Model {
	t.Helper()
	m, err := zoo.Train(t.Context(), name, zoo.TrainOptions{
		Data: zoo.Rows(source), Target: zoo.Rows(target), Backend: "go", Set: append(set, "data.train.validation=0", "model.bag.order=1"),
	})
	check.OK(t, err)
	return m
}

// labelled reads texts of the form "label text".
func labelled(lines ...string) (rows []zoo.Row) {
	for _, line := range lines {
		label, text, _ := strings.Cut(line, " ")
		rows = append(rows, zoo.Row{Text: text, Label: label})
	}
	return rows
}

func embedding(t *testing.T, m *zoo.Model, layer, text string) vector {
	return fixture.Wide(check.Must(m.Embed(t.Context(), []zoo.Row{{Text: text}}, layer))[0])
}

func TestNaiveBayes(t *testing.T) {
	m := trained(t, "naive-bayes", labelled("a red blue", "a red red", "b blue green", "c green"), nil)
	// Prior × P(red | class) × P(green | class), with 3 words and add-one smoothing.
	want := vector{2.0 / 4 * 3 / 6 * 1 / 6, 1.0 / 4 * 1 / 5 * 2 / 5, 1.0 / 4 * 1 / 4 * 2 / 4}
	floats.Scale(1/floats.Sum(want), want)
	scores := check.Must(m.Predict(t.Context(), []string{"red green green purple"}))[0].Scores
	check.Close(t, "scores", vector{scores["a"], scores["b"], scores["c"]}, want, 1e-6)
}

func TestSelectionKeepsTheMostInformativeWords(t *testing.T) {
	rows := labelled("a the bad film", "a the bad book", "a the bad odd", "b the good film", "b the good book", "b the good fine")
	m := trained(t, "logistic-mi", rows, nil, "model.bag.select=2")
	for word, kept := range map[string]bool{"bad": true, "good": true, "the": false, "film": false, "odd": false} {
		check.Equal(t, word, floats.Norm(embedding(t, m, "bag", word), 2) > 0, kept)
	}
}

// At the least squares solution, the error is uncorrelated with the input. For mSDA that must hold over
// every way to drop features, which for three of them can be listed.
func TestMSDAIsTheBestDenoiser(t *testing.T) {
	const noise = 0.3
	texts, words := []string{"x y", "x", "y z", "x y z", "z", "x y"}, []string{"x", "y", "z"}
	m := trained(t, "msda", labelled("a "+texts[0], "b "+texts[1], "a "+texts[2]), labelled(" "+texts[3], " "+texts[4], " "+texts[5]),
		"model.shared={order: 1, layers: 2, noise: 0.3, ridge: 0}")
	restored := func(text string) (linear vector) {
		for _, v := range embedding(t, m, "shared", text)[:3] {
			linear = append(linear, math.Atanh(v))
		}
		return linear
	}
	moments := map[string][2]vector{} // for each input feature: Σ input·output, and Σ input·truth by word
	for _, text := range texts {
		for dropped := range 8 {
			chance, left := 1.0, []string{"constant"}
			for i, word := range words {
				if dropped>>i&1 == 1 {
					chance *= noise
				} else if chance *= 1 - noise; strings.Contains(text, word) {
					left = append(left, word)
				}
			}
			output := restored(strings.Join(left, " "))
			for _, input := range left {
				if moments[input][0] == nil {
					moments[input] = [2]vector{make(vector, 3), make(vector, 3)}
				}
				floats.AddScaled(moments[input][0], chance, output)
				for i, word := range words {
					if strings.Contains(text, word) {
						moments[input][1][i] += chance
					}
				}
			}
		}
	}
	for input, pair := range moments { // the outputs are in the order of their hashes
		check.Close(t, input, slices.Sorted(slices.Values(pair[0])), slices.Sorted(slices.Values(pair[1])), 1e-4)
	}
}

func TestSCLPutsCorrespondingWordsTogether(t *testing.T) {
	var source, target []string
	for i := range 20 {
		source = append(source, fmt.Sprint("b good gripping s", i), fmt.Sprint("a bad dull s", i))
		target = append(target, fmt.Sprint(" good sturdy t", i), fmt.Sprint(" bad leaky t", i))
	}
	for _, name := range []string{"scl", "scl-mi"} {
		m := trained(t, name, labelled(source...), labelled(target...), "model.shared={order: 1, size: 6, ridge: 1}")
		cosine := func(a, b string) float64 {
			x, y := embedding(t, m, "shared", a), embedding(t, m, "shared", b)
			return floats.Dot(x, y) / floats.Norm(x, 2) / floats.Norm(y, 2)
		}
		if alike, opposed := cosine("gripping", "sturdy"), cosine("gripping", "leaky"); alike < 0.99 || opposed > 0.1 {
			t.Errorf("%s: the cosines are %.2f for words that correspond, and %.2f for opposites", name, alike, opposed)
		}
	}
}
