// Package config reads, merges, decodes and checks the YAML that composes a model.
package config

import (
	"maps"
	"slices"

	"github.com/sentizoo/sentizoo/registry"
)

// The roles that the command line binds with options of their own.
const (
	Train  registry.Role = "train"
	Target registry.Role = "target"
	Dev    registry.Role = "dev" // stands in for the train role's validation split
)

// A Config describes a model and how to train it.
type Config struct {
	Name        string                  `doc:"The config's name. Defaults to that of its file."`
	Description string                  `doc:"One line on what the config is."`
	Seed        int                     `doc:"Decides the splits, the first weights, the batches and dropout." min:"0"`
	Checkpoint  string                  `doc:"The pretrained encoder: a Hugging Face id, with an optional @revision, or a folder."`
	Data        map[registry.Role]*Role `doc:"How each role's data is read."`
	Inputs      map[registry.Ref]*Input `doc:"The tokenizers, by name."`
	Model       map[registry.Ref]*Layer `doc:"The layers, by name."`
	Output      registry.Ref            `doc:"The classifier that predicts."`
	Exit        Exit                    `doc:"Lets a cheaper classifier answer for the texts that it is sure of."`
	Domain      registry.Ref            `doc:"The logits of the domain that a prediction reports, in a model with a classifier of the domain column."`
	Embed       registry.Ref            `doc:"The layer whose pooled value is a text's embedding, if not what the output layer reads."`
	Stages      map[string]*Stage       `doc:"The stages of training, by name."`
	Run         []string                `doc:"The stages to run, in order. May be left out if there is only one."`
	Adapt       []string                `doc:"If set, a run that starts from a model runs only these stages, on that model's own inputs and layers."`
	Calibrate   bool                    `doc:"Fits a temperature to the scores, if there are 100 validation rows or more."`
}

func (c *Config) defaults() { c.Seed, c.Output, c.Calibrate = 1, "label", true }

// An Exit ends a prediction early.
type Exit struct {
	At         registry.Ref `doc:"A classifier with the output layer's classes. If left out, there is no exit."`
	Confidence float64      `doc:"The calibrated score from which its answer stands." min:"0" max:"1"`
	Shortest   int          `doc:"A text of fewer tokens never exits. It costs little, and gives a cheap classifier little to go on." min:"0"`
}

// A Role says how one role's data is read.
type Role struct {
	Text       []string      `doc:"The text columns, which are joined. Found by their usual names if left out."`
	Label      string        `doc:"The label column."`
	Domain     string        `doc:"The domain column."`
	Aspect     string        `doc:"The aspect column."`
	Labels     []string      `doc:"Renames labels, as FILE_LABEL=CLASS. An empty class drops the row."`
	Bins       []Bin         `doc:"Turns numeric labels, such as stars, into classes: the first bin that fits wins."`
	Fallback   registry.Role `doc:"If no data is bound, the distinct training texts of this other role serve, without labels or aspects."`
	Sample     int           `doc:"Keeps this many rows, drawn at random. 0 keeps all." min:"0"`
	Balanced   bool          `doc:"Draws the same number of rows from each class."`
	Vocabulary bool          `doc:"Adds the role's words to the vocabulary, even if no stage reads it. Pretrained vectors then cover them."`
	Crops      int           `doc:"Adds up to this many of each text's sentences, drawn at random, as texts of their own. For a role without labels." min:"0" max:"1000"`
	Validation float64       `doc:"The share held out to choose the best epoch, in a role that a stage runs on." min:"0" below:"1"`
}

func (r *Role) defaults() { r.Validation = 0.1 }

// A Bin is a range of numeric labels.
type Bin struct {
	UpTo  float64 `doc:"The largest number in the bin."`
	Class string  `doc:"The bin's class. Empty drops its rows."`
}

// Role returns how a role is read. A role need not be declared.
func (c *Config) Role(name registry.Role) *Role {
	role := c.Data[name]
	if role == nil {
		role = &Role{}
		role.defaults()
	}
	return role
}

// Declare returns a role's block for changing, and adds it if there is none.
func (c *Config) Declare(name registry.Role) *Role {
	if c.Data == nil {
		c.Data = map[registry.Role]*Role{}
	}
	c.Data[name] = c.Role(name)
	return c.Data[name]
}

// An Input is a tokenizer, with the limits on a text's length.
type Input struct {
	Plugin[registry.Tokenizer]
	MaxLen  int          `doc:"Tokens read at once. Training keeps a longer text's start and end; prediction reads it in windows." min:"4" max:"1000000"`
	Windows int          `doc:"The most windows that prediction reads. A longer text is marked truncated." min:"1" max:"1024"`
	Align   registry.Ref `doc:"Another input. For each of its tokens, this one gives the token at the same place in the text."`
}

