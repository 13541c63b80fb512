package vectors

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sentizoo/sentizoo/nn"
)

// A predictor is word2vec with negative sampling (Mikolov et al., 2013). For sentiment-aware vectors it
// is CBOW with a second task: the mean of a text's vectors predicts its class.
type predictor struct {
	Options
	in, out, classes matrix
	keep             []float32 // the chance that each word survives thinning
	noise            []int32   // words in proportion to their count to the power ¾
}

func word2vec(ctx context.Context, c Corpus, o Options) []float32 {
	r := rand.New(rand.NewPCG(o.Seed, 0))
	p := &predictor{Options: o, in: newMatrix(c.Words, o.Dim, 1/float32(o.Dim), r), out: newMatrix(c.Words, o.Dim, 0, r)}
	p.count(c)
	wordShare := float32(1)
	if o.Method == "sentiment" {
		wordShare, p.classes = float32(o.Alpha), newMatrix(int(slices.Max(c.Classes))+1, o.Dim, 0, r)
	}
	first, order := float32(cmp.Or(o.Rate, 0.025)), r.Perm(len(c.Texts)) // a file may be sorted by label
	inShards(ctx, len(order), 64, o, func(from, to int, progress float32, r *rand.Rand) {
		rate, w := first*max(1-progress, 0.004), &worker{p, r, make([]float32, o.Dim), make([]float32, o.Dim), nil}
		for _, i := range order[from:to] {
			w.thin(c.Texts[i])
			w.words(wordShare * rate)
			if o.Method == "sentiment" && c.Classes[i] >= 0 && len(w.text) > 0 {
				w.document(c.Classes[i], (1-wordShare)*rate)
			}
		}
	})
	return p.in.values
}

func (p *predictor) count(c Corpus) {
	counts, total, powers := make([]float64, c.Words), 0.0, 0.0
	for _, text := range c.Texts {
		for _, id := range text {
			counts[id]++
			total++
		}
	}
	p.keep = make([]float32, c.Words)
	for id, n := range counts {
		powers += math.Pow(n, 0.75)
		if p.keep[id] = 1; p.Sample > 0 && n > 0 {
			ratio := p.Sample * total / n
			p.keep[id] = float32(math.Sqrt(ratio) + ratio)
		}
	}
	size, reached := float64(max(1<<18, 8*c.Words)), 0.0
	for id, n := range counts {
		for reached += size * math.Pow(n, 0.75) / powers; float64(len(p.noise)) < math.Round(reached); {
			p.noise = append(p.noise, int32(id))
		}
	}
}

type worker struct {
	*predictor
	r            *rand.Rand
	mean, change []float32
	text         []int32
}

func (w *worker) thin(text []int32) {
	w.text = w.text[:0]
	for _, id := range text {
		if w.keep[id] >= 1 || w.r.Float32() < w.keep[id] {
			w.text = append(w.text, id)
		}
	}
}

// words predicts each word from the mean of its neighbours or, in skip-gram, from each of them.
func (w *worker) words(rate float32) {
	for at, word := range w.text {
		reach := 1 + w.r.IntN(w.Window)
		before, after := w.text[max(0, at-reach):at], w.text[at+1:min(at+1+reach, len(w.text))]
		if w.Method != "skipgram" {
			w.average(before, after)
			w.predict(word, w.mean, rate)
			w.move(before, after)
			continue
		}
		for _, side := range [...][]int32{before, after} {
			for _, neighbour := range side {
				w.predict(word, w.in.row(neighbour), rate)
				nn.AddScaled(w.in.row(neighbour), w.change, 1)
			}
		}
	}
}

// predict takes a step on telling a word from noise, and leaves in change what the input should move by.
func (w *worker) predict(word int32, input []float32, rate float32) {
	clear(w.change)
	for i := range 1 + w.Negative {
		target, truth := word, float32(1)
		if i > 0 {
			if target, truth = w.noise[w.r.IntN(len(w.noise))], 0; target == word {
				continue
			}
		}
		out := w.out.row(target)
		step := rate * (truth - sigmoid(nn.Inner(input, out)))
		nn.AddScaled(w.change, out, step)
		nn.AddScaled(out, input, step)
	}
}

// document takes a step on the text's class. Like the word loss, this one counts once for each word.
func (w *worker) document(class int32, rate float32) {
	w.average(w.text, nil)
	logits := make([]float32, len(w.classes.values)/w.Dim)
	for c := range logits {
		logits[c] = nn.Inner(w.mean, w.classes.row(int32(c)))
	}
	errors := nn.Probabilities(logits)
	errors[class]--
	clear(w.change)
	for c, e := range errors {
		nn.AddScaled(w.change, w.classes.row(int32(c)), -rate*float32(e))
		nn.AddScaled(w.classes.row(int32(c)), w.mean, -rate*float32(e)*float32(min(len(w.text), 100)))
	}
	w.move(w.text, nil)
}

func (w *worker) average(some, more []int32) {
	clear(w.mean)
	for _, ids := range [...][]int32{some, more} {
		for _, id := range ids {
			nn.AddScaled(w.mean, w.in.row(id), 1/float32(len(some)+len(more)))
		}
	}
}

func (w *worker) move(some, more []int32) {
	for _, ids := range [...][]int32{some, more} {
		for _, id := range ids {
			nn.AddScaled(w.in.row(id), w.change, 1)
		}
	}
}

// sigmoid looks its value up, in steps of 1/64 between −8 and 8.
func sigmoid(x float32) float32 { return sigmoids[min(max(int(x*64+512), 0), len(sigmoids)-1)] }

var sigmoids = func() (table [1024]float32) {
	for i := range table {
		table[i] = float32(1 / (1 + math.Exp(-(float64(i)-511.5)/64)))
	}
	return table
}()
