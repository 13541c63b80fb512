package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/sentizoo/sentizoo/internal/suggest"
	"github.com/sentizoo/sentizoo/registry"
)

// ErrMisfit is wrapped by the error for a plugin that cannot read what it is given.
var ErrMisfit = errors.New("they do not fit")

// check finds the mistakes that lie between blocks, without data or weights.
func (c *Config) check() error {
	if len(c.Inputs) == 0 || len(c.Model) == 0 {
		return errors.New("a config needs inputs and a model, or extends")
	}
	for _, name := range Names(c.Inputs) {
		if err := c.checkInput(name); err != nil {
			return under("inputs", under(name, err))
		}
	}
	signals := map[registry.Ref]signal{}
	for _, name := range Names(c.Model) {
		if _, err := c.signalOf(name, signals, nil); err != nil {
			return err
		}
		if err := c.checkMentions(c.Model[name].Impl); err != nil {
			return under("model", under(name, err))
		}
	}
	if err := c.checkClassifier(c.Output); err != nil {
		return under("output", err)
	}
	if err := c.checkClassifier(cmp.Or(c.Exit.At, c.Output)); err != nil {
		return under("exit", under("at", err))
	}
	if c.Exit.At != "" && c.Exit.Confidence == 0 {
		return under("exit", under("confidence", errors.New("missing; give the score from which the exit answers, such as 0.9")))
	}
	if err := c.checkRef(cmp.Or(c.Embed, c.Output)); err != nil {
		return under("embed", err)
	}
	if c.Domain != "" {
		if err := c.checkRef(c.Domain); err != nil {
			return under("domain", err)
		}
		if c.DomainClassifier() == "" {
			return under("domain", errors.New("no classifier reads the domain column"))
		}
	}
	for _, name := range Names(c.Stages) {
		if err := c.checkStage(c.Stages[name]); err != nil {
			return under("stages", under(name, err))
		}
	}
	if len(c.Run) == 0 && len(c.Stages) > 1 {
		return under("run", errors.New("missing; list the stages in the order that they run"))
	}
	for key, names := range map[string][]string{"run": c.Run, "adapt": c.Adapt} {
		for _, name := range names {
			if c.Stages[name] == nil {
				return under(key, suggest.Unknown("stage", name, Names(c.Stages)))
			}
		}
	}
	return nil
}

func (c *Config) checkInput(name registry.Ref) error {
	if c.Model[name] != nil {
		return errors.New("a layer has the same name")
	}
	switch align := c.Inputs[name].Align; {
	case align == "":
		return nil
	case c.Inputs[align] == nil:
		return under("align", suggest.Unknown("input", align, Names(c.Inputs)))
	case c.Inputs[align].Align != "":
		return under("align", fmt.Errorf("%s is itself aligned to an input", align))
	}
	return nil
}

// A signal is what is known of a value before any graph is built.
type signal struct {
	form   registry.Form
	tokens registry.Ref // the input whose tokens it is laid out by
}

// signalOf checks a layer against what it reads. via holds the layers that wait for it.
func (c *Config) signalOf(name registry.Ref, known map[registry.Ref]signal, via []registry.Ref) (signal, error) {
	if c.Inputs[name] != nil {
		return signal{registry.IDs, c.Leader(name)}, nil
	}
	if s, ok := known[name]; ok {
		return s, nil
	}
	fail := func(err error) (signal, error) { return signal{}, under("model", under(name, under("in", err))) }
	layer := c.Model[name]
	if slices.Contains(via, name) {
		return fail(fmt.Errorf("layers read each other in a circle: %s", suggest.List(append(via, name))))
	}
	if len(layer.In) == 0 {
		return fail(errors.New("missing; list what the layer reads"))
	}
	reads, gives := layer.Impl.Forms()
	var joined signal
	for i, ref := range layer.In {
		if err := c.checkRef(ref); err != nil {
			return fail(err)
		}
		source, extra := ref.Split()
		s, err := c.signalOf(source, known, append(via, name))
		switch {
		case err != nil:
			return s, err
		case extra != "":
			s.form = reads // an extra's form shows only when the graph is built
		case !s.form.Serves(reads):
			return fail(fmt.Errorf("%w: %s reads %s, but %s gives %s", ErrMisfit, layer.Type, reads, ref, s.form))
		}
		switch {
		case i == 0:
			joined = s
		case reads == registry.IDs:
			return fail(fmt.Errorf("%s reads one input", layer.Type))
		case reads == registry.States && s.tokens != joined.tokens:
			return fail(fmt.Errorf("%s and %s have different tokens; align one input to the other", layer.In[0], ref))
		case s != joined:
			joined.form = registry.Pooled
		}
	}
	if gives != registry.Same {
		joined.form = gives
	}
	known[name] = joined
	return joined, nil
}

func (c *Config) checkRef(ref registry.Ref) error {
	if name, _ := ref.Split(); c.Model[name] == nil && c.Inputs[name] == nil {
		return suggest.Unknown("layer or input", name, append(Names(c.Model), Names(c.Inputs)...))
	}
	return nil
}

func (c *Config) checkLayer(name registry.Ref) error {
	if c.Model[name] == nil {
		return suggest.Unknown("layer", name, Names(c.Model))
	}
	return nil
}

func (c *Config) checkClassifier(name registry.Ref) error {
	if err := c.checkLayer(name); err != nil {
		return err
	}
	if c.Classifier(name) == nil {
		return fmt.Errorf("%s is a %s, not a classifier", name, c.Model[name].Type)
	}
	return nil
}

func (c *Config) checkMentions(impl any) error {
	for _, ref := range Mentions[registry.Ref](impl) {
		if err := c.checkRef(ref); err != nil {
			return err
		}
	}
	if reader, ok := impl.(registry.Reader); ok {
		needs := reader.Needs()
		for _, ref := range Names(needs) {
			if err := c.checkLayer(ref); err != nil {
				return err
			}
			if s, err := c.signalOf(ref, map[registry.Ref]signal{}, nil); err == nil && !s.form.Serves(needs[ref]) {
				return fmt.Errorf("%w: it needs %s, but %s gives %s", ErrMisfit, needs[ref], ref, s.form)
			}
		}
	}
	classifiers := []registry.Ref{Use{Plugin: impl}.Supervises()}
	if d, ok := impl.(registry.Dependent); ok {
		classifiers = append(classifiers, d.Classifiers()...)
	}
	for _, name := range classifiers {
		if name != "" {
			if err := c.checkClassifier(name); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Config) checkStage(s *Stage) error {
	if (s.Step.Impl == nil) == (len(s.Terms()) == 0) {
		return errors.New("a stage needs either losses or a step")
	}
	if err := c.checkMentions(s.Step.Impl); err != nil {
		return under("step", err)
	}
	if err := c.checkMentions(s.Combine.Impl); err != nil {
		return under("combine", err)
	}
	for _, name := range Names(s.Losses) {
		if err := c.checkMentions(s.Losses[name].Impl); err != nil {
			return under("losses", under(name, err))
		}
	}
	lists := map[string][]registry.Ref{"freeze": s.Freeze, "only": s.Only, "bypass": s.Bypass, "rates": Names(s.Rates)}
	for _, key := range Names(lists) {
		for _, name := range lists[key] {
			if err := c.checkLayer(name); err != nil {
				return under(key, err)
			}
		}
	}
	return nil
}
