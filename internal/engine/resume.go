package engine

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/sentizoo/sentizoo/internal/cache"
	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/safetensors"
	"github.com/sentizoo/sentizoo/registry"
)

// The two things that the cache may hold for a stage.
const (
	finished   = ".stage"
	unfinished = ".checkpoint"
)

// cacheKey digests everything that a stage's result depends on: the program, the backend, the seed,
// the stage, its data, and the layers that it computes, with their vocabularies and present weights.
// Layers that it does not compute are left out, so configs that begin alike share their first stages.
func (d *descent) cacheKey() string {
	c, h := d.model.Config, sha256.New()
	add := func(parts ...any) { _, _ = fmt.Fprintln(h, parts...) } // a hash does not fail
	stage := *d.stage
	stage.Bypass = nil
	add(cache.Build(), d.Record.Backend, c.Seed, judge(c, d.stage), string(config.YAML(&stage)))
	for _, name := range d.stage.Roles() {
		add(name, d.role(name).digest, d.role(name).held)
	}
	if len(starters(d.stage)) > 0 {
		add(d.teacherKey)
	}
	if dev := d.roles[config.Dev]; dev != nil {
		add(dev.digest)
	}
	layers := c.Layers(d.stage)
	for _, name := range layers {
		add(name, d.resolve(c.Model[name].In), string(config.YAML(&c.Model[name].Plugin)))
	}
	for _, name := range config.Names(c.Inputs) {
		add(name, string(config.YAML(c.Inputs[name])))
		for _, file := range config.Names(d.model.files[name]) {
			add(file, sha256.Sum256(d.model.files[name][file]))
		}
	}
	for _, name := range d.model.weights.names() {
		if isLoss(name) || slices.Contains(layers, owner(name)) {
			_ = safetensors.Write(h, map[string]registry.Tensor{name: d.model.weights.get(name).tensor()}, safetensors.Float32, nil)
		}
	}
	return fmt.Sprintf("%x", h.Sum(nil))
}

// resolve replaces bypassed layers by what they read.
func (d *descent) resolve(refs []registry.Ref) (resolved []registry.Ref) {
	for _, ref := range refs {
		if slices.Contains(d.stage.Bypass, ref) {
			resolved = append(resolved, d.resolve(d.model.Config.Model[ref].In)...)
		} else {
			resolved = append(resolved, ref)
		}
	}
	return resolved
}

// claim waits for any other process that is training the same stage, so that it is trained only once.
func (d *descent) claim(ctx context.Context) (release func()) {
	if d.Cache == "" {
		return func() {}
	}
	d.key = d.cacheKey()
	return cache.Lock(ctx, d.Cache, d.key, func() { d.notef("stage %s: waiting for another run that is training it", d.Record.Name) })
}

// recall takes the finished stage from the cache, and reports whether it was there.
func (d *descent) recall() bool {
	name := d.Record.Name
	if d.Cache == "" || d.Fresh || !d.load(finished) {
		return false
	}
	d.notef("stage %s: taken from the cache (--fresh trains it again)", name)
	return true
}

// resume takes up the stage's checkpoint, if the cache has one.
func (d *descent) resume() {
	if name := d.Record.Name; d.Cache != "" && !d.Fresh && d.load(unfinished) {
		d.Record.Name = name
		d.gradients.sizes = d.Sizes
		d.notef("stage %s: resuming after step %d (--fresh starts again)", name, d.Step)
	}
}

func (d *descent) load(kind string) bool {
	tensors, metadata, err := cache.Read(d.Cache, d.key+kind)
	var at position
	if err == nil {
		err = json.Unmarshal([]byte(metadata["position"]), &at)
	}
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			d.notef("note: ignoring a damaged entry of the cache: %v", err)
		}
		return false
	}
	d.position, d.best = at, map[string]registry.Tensor{}
	for key, t := range tensors {
		switch group, name, _ := strings.Cut(key, "/"); group {
		case "weight":
			d.model.weights.set(name, t)
		case "best":
			d.best[name] = t
		case "state":
			d.updater.state.set(name, t)
		}
	}
	return true
}

// checkpoint saves all that is needed to carry on from here, and reports whether it could.
func (d *descent) checkpoint() bool {
	if d.Cache == "" || d.Step == 0 {
		return false
	}
	d.Sizes = d.gradients.sizes
	state := d.updater.state.tensors(everyWeight)
	return d.save(unfinished, map[string]map[string]registry.Tensor{"weight": d.changed(), "best": d.best, "state": state})
}

// remember saves the finished stage in place of its checkpoint.
func (d *descent) remember() {
	if d.Cache != "" {
		d.save(finished, map[string]map[string]registry.Tensor{"weight": d.changed()})
		cache.Remove(d.Cache, d.key+unfinished)
	}
}

func (d *descent) changed() map[string]registry.Tensor {
	return d.model.weights.tensors(func(_ string, w *weight) bool { return w.changed })
}

// save writes to the cache. Training goes on if that fails, as it does on a full or read-only disk.
func (d *descent) save(kind string, groups map[string]map[string]registry.Tensor) bool {
	tensors := map[string]registry.Tensor{}
	for group, members := range groups {
		for name, t := range members {
			tensors[group+"/"+name] = t
		}
	}
	err := cache.Write(d.Cache, d.key+kind, tensors, map[string]string{"position": string(must(json.Marshal(d.position)))})
	if err != nil {
		d.notef("note: could not write to the cache: %v", err)
	}
	return err == nil
}
