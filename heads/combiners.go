package heads

import (
	"math/rand/v2"
	"slices"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/registry"
)

func init() {
	registry.Register(registry.Combiners, "pcgrad", "Gradient surgery: drops the part of each task's gradient that opposes another's.",
		func() registry.Combiner { return &PCGrad{} })
	registry.Register(registry.Combiners, "learned_weights", "Learns how much each loss counts.",
		func() registry.Combiner { return &LearnedWeights{} })
}

// PCGrad is the method of Yu et al. (2020).
type PCGrad struct {
	registry.Sum
	Per registry.Ref `doc:"A classifier, such as that of domains. Each of its classes is then a task. If left out, each loss is."`
}

// Classifiers names the classifier that it reads.
func (c *PCGrad) Classifiers() []registry.Ref { return []registry.Ref{c.Per} }

// Tasks divides the losses, or the batch.
func (c *PCGrad) Tasks(b *registry.Batch, losses []string) (tasks []registry.Task) {
	if c.Per == "" {
		for i := range losses {
			tasks = append(tasks, registry.Task{Losses: losses[i : i+1]})
		}
		return tasks
	}
	tasks = make([]registry.Task, slices.Max(b.Classes[c.Per])+2)
	for row, class := range b.Classes[c.Per] {
		tasks[class+1].Rows = append(tasks[class+1].Rows, row)
	}
	return slices.DeleteFunc(tasks, func(t registry.Task) bool { return t.Rows == nil })
}

// Mix projects each gradient off the others that it conflicts with, in random order, and adds them up.
// A projected gradient is a combination of the original ones, so their dot products are enough.
func (c *PCGrad) Mix(dots [][]float64, r *rand.Rand) []float64 {
	shares := make([]float64, len(dots))
	for i := range dots {
		projected := make([]float64, len(dots))
		projected[i] = 1
		for _, j := range r.Perm(len(dots)) {
			dot := 0.0
			for k, share := range projected {
				dot += share * dots[k][j]
			}
			if j != i && dot < 0 {
				projected[j] -= dot / dots[j][j]
			}
		}
		for k, share := range projected {
			shares[k] += share
		}
	}
	return shares
}

// LearnedWeights replaces a loss L by e⁻ˢ·L + s, with s trained (Kendall et al., 2018). A bare
// learned factor would run to −∞.
type LearnedWeights struct {
	registry.Sum
	Losses []string     `doc:"The losses whose weights are learned. If left out, all."`
	Per    registry.Ref `doc:"A classifier, such as that of domains. Each of its classes then has its own weights."`
}

// Classifiers names the classifier that it reads.
func (c *LearnedWeights) Classifiers() []registry.Ref { return []registry.Ref{c.Per} }

// Weigh rescales a loss.
func (c *LearnedWeights) Weigh(p registry.Pass, name string, loss *Node) *Node {
	if len(c.Losses) > 0 && !slices.Contains(c.Losses, name) {
		return loss
	}
	var s *Node
	if c.Per == "" || loss.IsScalar() {
		s = Reshape(p.Weight(name, registry.Fill(0), 1))
	} else {
		_, classes := p.Layer(c.Per).(registry.Classifier).Labels()
		s = registry.Take(p.Weight(name, registry.Fill(0), len(classes)), registry.Classes(p, c.Per))
	}
	return Add(Mul(Exp(Neg(s)), loss), s)
}
