// Package bench runs methods × tasks × seeds, and reports the results.
//
// A suite becomes a plan of cells, and the plan goes into a folder with the configs and the rows that its
// cells read. Each cell is then a process of its own, here or on a cluster, which leaves a result file.
package bench

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sentizoo/sentizoo/configs"
	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/suggest"
)

// A Suite says what is compared. docs/benchmarking.md describes each key.
type Suite struct {
	Name, Description, Notes string
	Seeds                    int
	Select                   string
	Baseline                 string
	Toy                      bool
	Vectors                  string
	Set                      []string

	Data    []Dataset
	Tasks   Tasks
	Methods []Method
	Sweep   []Sweep
	Loss    map[string]any
	Paper   []Figure

	source []byte
	dir    string // that its files are named from
}

// A Dataset is the texts of one domain or, with Domains, of each value in its domain column.
type Dataset struct {
	Name                         string
	Train, Dev, Test, Unlabelled paths
	Bind                         map[string]paths
	Domains                      bool

	Text                            paths
	Label, Domain, Aspect, Encoding string
	Labels                          []string
	Remove                          string
	Sample                          int
	Balanced                        bool
}

// paths is a list, which a single item may stand for.
type paths []string

func (p *paths) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*p = paths{node.Value}
		return nil
	}
	return node.Decode((*[]string)(p))
}

// Tasks says how data sets become tasks.
type Tasks struct {
	Protocol string
	Only     []string
	Holdout  float64
	Folds    int
	Shots    []int
}

// A Method is a config, with changes.
type Method struct {
	Name, Config   string
	Set            []string
	Vectors        string
	Sweep          []Sweep
	Shots, Backend string
	Mixed          bool
	From, Teacher  string
	PerDomain      bool `yaml:"per_domain"`
}

// A Sweep tries values at a --set path.
type Sweep struct {
	Path   string
	Values []any
}

// A Figure is a published result of a method: for each task in order, or only their mean.
type Figure struct {
	Method string    `json:"method"`
	K      int       `json:"k,omitempty"`
	Scores []float64 `json:"scores,omitempty"`
	Mean   float64   `json:"mean,omitempty"`
}

// The ways to choose among epochs and swept values.
const (
	bySource  = "source"
	byReverse = "reverse"
	byOracle  = "oracle"
)

var selections = map[string]string{
	bySource:  "source validation",
	byReverse: "reverse validation, and source validation for epochs",
	byOracle:  "oracle (the target's labels)",
}

// Load reads a built-in suite or a file.
func Load(name string) (*Suite, error) {
	s := &Suite{
		Name: strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)), Seeds: 3, Select: bySource,
		Tasks: Tasks{Protocol: inDomain, Holdout: 0.2},
	}
	var (
		builtIn bool
		err     error
	)
	if s.source, builtIn = configs.Suite(name); !builtIn {
		s.dir = filepath.Dir(name)
		if s.source, err = os.ReadFile(name); errors.Is(err, fs.ErrNotExist) && filepath.Ext(name) == "" {
			return nil, suggest.Unknown("suite", name, configs.Suites())
		} else if err != nil {
			return nil, err
		}
	}
	d := yaml.NewDecoder(bytes.NewReader(s.source))
	d.KnownFields(true)
	if err = d.Decode(s); err == nil {
		s.fill()
		err = s.check()
	}
	if err != nil {
		return nil, fmt.Errorf("suite %s: %w", name, err)
	}
	return s, nil
}

// fill supplies what is left out. A toy suite without methods has every built-in config.
func (s *Suite) fill() {
	if s.Toy && len(s.Methods) == 0 {
		for _, name := range configs.Names() {
			s.Methods = append(s.Methods, Method{Name: name})
		}
	}
	for i := range s.Methods {
		m := &s.Methods[i]
		m.Config = cmp.Or(m.Config, m.Name)
		m.Name = cmp.Or(m.Name, m.Config)
		if _, builtIn := configs.Source(m.Config); !builtIn {
			m.Config = s.file(m.Config)
		}
	}
	if len(s.Methods) > 0 {
		s.Baseline = cmp.Or(s.Baseline, s.Methods[0].Name)
	}
	s.Vectors = s.file(s.Vectors)
}

// file finds a file beside the suite. Anything else is left as it is: it may be a name.
func (s *Suite) file(path string) string {
	beside := filepath.Join(s.dir, path)
	if _, err := os.Stat(beside); err == nil && s.dir != "" && path != "" && !filepath.IsAbs(path) {
		return beside
	}
	return path
}

func (s *Suite) methodNames() (names []string) {
	for _, m := range s.Methods {
		names = append(names, m.Name)
	}
	return names
}

func (s *Suite) method(name string) Method { return s.Methods[slices.Index(s.methodNames(), name)] }

func (s *Suite) check() error {
	names, t := s.methodNames(), s.Tasks
	switch {
	case len(s.Methods) == 0 || len(s.Data) == 0 && !s.Toy:
		return errors.New("a suite needs data and methods")
	case selections[s.Select] == "":
		return suggest.Unknown("select", s.Select, config.Names(selections))
	case !slices.Contains(protocols, t.Protocol):
		return suggest.Unknown("protocol", t.Protocol, protocols)
	case s.Seeds < 1 || t.Folds < 0 || t.Folds == 1 || !(0 < t.Holdout && t.Holdout < 1) || len(t.Shots) > 0 && slices.Min(t.Shots) < 0:
		return errors.New("seeds must be at least 1, folds at least 2, holdout between 0 and 1, and shots at least 0")
	case t.Protocol == inDomain && (len(t.Shots) > 0 || s.Select == byReverse):
		return errors.New("shots and reverse validation need a target domain: use the protocol pairs or leave_one_out")
	case s.Loss != nil && s.Loss["type"] == nil:
		return errors.New("loss needs a type")
	}
	mentioned := []string{s.Baseline}
	for i, m := range s.Methods {
		if slices.Index(names, m.Name) < i {
			return fmt.Errorf("two methods are named %s", m.Name)
		}
		for _, other := range []string{m.From, m.Teacher} {
			if other != "" && !slices.Contains(names[:i], other) {
				return fmt.Errorf("method %s: %w; it must come earlier in the list", m.Name, suggest.Unknown("method", other, names[:i]))
			}
		}
		for _, sweep := range slices.Concat(s.Sweep, m.Sweep) {
			if sweep.Path == "" || len(sweep.Values) == 0 {
				return errors.New("a sweep needs a path and values")
			}
		}
	}
	for _, f := range s.Paper {
		mentioned = append(mentioned, f.Method)
	}
	return known("method", mentioned, names)
}

// known wants each of some names to be a valid one.
func known(kind string, names, valid []string) error {
	for _, name := range names {
		if !slices.Contains(valid, name) {
			return suggest.Unknown(kind, name, valid)
		}
	}
	return nil
}
