package bench

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/sentizoo/sentizoo/internal/checkpoint"
	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/engine"
	"github.com/sentizoo/sentizoo/internal/vectors"
	"github.com/sentizoo/sentizoo/registry"
)

// A Line is a row of the table.
type Line struct {
	Method  string `json:"method"`
	Loss    string `json:"loss,omitempty"`    // the type of the loss that is laid over it
	Variant string `json:"variant,omitempty"` // its swept values
	K       int    `json:"k,omitempty"`       // the target's labelled rows
}

// A variant is a line, and the changes that make it.
type variant struct {
	Line
	set []string
}

// variants lists a method's lines: for each k, with and without the suite's loss, every mix of swept values.
func (s *Suite) variants(m Method) []variant {
	all := []variant{{Line: Line{Method: m.Name}}}
	multiply := func(n int, change func(v *variant, i int)) {
		var next []variant
		for _, v := range all {
			for i := range n {
				next = append(next, variant{v.Line, slices.Clip(v.set)})
				change(&next[len(next)-1], i)
			}
		}
		all = next
	}
	if shots := s.Tasks.Shots; len(shots) > 0 {
		multiply(len(shots), func(v *variant, i int) {
			if v.K = shots[i]; m.Shots != "" {
				v.set = append(v.set, fmt.Sprint(m.Shots, "=", v.K))
			}
		})
	}
	if stage := s.lastDescent(m); s.Loss != nil && stage != "" {
		multiply(2, func(v *variant, i int) {
			if i > 0 {
				v.Loss, v.set = fmt.Sprint(s.Loss["type"]), append(v.set, fmt.Sprintf("stages.%s.losses.overlay=%s", stage, flow(s.Loss)))
			}
		})
	}
	for _, sweep := range slices.Concat(s.Sweep, m.Sweep) {
		multiply(len(sweep.Values), func(v *variant, i int) {
			value := flow(sweep.Values[i])
			v.set = append(v.set, sweep.Path+"="+value)
			v.Variant = strings.TrimSpace(fmt.Sprintf("%s %s=%s", v.Variant, sweep.Path[strings.LastIndex(sweep.Path, ".")+1:], strings.Trim(value, `"`)))
		})
	}
	return all
}

// flow writes a YAML value on one line.
func flow(value any) string {
	text, _ := json.Marshal(value) // what it cannot write is empty, and refused by the config
	return string(text)
}

func (s *Suite) lastDescent(m Method) string {
	if c, err := config.Load(m.Config, slices.Concat(s.Set, m.Set)...); err == nil { // it is reported when the cell is planned
		for _, name := range slices.Backward(c.Run) {
			if c.Stages[name].Step.Impl == nil {
				return name
			}
		}
	}
	return ""
}

// A Recipe is how one model is trained: a config in the folder, and the models that it needs first.
type Recipe struct {
	Config  string   `json:"config"`
	Files   []string `json:"files,omitempty"`   // the SHA-256 of each file that the config names
	Roles   []string `json:"roles"`             // that it reads
	Backend string   `json:"backend,omitempty"` // if not the run's
	From    *Recipe  `json:"from,omitempty"`
	Teacher *Recipe  `json:"teacher,omitempty"`

	config *config.Config
}

// recipe fills a method's config in, and checks that all it names can be had.
func (p *planner) recipe(ctx context.Context, m Method, changes []string) (r *Recipe, err error) {
	set := slices.Concat(p.Set, m.Set)
	if m.Vectors != "" {
		set = append(set, fmt.Sprintf("model.%s.vectors=%s", m.Vectors, flow(p.Vectors)))
	}
	c, err := config.Load(m.Config, slices.Concat(set, changes)...)
	if err == nil && p.Toy {
		c, err = config.Load(m.Config, slices.Concat(set, Shrink(c, ""), briefly(c), changes)...)
	}
	if err != nil {
		return nil, err
	}
	r = &Recipe{Backend: m.Backend, config: c}
	if c.Checkpoint != "" {
		if c.Checkpoint, err = p.once(c.Checkpoint, func(name string) (string, error) { return pinned(ctx, name) }); err != nil {
			return nil, err
		}
	}
	for _, path := range c.Files() {
		digest, err := p.once(path, func(path string) (string, error) { return p.digestOf(ctx, path, m) })
		if r.Files = append(r.Files, digest); err != nil {
			return nil, err
		}
	}
	for needed, name := range map[**Recipe]string{&r.From: m.From, &r.Teacher: m.Teacher} {
		if name != "" {
			if *needed, err = p.recipe(ctx, p.method(name), nil); err != nil {
				return nil, err
			}
		}
	}
	r.Config = p.keep("configs", ".yaml", config.YAML(c))
	return r, nil
}

func pinned(ctx context.Context, name string) (string, error) {
	c, err := checkpoint.Open(ctx, name, nil)
	if err != nil {
		return "", err
	}
	return c.Repo.Pinned(), nil
}

// digestOf identifies a file by its content. Named vectors are fetched, if the method is going to run.
func (p *planner) digestOf(ctx context.Context, path string, m Method) (string, error) {
	if vectors.IsName(path) {
		if !p.wants(m.Name) {
			return path, nil
		}
		_, err := vectors.Fetch(ctx, path, p.notes)
		return path, err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	h := sha256.New()
	_, err = io.Copy(h, file)
	return fmt.Sprintf("%x", h.Sum(nil)), err
}

// readsTargetLabels reports whether a config trains on the labels of the target role.
func readsTargetLabels(c *config.Config) bool {
	return slices.ContainsFunc(c.Run, func(name string) bool {
		return slices.ContainsFunc(c.Stages[name].Uses(), func(u config.Use) bool { return u.Role == config.Target && u.Supervises() != "" })
	})
}

// roles lists the roles that a recipe, or one that it needs, reads from the data that it is given.
func (r *Recipe) roles(given map[string]rows) (roles []string, err error) {
	if r == nil {
		return nil, nil
	}
	var bound []registry.Role
	for name, all := range given {
		if len(all) > 0 {
			bound = append(bound, registry.Role(name))
		}
	}
	own, err := engine.Reads(r.config, bound)
	for _, name := range own {
		roles = append(roles, string(name))
	}
	r.Roles = slices.Clone(roles)
	for _, needed := range []*Recipe{r.From, r.Teacher} {
		more, failure := needed.roles(given)
		roles, err = append(roles, more...), cmp.Or(err, failure)
	}
	return roles, err
}
