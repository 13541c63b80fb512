package backbones_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/engine"
	"github.com/sentizoo/sentizoo/internal/fixture"
	_ "github.com/sentizoo/sentizoo/zoo" // the built-in plugins
)

// The tests here compare each backbone with its formula, written as plain float64 loops over one text.

type (
	vector = []float64
	matrix = []vector
)

// A reference gives the weights of the model under test.
type reference struct{ *engine.Probe }

func (r reference) weight(name string) matrix { return fixture.Matrix(r.Probe, name) }

// compare checks the pooled value of the layer "cnn" in a variant of textcnn, on every backend.
func compare(t *testing.T, formula func(r reference, x matrix) vector, set ...string) {
	fixture.BothWays(t, func(t *testing.T) {
		for _, backend := range check.Backends() {
			c := check.Must(config.Load("textcnn", append(set, "model.embed.dim=5", "data.train.validation=0")...))
			r := reference{fixture.Probe(t, c, backend)}
			b, table := r.Training(""), r.weight("embed/table")
			got := check.Must(r.Evaluate(t.Context(), b, "cnn"))
			for i, tokens := range b.Tokens["words"] {
				var x matrix
				for _, id := range tokens.IDs {
					x = append(x, table[id])
				}
				check.Close(t, backend, got[i], formula(r, x), 1e-5)
			}
		}
	})
}

func TestTextCNN(t *testing.T) {
	convolve := func(r reference, x matrix) (features vector) {
		for _, width := range []int{2, 5} {
			name := fmt.Sprint("cnn/width_", width)
			w := r.weight(name + "/weight")
			for f, bias := range r.weight(name + "/bias")[0] {
				top := 0.0 // the ReLU
				for t := range x {
					sum := bias
					for k := range width {
						if at := t + k - (width-1)/2; at >= 0 && at < len(x) {
							for d, v := range x[at] {
								sum += v * w[d][k*3+f]
							}
						}
					}
					top = max(top, sum)
				}
				features = append(features, top)
			}
		}
		return features
	}
	small := "model.cnn={widths: [2, 5], filters: 3}"
	t.Run("distinct rows from the host", func(t *testing.T) { compare(t, convolve, small) })
	t.Run("dense states", func(t *testing.T) { compare(t, convolve, small, "model.embed.type=transformer_embedding") })
}

func affine(x vector, w matrix, bias vector) vector {
	y := slices.Clone(bias)
	for i, v := range x {
		for j := range y {
			y[j] += v * w[i][j]
		}
	}
	return y
}

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// A layer maps a text's states to new ones, with the weights under a prefix.
type layer func(r reference, prefix string, x matrix) matrix

// stacked is the mean state of two bidirectional layers.
func stacked(l layer) func(reference, matrix) vector {
	reversed := func(x matrix) matrix {
		x = slices.Clone(x)
		slices.Reverse(x)
		return x
	}
	return func(r reference, x matrix) vector {
		for _, name := range []string{"cnn/layer_0", "cnn/layer_1"} {
			forwards, backwards := l(r, name+"/", x), reversed(l(r, name+"_backwards/", reversed(x)))
			x = nil
			for t := range forwards {
				x = append(x, slices.Concat(forwards[t], backwards[t]))
			}
		}
		mean := make(vector, len(x[0]))
		for _, state := range x {
			for j, v := range state {
				mean[j] += v / float64(len(x))
			}
		}
		return mean
	}
}

const dim = 4

// recurrent steps through a text with a cell for one unit, which has two numbers of state besides h.
func recurrent(cell func(i, f, z, o float64, c, n *float64) (h float64)) layer {
	return func(r reference, prefix string, x matrix) (states matrix) {
		h, c, n := make(vector, dim), make(vector, dim), make(vector, dim)
		for _, input := range x {
			g := affine(h, r.weight(prefix+"recurrent"), affine(input, r.weight(prefix+"input"), r.weight(prefix + "bias")[0]))
			h = make(vector, dim)
			for j := range h {
				h[j] = cell(g[j], g[dim+j], g[2*dim+j], g[3*dim+j], &c[j], &n[j])
			}
			states = append(states, h)
		}
		return states
	}
}

func TestLSTM(t *testing.T) {
	compare(t, stacked(recurrent(func(i, f, z, o float64, c, _ *float64) float64 {
		*c = sigmoid(f)**c + sigmoid(i)*math.Tanh(z)
		return sigmoid(o) * math.Tanh(*c)
	})), "model.cnn={type: lstm, dim: 4, layers: 2, bidirectional: true}")
}

// In float64 these texts need no stabiliser, so this is equations 1 to 7 as printed.
func TestSLSTM(t *testing.T) {
	compare(t, stacked(recurrent(func(i, f, z, o float64, c, n *float64) float64 {
		*c, *n = sigmoid(f)**c+math.Exp(i)*math.Tanh(z), sigmoid(f)**n+math.Exp(i)
		return sigmoid(o) * *c / *n
	})), "model.cnn={type: xlstm, dim: 4, layers: 2, bidirectional: true}")
}

// The parallel form must equal the step-by-step one: C ← fC + i·vkᵀ, n ← fn + i·k, h = o·Cq / max(|nᵀq|, 1).
func TestMLSTM(t *testing.T) {
	const heads, size = 2, dim / 2
	compare(t, stacked(func(r reference, prefix string, x matrix) (states matrix) {
		var memory [heads][size][size]float64
		var normaliser [heads][size]float64
		for _, input := range x {
			project := func(name string) vector {
				return affine(input, r.weight(prefix+name+"/weight"), r.weight(prefix + name + "/bias")[0])
			}
			q, k, v, o, h := project("query"), project("key"), project("value"), project("output"), make(vector, dim)
			for head := range heads {
				i, f, at, overlap := math.Exp(project("input")[head]), sigmoid(project("forget")[head]), head*size, 0.0
				for a := range size {
					key := k[at+a] / math.Sqrt(size)
					normaliser[head][a] = f*normaliser[head][a] + i*key
					overlap += normaliser[head][a] * q[at+a]
					for b := range size {
						memory[head][b][a] = f*memory[head][b][a] + i*v[at+b]*key
						h[at+b] += memory[head][b][a] * q[at+a]
					}
				}
				for b := range size {
					h[at+b] *= sigmoid(o[at+b]) / max(math.Abs(overlap), 1)
				}
			}
			states = append(states, h)
		}
		return states
	}), "model.cnn={type: xlstm, cell: mlstm, dim: 4, heads: 2, layers: 2, bidirectional: true}")
}
