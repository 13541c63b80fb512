package zoo

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/engine"
	"github.com/sentizoo/sentizoo/registry"
)

// TrainOptions say what to train on, and how.
type TrainOptions struct {
	Data   Data            // the role "train"
	Target Data            // the role "target": text from the domain to adapt to
	Dev    Data            // validation rows, in place of a split of Data
	Roles  map[string]Data // any other roles that the config names

	Set    []string // changes to the config, such as "model.cnn.filters=64"
	Labels []string // renames the labels of Data and Dev, such as "1=positive"
	Epochs int      // of the last stage of gradient descent, if not 0
	From   *Model   // a model whose vocabulary and weights training starts from

	Backend string    // "cuda", "cpu" or "go"; by default the best there is
	Notes   io.Writer // where progress goes; nil is silent

	// Cache is a folder for finished stages and checkpoints. With one, a run that was stopped resumes
	// when it is started again, and configs that begin alike share their first stages.
	Cache string
	// Fresh trains every stage from its start, whatever the cache holds.
	Fresh bool
}

// Train trains a built-in config, or the one in a YAML file.
func Train(ctx context.Context, configName string, o TrainOptions) (*Model, error) {
	c, err := config.Load(configName, o.Set...)
	if err != nil {
		return nil, err
	}
	if o.Epochs < 0 {
		return nil, fmt.Errorf("epochs: want at least 1, got %d", o.Epochs)
	}
	for _, name := range slices.Backward(c.Run) {
		if stage := c.Stages[name]; stage.Step.Impl == nil {
			stage.Epochs = cmp.Or(o.Epochs, stage.Epochs)
			break
		}
	}
	if len(o.Labels) > 0 {
		c.Declare(config.Train).Labels = o.Labels
	}
	options := engine.Options{Data: map[registry.Role]engine.Source{}, Backend: o.Backend, Notes: o.Notes, Cache: o.Cache, Fresh: o.Fresh}
	roles := map[string]Data{"train": o.Data, "target": o.Target, "dev": o.Dev}
	maps.Copy(roles, o.Roles)
	for name, d := range roles {
		if d.source != nil {
			options.Data[registry.Role(name)] = d.source
		}
	}
	if o.From != nil {
		options.From = o.From.engine
	}
	m, err := engine.Train(ctx, c, options)
	if err != nil {
		return nil, err
	}
	return &Model{m}, nil
}
