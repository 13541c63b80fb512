package heads

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/data"
	"github.com/sentizoo/sentizoo/internal/engine"
	"github.com/sentizoo/sentizoo/internal/fixture"
	"github.com/sentizoo/sentizoo/nn"
	"github.com/sentizoo/sentizoo/registry"
)

// unmasked has the head predict every token of the text from the input as it is, as golden.json does.
type unmasked struct{ MaskedLM }

func (u *unmasked) Loss(p registry.Pass) *graph.Node {
	answers := p.Feed("answers", func(b *registry.Batch) []registry.Array {
		t := b.Tokens["pieces"][0]
		return []registry.Array{registry.PerToken(slices.Concat(slices.Repeat([]int32{-1}, t.Head), t.Body(), slices.Repeat([]int32{-1}, t.Tail)), -1)}
	})[0]
	loss := nn.CrossEntropy(u.Logits(p, p.Get(u.Of).States(), 0), answers)
	return graph.Div(graph.ReduceAllSum(loss), graph.ReduceAllSum(graph.ConvertDType(graph.IsNonNegative(answers), loss.DType())))
}

func init() {
	registry.Register(registry.Losses, "unmasked", "", func() registry.Loss { return &unmasked{MaskedLM{activation: "gelu"}} })
}

func TestMaskedLMHeadMatchesTransformers(t *testing.T) {
	for _, family := range []string{"bert", "roberta", "xlm-roberta", "albert", "distilbert"} {
		dir := filepath.Join("../testdata/checkpoints", family+"-mlm")
		var golden struct {
			Rows []struct {
				Text string
				Loss float64
			}
		}
		check.OK(t, json.Unmarshal(check.Must(os.ReadFile(filepath.Join(dir, "golden.json"))), &golden))
		c := check.Must(config.Load("roberta-multistep", "checkpoint="+dir, "model.encoder={dropout: 0, attention_dropout: 0}",
			"stages.language.losses.language={type: unmasked, of: encoder, tie: embed.table}"))
		p := check.Must(engine.NewProbe(t.Context(), c, engine.Options{Backend: "go", Data: map[registry.Role]engine.Source{
			"train": fixture.Source(fixture.Rows()), "target": fixture.Source([]data.Row{{Text: golden.Rows[0].Text}}),
		}}))
		loss, _ := p.Gradient()
		check.Close(t, family, []float64{loss}, []float64{golden.Rows[0].Loss}, 1e-4)
	}
}

type thousand struct{ registry.Encoder }

func (thousand) Size() int                    { return 1000 }
func (thousand) Special(string) (int32, bool) { return 999, true }

func TestMasking(t *testing.T) {
	text := registry.Tokens{IDs: slices.Concat([]int32{1}, slices.Repeat([]int32{7}, 50), []int32{2, 3}), Head: 1, Tail: 2}
	b := &registry.Batch{Size: 400, Tokens: map[registry.Ref][]registry.Tokens{"in": slices.Repeat([]registry.Tokens{text}, 400)}}
	m := &MaskedLM{Rate: 0.15}
	masked, places, answers := m.mask(b, "in", thousand{})
	before, after, counts := b.IDs("in"), masked.IDs("in"), map[int32]float64{}
	for i, place := range places {
		check.Equal(t, "the answer, which is never a special token", [2]int32{answers[i], before[place]}, [2]int32{7, 7})
		counts[after[place]] += 1 / float64(len(places))
		after[place] = 7
	}
	check.Equal(t, "tokens that were not chosen", after, before)
	check.Close(t, "shares chosen, masked and kept", []float64{float64(len(places)) / 20000, counts[999], counts[7]}, []float64{0.15, 0.8, 0.1}, 0.02)
	b.Seed++
	if _, again, _ := m.mask(b, "in", thousand{}); slices.Equal(again, places) {
		t.Error("the next batch has the same masks")
	}
}
