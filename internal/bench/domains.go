package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sentizoo/sentizoo/internal/data"
	"github.com/sentizoo/sentizoo/internal/engine"
	"github.com/sentizoo/sentizoo/internal/split"
	"github.com/sentizoo/sentizoo/zoo"
)

type rows = []data.Row

// A domain is a data set that has been read.
type domain struct {
	name                         string
	train, dev, test, unlabelled rows
	bound                        map[string]rows
}

// fixed returns the generator of splits and samples. They are the same for every seed, so that results
// can be compared row by row.
func fixed() *rand.Rand { return rand.New(rand.NewPCG(1, 1)) }

// domains reads all of the suite's data.
func (s *Suite) domains(ctx context.Context, read zoo.ReadOptions) (all []domain, err error) {
	if len(s.Data) == 0 {
		return toyDomains(), nil
	}
	for _, set := range s.Data {
		if len(set.Train) == 0 {
			return nil, fmt.Errorf("data %s: train is missing", set.Name)
		}
		set.Name = cmp.Or(set.Name, strings.TrimSuffix(strings.Split(filepath.Base(set.Train[0]), ":")[0], filepath.Ext(set.Train[0])))
		d, err := s.read(ctx, set, read)
		found := []domain{d}
		if err == nil && set.Domains {
			found, err = d.divided()
		}
		for i := 0; i < len(found) && err == nil; i++ {
			found[i].train, err = split.Sample(found[i].train, set.Sample, set.Balanced, fixed())
		}
		if all = append(all, found...); err != nil {
			return nil, fmt.Errorf("data %s: %w", set.Name, err)
		}
	}
	return all, nil
}

func (s *Suite) read(ctx context.Context, set Dataset, o zoo.ReadOptions) (d domain, err error) {
	o.Text, o.Label, o.Domain, o.Aspect, o.Encoding = set.Text, set.Label, set.Domain, set.Aspect, set.Encoding
	relabel, err := engine.NewRelabeler(set.Labels, nil)
	if err != nil {
		return d, err
	}
	unwanted, err := regexp.Compile(set.Remove)
	if err != nil {
		return d, fmt.Errorf("remove: %w", err)
	}
	load := func(files paths, labelled bool) (kept rows) {
		for _, file := range files {
			for chunk, failure := range zoo.Files(o, s.file(file)).Chunks(ctx) {
				err = cmp.Or(err, failure)
				for _, row := range chunk {
					if row.Fields = nil; set.Remove != "" {
						row.Text = unwanted.ReplaceAllString(row.Text, "")
					}
					if labelled && row.Label == "" {
						err = cmp.Or(err, fmt.Errorf("%s: the row has no label", row.Where()))
					}
					if row.Label, _ = relabel(row.Label); row.Label != "" || !labelled { // only bins can fail
						kept = append(kept, row)
					}
				}
			}
		}
		return kept
	}
	d = domain{set.Name, load(set.Train, true), load(set.Dev, true), load(set.Test, true), unlabelled(load(set.Unlabelled, false)), map[string]rows{}}
	for role, files := range set.Bind {
		d.bound[role] = load(files, false)
	}
	if err == nil && len(d.train) == 0 {
		err = errors.New("there are no rows")
	}
	return d, err
}

func unlabelled(all rows) rows {
	all = slices.Clone(all)
	for i := range all {
		all[i].Label = ""
	}
	return all
}

// domainsIn lists the values of the domain column, in the order that they first occur.
func domainsIn(all rows) (names []string) {
	seen := map[string]bool{}
	for _, row := range all {
		if key := data.LabelKey(row.Domain); !seen[key] {
			names, seen[key] = append(names, row.Domain), true
		}
	}
	return names
}

func within(all rows, domain string) rows {
	return slices.DeleteFunc(slices.Clone(all), func(row data.Row) bool { return data.LabelKey(row.Domain) != data.LabelKey(domain) })
}

// divided makes a domain of each value in the domain column.
func (d domain) divided() (all []domain, err error) {
	if i := slices.IndexFunc(d.train, func(row data.Row) bool { return row.Domain == "" }); i >= 0 {
		return nil, fmt.Errorf("%s: the row has no domain; is there a domain column?", d.train[i].Where())
	}
	for _, name := range domainsIn(d.train) {
		all = append(all, domain{name, within(d.train, name), within(d.dev, name), within(d.test, name), within(d.unlabelled, name), d.bound})
	}
	return all, nil
}
