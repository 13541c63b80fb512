package heads

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sentizoo/sentizoo/internal/parallel"
	"github.com/sentizoo/sentizoo/internal/split"
	"github.com/sentizoo/sentizoo/registry"
)

// FineTune is the second stage of CNN_FT: SGD on a classifier's last layer alone, with k labelled texts
// whose features are computed once. If cross-validation finds that worse than the layer as it is, the
// layer stays.
type FineTune struct {
	Of           registry.Ref `doc:"The classifier."`
	K            int          `doc:"The labelled texts to use, the same number of each class. -1 uses every row, and 0 none." min:"-1"`
	Epochs       int          `doc:"Passes over them." min:"1"`
	LearningRate float64      `doc:"The first epoch's rate, on standardised features. It falls linearly." min:"0"`
	Decay        float64      `doc:"The L2 penalty on the change to the weights, against the summed loss." min:"0"`
	Folds        int          `doc:"Of the cross-validation." min:"2" max:"100"`

	rows []int
}

func init() {
	registry.Register(registry.Steps, "fine_tune", "CNN_FT's second stage: trains a classifier's last layer on a few labelled texts.",
		func() registry.Step {
			return &FineTune{Of: "label", K: -1, Epochs: 20, LearningRate: 0.1, Decay: 0.1, Folds: 5}
		})
}

// Supervises names the classifier, unless no label is used.
func (f *FineTune) Supervises() registry.Ref {
	if f.K == 0 {
		return ""
	}
	return f.Of
}

// Prepare draws the k texts.
func (f *FineTune) Prepare(_ context.Context, h registry.Host) (err error) {
	if f.K == 0 {
		return nil
	}
	if _, ok := h.Layer(f.Of).(*Classifier); !ok {
		return fmt.Errorf("%s must be a layer of type classifier", f.Of)
	}
	b := h.Training("")
	if f.K > b.Size {
		return fmt.Errorf("k is %d, but there are only %d labelled rows", f.K, b.Size)
	}
	_, classes := h.Layer(f.Of).(registry.Classifier).Labels()
	names := make([]string, b.Size) // with no k, all rows count as one class
	for i, class := range b.Classes[f.Of] {
		if f.K > 0 {
			names[i] = classes[class]
		}
	}
	if f.rows, err = split.Evenly(names, max(f.K, 0), h.Rand()); err == nil && len(f.rows) < 2 {
		err = errors.New("fine-tuning needs at least 2 labelled rows")
	}
	return err
}

// Run prints the accuracy before and after, and keeps the better layer.
func (f *FineTune) Run(ctx context.Context, h registry.Host) error {
	if f.K == 0 {
		return note(h, "k is 0, so the model stays as it is")
	}
	b := h.Training("").Select(f.rows)
	features, err := h.Evaluate(ctx, b, f.Of+".features")
	if err != nil {
		return err
	}
	base, err := readLastLayer(h, f.Of)
	if err != nil {
		return err
	}
	var examples []example
	for _, i := range h.Rand().Perm(b.Size) {
		examples = append(examples, example{features[i], int(b.Classes[f.Of][i])})
	}
	slices.SortStableFunc(examples, func(a, b example) int { return a.class - b.class }) // so that folds are stratified

	folds := min(f.Folds, len(examples))
	layers, right := make([]lastLayer, folds+1), make([]int, folds+1) // the last is trained on everything
	parallel.For(folds+1, 0, func(fold int) {
		var training, held []example
		for i, e := range examples {
			if i%folds == fold {
				held = append(held, e)
			} else {
				training = append(training, e)
			}
		}
		layers[fold] = base.tuned(training, f.Epochs, f.LearningRate, f.Decay, h.Rand())
		right[fold] = layers[fold].right(held)
	})
	before, after, verdict := base.right(examples), 0, "kept the base model, since adapting is worse"
	for _, n := range right {
		after += n
	}
	if after >= before {
		layers[folds].write(h, f.Of)
		verdict = "kept the adapted model"
	}
	percent := 100 / float64(len(examples))
	return note(h, "accuracy on %d texts: %.2f%% before, %.2f%% after (%d-fold cross-validation); %s",
		len(examples), percent*float64(before), percent*float64(after), folds, verdict)
}
