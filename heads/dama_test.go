package heads_test

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/internal/fixture"
	"github.com/sentizoo/sentizoo/zoo"
)

func TestDomainAttention(t *testing.T) {
	p := probe(t, "model={attention: {type: domain_attention, in: [embed], query: cnn}, label: {in: [attention]}}")
	table, queries := fixture.Matrix(p, "embed/table"), values(t, p, "train", "cnn")
	flat := func(name string) []float64 { return slices.Concat(fixture.Matrix(p, "attention/"+name)...) }
	w, bias := slices.Concat(flat("query"), flat("state")), flat("bias")[0]
	for i, got := range values(t, p, "train", "attention") {
		ids, want := p.Training("").Tokens["words"][i].IDs, make([]float64, len(got))
		var scores []float64
		for _, id := range ids {
			scores = append(scores, max(0, floats.Dot(w, slices.Concat(queries[i], table[id]))+bias))
		}
		for at, weight := range softmax(scores) {
			floats.AddScaled(want, weight, table[ids[at]])
		}
		check.Close(t, "pooled", got, want, 1e-5)
	}
}

// With a linear domain classifier on the mean embedding, ∇ₓL is W·(p − y)/length for every token.
func TestModulation(t *testing.T) {
	p := probe(t, "stages.fit.losses.domain={type: cross_entropy, of: domain}", `model={cnn: {in: [modulate]},
		modulate: {type: domain_modulation, in: [embed], bound: 7}, domain: {type: classifier, in: [modulate], column: domain}}`)
	w, bias := fixture.Matrix(p, "domain/logits/weight"), fixture.Matrix(p, "domain/logits/bias")[0]
	u, scale := fixture.Matrix(p, "modulate/u")[0], fixture.Matrix(p, "modulate/scale")[0]
	b := p.Training("")
	for _, given := range []bool{true, false} {
		if !given {
			b.Classes["domain"] = slices.Repeat([]int32{-1}, b.Size)
		}
		modulated := values(t, p, "train", "modulate")
		for i, x := range values(t, p, "train", "embed") {
			logits := slices.Clone(bias)
			for j, v := range x {
				floats.AddScaled(logits, v, w[j])
			}
			domain, miss := int(b.Classes["domain"][i]), softmax(logits)
			if !given {
				domain = floats.MaxIdx(logits)
			}
			miss[domain]--
			lambda := 7 * math.Max(-1, math.Min(u[domain], 1)) * scale[domain]
			for j := range x {
				x[j] += lambda * floats.Dot(w[j], miss) / float64(len(b.Tokens["words"][i].IDs))
			}
			check.Close(t, "x + δ", modulated[i], x, 1e-5)
		}
	}
}

var smallDAM = []string{"model={embed: {dim: 8}, domain_states: {dim: 6}, sentiment: {dim: 6}}", "stages.fit={learning_rate: 0.02, batch: 16}"}

func TestDAMAIsNoWorseThanDAMOnAnyDomain(t *testing.T) {
	var train, dev []zoo.Row
	for i, row := range fixture.Reviews() {
		if i%8 < 5 {
			train = append(train, row)
		} else {
			dev = append(dev, row)
		}
	}
	notes := &bytes.Buffer{}
	o := zoo.TrainOptions{Data: zoo.Rows(train), Dev: zoo.Rows(dev), Backend: "go", Cache: t.TempDir(), Set: smallDAM, Notes: notes}
	dam := check.Must(zoo.Train(t.Context(), "dam", o))
	o.Set = append(o.Set, "stages.modulate.learning_rate=0.5")
	dama := check.Must(zoo.Train(t.Context(), "dama", o))
	for _, want := range []string{"stage fit: taken from the cache", "λ scaled", "electronics"} {
		if !strings.Contains(notes.String(), want) {
			t.Errorf("the notes lack %q:\n%s", want, notes)
		}
	}
	before, after := check.Must(dam.Evaluate(t.Context(), o.Dev)), check.Must(dama.Evaluate(t.Context(), o.Dev))
	for _, domain := range dam.Domains() {
		if was, is := before.Domains[domain].Accuracy, after.Domains[domain].Accuracy; is < was || was == 0 {
			t.Errorf("%s: from %v to %v", domain, was, is)
		}
	}

	rows := []zoo.Row{{Text: "The kettle leaks."}, {Text: "The kettle leaks.", Domain: "Books"}}
	plain, modulated := check.Must(dam.PredictRows(t.Context(), rows)), check.Must(dama.PredictRows(t.Context(), rows))
	check.Equal(t, "predicted domains", []string{modulated[0].Domain, modulated[1].Domain}, []string{plain[0].Domain, plain[0].Domain})
	_, err := dama.PredictRows(t.Context(), []zoo.Row{{Text: "fine", Domain: "toys"}})
	check.Fails(t, err, `unknown domain "toys"`, "books, electronics, kitchen")
}

func TestDAMAOnOtherBackbones(t *testing.T) {
	for name, model := range map[string]string{
		"textcnn":     "{domain_states: {type: textcnn, filters: 2}, sentiment: {type: textcnn, in: [modulate], filters: 2}, attention: null, label: {in: [sentiment, domain_states]}}",
		"transformer": "{domain_states: {type: transformer, dim: 8, inner: 8}, sentiment: {type: transformer, dim: 8, inner: 8}}",
	} {
		m, err := zoo.Train(t.Context(), "dama", zoo.TrainOptions{Data: zoo.Rows(fixture.Reviews()), Backend: "go", Set: []string{
			"model=" + model, "model.embed.dim=8", "stages.fit.epochs=1",
		}})
		check.OK(t, err)
		check.Equal(t, name+" stages", len(m.Record().Stages), 3)
		if p := check.Must(m.Predict(t.Context(), []string{"A fine book."}))[0]; !slices.Contains(m.Domains(), p.Domain) {
			t.Errorf("%s predicts the domain %q", name, p.Domain)
		}
	}
}

func TestDAMNeedsDomains(t *testing.T) {
	for domain, want := range map[string]string{"": "has no domain", "books": `every row has the domain "books"`} {
		rows := fixture.Reviews()
		for i := range rows {
			rows[i].Domain = domain
		}
		_, err := zoo.Train(t.Context(), "dam", zoo.TrainOptions{Data: zoo.Rows(rows)})
		check.Fails(t, err, "reviews.csv", want)
	}
}