func (i *Input) defaults() { i.MaxLen, i.Windows = 512, 16 }

// A Layer is a backbone or a head, and what it reads.
type Layer struct {
	Plugin[registry.Layer]
	In []registry.Ref `doc:"The inputs or layers that it reads, joined on the feature axis."`
}

// A Stage is one phase of training: gradient descent on its losses, or a step.
type Stage struct {
	Data     registry.Role         `doc:"The role that an epoch runs over."`
	Optional bool                  `doc:"Skips the stage when no data is bound to its role."`
	Step     Plugin[registry.Step] `doc:"Runs in place of gradient descent."`
	Losses   map[string]*Loss      `doc:"The objectives, by name."`

	Epochs     int                   `doc:"Passes over the data." min:"1"`
	Batch      int                   `doc:"Texts in a batch." min:"1"`
	Batches    map[registry.Role]int `doc:"Texts in a batch of the named roles, if not that many." min:"1"`
	Accumulate int                   `doc:"Batches whose gradients make one update." min:"1"`
	Order      string                `doc:"mixed: every batch has texts of all lengths. grouped: texts of similar length go together." enum:"mixed,grouped"`

	Optimizer    Plugin[registry.Optimizer] `doc:"How a gradient changes the weights."`
	Combine      Plugin[registry.Combiner]  `doc:"How the losses become one gradient."`
	LearningRate float64                    `doc:"The peak learning rate." min:"0"`
	Warmup       float64                    `doc:"The share of steps over which the rate rises from 0." min:"0" max:"1"`
	Decay        string                     `doc:"How the rate falls to 0 after the warm-up." enum:"none,linear,cosine"`
	Clip         float64                    `doc:"The largest global norm of the gradient. 0 does not clip." min:"0"`
	Precision    string                     `doc:"Of large matrix products: auto is bfloat16 on a GPU, and float32 on a CPU. A CPU without AVX-512 BF16 always uses float32." enum:"auto,bfloat16,float32"`

	Rates      map[registry.Ref]float64 `doc:"Multiplies the learning rate of the named layers." min:"0"`
	DepthDecay float64                  `doc:"In a stack of blocks, divides the rate by this for each group below the top." min:"1"`
	DepthGroup int                      `doc:"Blocks in such a group." min:"1"`
	TopLayers  int                      `doc:"In a stack of blocks, trains only this many at the top. 0 trains all." min:"0"`
	Freeze     []registry.Ref           `doc:"Layers that are not trained, and run without dropout."`
	Only       []registry.Ref           `doc:"Freezes every layer but these."`
	Bypass     []registry.Ref           `doc:"Layers that hand their input on unchanged."`

	Select   string `doc:"Which epoch's weights are kept: the best by validation accuracy or loss, or the last." enum:"accuracy,loss,last"`
	Patience int    `doc:"Stops after this many epochs without a better one. 0 never stops early." min:"0"`
}

func (s *Stage) defaults() {
	*s = Stage{
		Data: Train, Epochs: 5, Batch: 32, Accumulate: 1, Order: "mixed",
		LearningRate: 0.001, Decay: "none", Precision: "auto", DepthDecay: 1, DepthGroup: 1, Select: "accuracy",
	}
	s.Optimizer.Type, s.Combine.Type = "adamw", "sum"
}

// Frozen reports whether the stage leaves a layer as it is.
func (s *Stage) Frozen(layer registry.Ref) bool {
	return slices.Contains(s.Freeze, layer) || len(s.Only) > 0 && !slices.Contains(s.Only, layer)
}

// A Loss is one term of a stage's objective.
type Loss struct {
	Plugin[registry.Loss]
	Weight float64       `doc:"The term's weight." min:"0"`
	Data   registry.Role `doc:"The role whose batch it is computed on, if not the stage's."`
}

func (l *Loss) defaults() { l.Weight = 1 }

// A Plugin is a block whose `type` chooses a plugin, and whose other keys are its options.
type Plugin[T any] struct {
	Type string
	Impl T
}

// block is a struct that is, or embeds, a Plugin.
type block interface {
	choices() []registry.Plugin
	plugin() (name string, impl any)
	choose(registry.Plugin)
}

func (p *Plugin[T]) choices() []registry.Plugin { return registry.Implementing[T]() }
func (p *Plugin[T]) plugin() (string, any)      { return p.Type, p.Impl }
func (p *Plugin[T]) choose(c registry.Plugin)   { p.Type, p.Impl = c.Name, c.New().(T) }

// Names returns a map's keys in order, for results that do not depend on chance.
func Names[K ~string, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }
