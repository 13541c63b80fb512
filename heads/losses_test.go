package heads_test

import (
	"math"
	"slices"
	"testing"

	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/engine"
	"github.com/sentizoo/sentizoo/internal/fixture"
	"github.com/sentizoo/sentizoo/registry"
	_ "github.com/sentizoo/sentizoo/zoo" // the built-in plugins
)

// probe holds a small TextCNN without dropout at its first step.
func probe(t *testing.T, set ...string) *engine.Probe {
	t.Helper()
	return fixture.Probe(t, check.Must(config.Load("textcnn", append([]string{
		"model={embed: {dim: 5}, cnn: {filters: 2}, label: {dropout: 0}}", "data.train.validation=0",
	}, set...)...)), check.Backends()[0])
}

// alone makes a loss the only one that has a say.
func alone(loss string) []string {
	return []string{"stages.fit.losses={label: {weight: 1e-30}, tested: " + loss + "}"}
}

func values(t *testing.T, p *engine.Probe, role registry.Role, layer registry.Ref) (rows [][]float64) {
	for _, row := range check.Must(p.Evaluate(t.Context(), p.Training(role), layer)) {
		rows = append(rows, fixture.Wide(row))
	}
	return rows
}

func checkLoss(t *testing.T, p *engine.Probe, want float64) {
	t.Helper()
	got, _ := p.Gradient()
	check.Close(t, "loss", []float64{got}, []float64{want}, 1e-5*(1+want))
}

func softmax(logits []float64) []float64 {
	total, p := 0.0, make([]float64, len(logits))
	for _, logit := range logits {
		total += math.Exp(logit)
	}
	for i, logit := range logits {
		p[i] = math.Exp(logit) / total
	}
	return p
}

func mean(rows [][]float64) []float64 {
	m := make([]float64, len(rows[0]))
	for _, row := range rows {
		for j, v := range row {
			m[j] += v / float64(len(rows))
		}
	}
	return m
}

func distance(a, b []float64) (square float64) {
	for j := range a {
		square += (a[j] - b[j]) * (a[j] - b[j])
	}
	return square
}

func TestCrossEntropy(t *testing.T) {
	for options, weights := range map[string][]float64{"class_weights: [3, 0.5]": {3, 0.5}, "balance: true": {5.0 / 6, 5.0 / 4}} {
		p, want := probe(t, "stages.fit.losses.label={smoothing: 0.2, "+options+"}"), 0.0
		for i, logits := range values(t, p, "train", "label") {
			class, q := p.Training("").Classes["label"][i], softmax(logits)
			want -= weights[class] * (0.9*math.Log(q[class]) + 0.1*math.Log(q[1-class])) / 5
		}
		checkLoss(t, p, want)
	}
}

func TestLinearMMD(t *testing.T) {
	p := probe(t, alone("{type: mmd, of: [cnn]}")...)
	checkLoss(t, p, distance(mean(values(t, p, "train", "cnn")), mean(values(t, p, "target", "cnn"))))
}

func TestGaussianMMD(t *testing.T) {
	p := probe(t, alone("{type: mmd, of: [cnn], kernel: gaussian, scales: [0.5, 2]}")...)
	source, target := values(t, p, "train", "cnn"), values(t, p, "target", "cnn")
	var distances []float64
	for i, a := range slices.Concat(source, target) {
		for _, b := range slices.Concat(source, target)[:i] {
			distances = append(distances, distance(a, b))
		}
	}
	slices.Sort(distances)
	median := distances[(len(distances)-1)/2]
	kernel := func(x, y [][]float64) (total float64) {
		for _, a := range x {
			for _, b := range y {
				total += math.Exp(-distance(a, b)/(0.5*median)) + math.Exp(-distance(a, b)/(2*median))
			}
		}
		return total / float64(2*len(x)*len(y))
	}
	checkLoss(t, p, kernel(source, source)+kernel(target, target)-2*kernel(source, target))
}

func TestMMDOfDegenerateBatches(t *testing.T) {
	for _, kernel := range []string{"linear", "gaussian"} {
		for _, batch := range []string{"1", "8"} {
			p := probe(t, append(alone("{type: mmd, of: [cnn], kernel: "+kernel+"}"), "stages.fit.batch="+batch)...)
			table, _ := p.Weight("embed/table")
			clear(table.Values) // every text now has the same features
			p.SetWeight("embed/table", table)
			checkLoss(t, p, 0)
			_, gradients := p.Gradient()
			for name, gradient := range gradients {
				check.Close(t, name, gradient, make([]float64, len(gradient)), 1e-3)
			}
		}
	}
}

func TestKLAlignment(t *testing.T) {
	p := probe(t, alone("{type: kl_alignment, of: [cnn]}")...)
	source, target, want := softmax(mean(values(t, p, "train", "cnn"))), softmax(mean(values(t, p, "target", "cnn"))), 0.0
	for j := range source {
		want += source[j]*math.Log(source[j]/target[j]) + target[j]*math.Log(target[j]/source[j])
	}
	checkLoss(t, p, want)
}

// slope is the loss's derivative in one value of a weight, by central differences.
func slope(p *engine.Probe, name string, i int) float64 {
	const step = 1e-2
	at := func(move float32) float64 {
		w, _ := p.Weight(name)
		w.Values[i] += move
		p.SetWeight(name, w)
		loss, _ := p.Gradient()
		return loss
	}
	up, down := at(step), at(-2*step)
	at(step)
	return (up - down) / (2 * step)
}

func TestAdversaryReversesOnlyTheFeaturesGradient(t *testing.T) {
	p := probe(t, alone("{type: adversary, of: [cnn], hidden: 4, reversal: 3, ramp: 2}")...)
	_, gradients := p.Gradient()
	lambda := 3 * math.Tanh(0.5) // a probe stands halfway through the stage
	for name, factor := range map[string]float64{"loss:tested/logit/bias": 1, "cnn/width_3/bias": -lambda} {
		if gradients[name][0] == 0 {
			t.Errorf("%s has no gradient", name)
		}
		check.Close(t, name, gradients[name][:1], []float64{factor * slope(p, name, 0)}, 1e-3)
	}
}

func TestLearnedWeights(t *testing.T) {
	plain, _ := probe(t).Gradient()
	p := probe(t, "stages.fit.combine.type=learned_weights")
	s := fixture.Matrix(p, "loss:/label")[0][0]
	checkLoss(t, p, math.Exp(-s)*plain+s)
}
