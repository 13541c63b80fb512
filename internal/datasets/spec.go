package datasets

import (
	"fmt"
	"slices"
	"strings"
)

// A selection is the share of a set that a spec names.
type selection struct {
	set     Set
	domains []string // nil for all
	split   string
}

func (s selection) hasDomain(domain string) bool {
	return s.domains == nil || slices.Contains(s.domains, domain)
}

// Is reports whether spec is the name of a set, alone or followed by "/" or ":".
// A path such as mr/notes.csv passes too, so look for a file first.
func Is(spec string) bool {
	_, ok := setOf(spec)
	return ok
}

// Check returns the error that [Read] would give for the spec itself, and reads nothing.
func Check(spec string) error {
	_, err := parseSpec(spec)
	return err
}

func setOf(spec string) (Set, bool) {
	if i := strings.IndexAny(spec, "/:"); i >= 0 {
		spec = spec[:i]
	}
	for _, set := range List() {
		if set.Name == spec {
			return set, true
		}
	}
	return Set{}, false
}

func parseSpec(spec string) (selection, error) {
	set, ok := setOf(spec)
	if !ok {
		var names []string
		for _, set := range List() {
			names = append(names, set.Name)
		}
		return selection{}, fmt.Errorf("unknown data set %q: use one of %s", spec, strings.Join(names, ", "))
	}
	s := selection{set: set}
	head, split, hasSplit := strings.Cut(spec, ":")
	if _, domains, found := strings.Cut(head, "/"); found {
		for name := range strings.SplitSeq(domains, "+") {
			domain, err := set.choose("domain", name, set.Domains)
			if err != nil {
				return selection{}, err
			}
			s.domains = append(s.domains, domain)
		}
	}
	var err error
	switch {
	case hasSplit:
		s.split, err = set.choose("split", usualSplit(split), set.Splits)
	case len(set.Splits) == 1:
		s.split = set.Splits[0]
	case len(set.Splits) > 1:
		err = fmt.Errorf("%s has several splits (%s): name one, as in %s:%s",
			set.Name, strings.Join(set.Splits, ", "), spec, set.Splits[0])
	}
	return s, err
}

// choose returns the valid domain or split that name stands for.
func (s Set) choose(kind, name string, valid []string) (string, error) {
	if i := slices.IndexFunc(valid, func(v string) bool { return strings.EqualFold(v, name) }); i >= 0 {
		return valid[i], nil
	}
	if len(valid) == 0 {
		return "", fmt.Errorf("%s has no %ss: leave out %q", s.Name, kind, name)
	}
	return "", fmt.Errorf("%s has no %s %q: use one of %s", s.Name, kind, name, strings.Join(valid, ", "))
}

// usualSplit maps other common names of a split to ours.
func usualSplit(name string) string {
	switch strings.ToLower(name) {
	case "valid", "validation":
		return dev
	case "unlabeled":
		return unlabelled
	}
	return name
}
