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

	// Exclude holds texts, such as those of a test set, that are dropped from every role.
	Exclude Data

	Set     []string // changes to the config, such as "model.cnn.filters=64"
	Labels  []string // renames the labels of Data, Dev and Target, such as "1=positive"
	Epochs  int      // of the last stage of gradient descent, if not 0
	From    *Model   // a model whose vocabulary and weights training starts from
	Teacher *Model   // a model whose answers a distill loss learns from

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
	options := engine.Options{Data: o.sources(), Exclude: o.Exclude.source, Backend: o.Backend, Notes: o.Notes, Cache: o.Cache, Fresh: o.Fresh}
	if o.Teacher != nil {
		options.Teacher = o.Teacher.engine
	}
	if o.From != nil {
		options.From = o.From.engine
		if err := adopt(c, options); err != nil {
			return nil, err
		}
	}
	if err := o.apply(c); err != nil {
		return nil, err
	}
	m, err := engine.Train(ctx, c, options)
	if err != nil {
		return nil, err
	}
	return &Model{engine: m}, nil
}

func (o TrainOptions) sources() map[registry.Role]engine.Source {
	roles := map[string]Data{"train": o.Data, "target": o.Target, "dev": o.Dev}
	maps.Copy(roles, o.Roles)
	sources := map[registry.Role]engine.Source{}
	for name, d := range roles {
		if d.source != nil {
			sources[registry.Role(name)] = d.source
		}
	}
	return sources
}

// apply puts the epochs and the labels into the config.
func (o TrainOptions) apply(c *config.Config) error {
	if o.Epochs < 0 {
		return fmt.Errorf("epochs: want at least 1, got %d", o.Epochs)
	}
	for _, name := range slices.Backward(c.Run) {
		if stage := c.Stages[name]; stage.Step.Impl == nil {
			stage.Epochs = cmp.Or(o.Epochs, stage.Epochs)
			break
		}
	}
	if len(o.Labels) > 0 {
		c.Declare(config.Train).Labels = o.Labels
		if len(c.Role(config.Target).Labels) == 0 {
			c.Declare(config.Target).Labels = o.Labels
		}
	}
	return nil
}

// adopt turns a config with adapt stages into one for the model to start from. There is then only one
// data set, so the train role's serves those stages whatever they call it.
func adopt(c *config.Config, o engine.Options) error {
	if len(c.Adapt) == 0 {
		return nil
	}
	if role := c.Stages[c.Adapt[0]].Data; o.Data[role] == nil && o.Data[config.Train] != nil {
		o.Data[role] = o.Data[config.Train]
		delete(o.Data, config.Train)
	}
	return c.Adopt(o.From.Config)
}
