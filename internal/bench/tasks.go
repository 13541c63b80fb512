package bench

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/sentizoo/sentizoo/internal/split"
)

// The protocols.
const (
	inDomain    = "in_domain"
	pairs       = "pairs"
	leaveOneOut = "leave_one_out"
)

var protocols = []string{inDomain, pairs, leaveOneOut}

// A Task is a column of the table.
type Task struct {
	Name   string `json:"name"`
	Source string `json:"source,omitempty"`
	Target string `json:"target,omitempty"`
}

// A division is the rows of one task, or of one of its folds.
type division struct {
	Task
	fold  int
	roles map[string]rows // train, target and any others; the target has no labels
	pool  rows            // the target's labelled rows that are not tested on
	test  rows
	mixed rows // the unlabelled texts of every domain
}

// divide makes the suite's tasks. The target's unlabelled texts never include one that is tested on.
func (s *Suite) divide(domains []domain) (tasks []Task, all []division, err error) {
	if s.Tasks.Protocol != inDomain && len(domains) < 2 {
		return nil, nil, errors.New("the protocol needs two domains or more; `domains: true` divides a file by its domain column")
	}
	var names []string
	only, mixed := arrows(s.Tasks.Only), mix(domains)
	add := func(task Task, sources []domain, target domain) {
		if names = append(names, task.Name); len(only) > 0 && !slices.Contains(only, task.Name) {
			return
		}
		tasks = append(tasks, task)
		for fold := range max(s.Tasks.Folds, 1) {
			d := s.division(task, fold, sources, target)
			d.mixed = mixed
			all = append(all, d)
		}
	}
	for i, d := range domains {
		others := slices.Delete(slices.Clone(domains), i, i+1)
		switch s.Tasks.Protocol {
		case inDomain:
			add(Task{Name: d.name}, nil, d)
		case leaveOneOut:
			add(Task{Name: d.name}, others, d)
		case pairs:
			for _, target := range others {
				add(Task{d.name + "→" + target.name, d.name, target.name}, []domain{d}, target)
			}
		}
	}
	if len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names) {
		return nil, nil, errors.New("two data sets have the same name")
	}
	for _, d := range all {
		if len(d.test) == 0 || len(d.roles["train"]) == 0 {
			return nil, nil, fmt.Errorf("task %s has too few rows to train and test on", d.Name)
		}
	}
	return tasks, all, known("task", only, names)
}

// mix joins the domains' unlabelled texts, less any that a task might test on. They are the same for every task.
func mix(domains []domain) rows {
	var texts, labelled rows
	for _, d := range domains {
		texts, labelled = append(texts, d.unlabelled...), slices.Concat(labelled, d.train, d.test)
	}
	return split.Without(texts, labelled)
}

// arrows lets SOURCE:TARGET stand for SOURCE→TARGET.
func arrows(names []string) (all []string) {
	for _, name := range names {
		all = append(all, strings.Replace(name, ":", "→", 1))
	}
	return all
}

func (s *Suite) division(task Task, fold int, sources []domain, target domain) division {
	d := division{Task: task, fold: fold, roles: map[string]rows{}, pool: target.train, test: target.test}
	if len(d.test) == 0 || s.Tasks.Folds > 0 {
		kept, held := split.HoldOut(target.train, s.Tasks.Holdout, fixed())
		if s.Tasks.Folds > 0 {
			kept, held = split.Fold(target.train, fold, s.Tasks.Folds, fixed())
		}
		d.pool, d.test = split.Pick(target.train, kept), split.Pick(target.train, held)
	}
	for role, bound := range target.bound {
		d.roles[role] = split.Without(bound, d.test)
	}
	texts := target.unlabelled
	switch {
	case sources == nil:
		d.roles["train"], d.roles["dev"], d.pool = d.pool, target.dev, nil
	case len(texts) == 0:
		texts = unlabelled(d.pool)
	case len(target.test) == 0 && s.Tasks.Folds == 0 && len(s.Tasks.Shots) == 0 && s.Select != byOracle:
		d.pool, d.test = nil, target.train // nothing else needs the labelled rows
	}
	for _, source := range sources {
		d.roles["train"], d.roles["dev"] = slices.Concat(d.roles["train"], source.train), slices.Concat(d.roles["dev"], source.dev)
	}
	d.roles["target"], d.pool = split.Without(texts, d.test), split.Without(d.pool, d.test)
	if s.Select == byOracle && sources != nil {
		d.roles["dev"] = d.pool
	} else if train := d.roles["train"]; s.Select == byReverse && len(d.roles["dev"]) == 0 {
		kept, held := split.HoldOut(train, 0.1, fixed())
		d.roles["train"], d.roles["dev"] = split.Pick(train, kept), split.Pick(train, held)
	}
	return d
}

// given returns the roles that a method gets when k of the target's rows have labels. One that draws them
// itself gets the whole pool, one that trains on the target's labels gets just those rows there, and any
// other finds them among its training rows.
func (d division) given(k, seed int, draws, readsLabels bool) (map[string]rows, error) {
	roles := maps.Clone(d.roles)
	if k == 0 {
		if readsLabels {
			return nil, errors.New("it trains on the target's labels, so the tasks need shots above 0")
		}
		return roles, nil
	}
	shots, err := split.Sample(d.pool, k, true, rand.New(rand.NewPCG(uint64(seed), 2)))
	switch {
	case err != nil:
		return nil, fmt.Errorf("shots: %w", err)
	case draws:
		roles["target"] = d.pool
	case readsLabels:
		roles["target"] = shots
	default:
		roles["train"] = slices.Concat(roles["train"], shots)
	}
	return roles, nil
}
