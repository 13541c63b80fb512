package bench

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sentizoo/sentizoo/configs"
	"github.com/sentizoo/sentizoo/internal/check"
	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/datasets"
	"github.com/sentizoo/sentizoo/internal/split"
	"github.com/sentizoo/sentizoo/zoo"
)

// plan plans a suite over the sample reviews, whose three domains have 40 rows each.
func plan(t *testing.T, yaml string, c Choices) (*Plan, error) {
	path := filepath.Join(t.TempDir(), "mine.yaml")
	reviews := check.Must(filepath.Abs("../../examples/reviews.csv"))
	check.OK(t, os.WriteFile(path, fmt.Appendf(nil, "seeds: 1\ndata: [{train: %q, domains: true}]\n%s", reviews, yaml), 0o600))
	s, err := Load(path)
	if err != nil {
		return nil, err
	}
	return s.Plan(t.Context(), c)
}

// given returns the rows that a cell gets for each role, and those that it is tested on.
func given(t *testing.T, p *Plan, cell Cell) map[string]rows {
	f, job := Folder(t.TempDir()), Job{}
	check.OK(t, errors.Join(f.Start(p), json.Unmarshal(p.files["jobs/"+cell.Key], &job)))
	roles := map[string]rows{"test": check.Must(f.rows(job.Test))}
	for role, name := range job.Data {
		roles[role] = check.Must(f.rows(name))
	}
	return roles
}

func TestProtocols(t *testing.T) {
	for tasks, want := range map[string]string{
		"{protocol: in_domain}":                          "3 cells: test 8, train 32",
		"{protocol: in_domain, folds: 4}":                "12 cells: test 10, train 30",
		"{protocol: pairs, holdout: 0.25}":               "6 cells: target 30, test 10, train 40",
		"{protocol: leave_one_out}":                      "3 cells: target 32, test 8, train 80",
		"{protocol: pairs, shots: [6]}":                  "6 cells: target 32, test 8, train 46",
		"{protocol: pairs, only: ['books:kitchen']}":     "1 cells: target 32, test 8, train 40",
		"{protocol: pairs}\nselect: oracle":              "6 cells: dev 32, target 32, test 8, train 40",
		"{protocol: pairs, folds: 2}\nselect: reverse  ": "12 cells: dev 4, target 20, test 20, train 36",
	} {
		p := check.Must(plan(t, "methods: [{name: sda-source}]\ntasks: "+tasks, Choices{}))
		roles, sizes := given(t, p, p.Cells[0]), []string{}
		for _, role := range config.Names(roles) {
			if sizes = append(sizes, fmt.Sprint(role, " ", len(roles[role]))); role != "test" {
				check.Equal(t, "rows of "+role+" that are not tested on", len(split.Without(roles[role], roles["test"])), len(roles[role]))
			}
		}
		check.Equal(t, tasks, fmt.Sprint(len(p.Cells), " cells: ", strings.Join(sizes, ", ")), want)
		check.Equal(t, "whether the target has labels", slices.ContainsFunc(roles["target"], func(r zoo.Row) bool { return r.Label != "" }), false)
	}
}

func TestAMethodThatReadsTargetLabelsGetsOnlyK(t *testing.T) {
	p := check.Must(plan(t, "methods: [{name: cnn-ft}]\ntasks: {protocol: pairs, shots: [6]}", Choices{}))
	roles := given(t, p, p.Cells[0])
	check.Equal(t, "rows", []int{len(roles["train"]), len(roles["target"])}, []int{40, 6})
}

func TestKeys(t *testing.T) {
	key := func(yaml string, c Choices) string { return check.Must(plan(t, yaml, c)).wanted[0].Key }
	const suite = "methods: [{name: ngrams}, {name: svm}]"
	first := key(suite, Choices{})
	check.Equal(t, "with other methods left out", key(suite, Choices{Methods: []string{"ngrams"}, Seeds: 2}), first)
	for what, other := range map[string]string{
		"config":  key(suite, Choices{Set: []string{"stages.fit.epochs=9"}}),
		"data":    key(suite+"\ntasks: {holdout: 0.3}", Choices{}),
		"backend": key(suite, Choices{Backend: "go"}),
		"seed":    check.Must(plan(t, suite, Choices{Seeds: 2})).Cells[1].Key,
	} {
		if other == first {
			t.Errorf("another %s has the same key", what)
		}
	}
}

func TestMistakesAreRefused(t *testing.T) {
	for yaml, want := range map[string]string{
		"methods: [{name: ngramz}]":                                              `did you mean "ngrams"`,
		"methods: [{name: ngrams, set: [model.bag.ordr=2]}]":                     "model.bag.ordr",
		"methods: [{name: ngrams}]\nsedes: 2":                                    "sedes",
		"methods: [{name: ngrams}]\nbaseline: svm":                               `unknown method "svm"`,
		"methods: [{name: ngrams, teacher: svm}, {name: svm}]":                   "earlier",
		"methods: [{name: dann}]":                                                "needs data for the role target",
		"methods: [{name: cnn-ft}]\ntasks: {protocol: pairs}":                    "need shots",
		"methods: [{name: ngrams}]\ntasks: {protocol: pairs, shots: [500]}":      "there are only 16",
		"methods: [{name: textcnn, vectors: embed}]\nvectors: nowhere.txt":       "nowhere.txt",
		"methods: [{name: ngrams}]\nloss: {type: mdm}":                           `did you mean "mmd"`,
		"methods: [{name: ngrams}]\nsweep: [{path: model.bag.dim, values: [0]}]": "at least 1",
	} {
		_, err := plan(t, yaml, Choices{})
		check.Fails(t, err, want)
	}
	_, err := plan(t, "methods: [{name: ngrams}]", Choices{Methods: []string{"svm"}})
	check.Fails(t, err, `unknown method "svm"`)
}

func TestBuiltInSuites(t *testing.T) {
	for _, name := range configs.Suites() {
		s := check.Must(Load(name))
		for _, m := range s.Methods {
			for _, v := range s.variants(m) {
				_, err := config.Load(m.Config, slices.Concat(s.Set, m.Set, v.set)...)
				check.OK(t, err)
			}
		}
		for _, set := range s.Data {
			for _, spec := range slices.Concat(set.Train, set.Dev, set.Test, set.Unlabelled, set.Bind["related"]) {
				check.OK(t, datasets.Check(spec))
			}
		}
	}
	check.Equal(t, "the methods of quick", check.Must(Load("quick")).methodNames(), configs.Names())
}

func TestMixedTargetsHoldNoTextThatAnyTaskTestsOn(t *testing.T) {
	texts := func(all ...string) (made rows) {
		for _, text := range all {
			made = append(made, zoo.Row{Text: text})
		}
		return made
	}
	check.Equal(t, "texts", mix([]domain{
		{train: texts("a dull novel"), unlabelled: texts("a witty novel", "A leaky pan!")},
		{train: texts("a sharp knife"), test: texts("a leaky pan"), unlabelled: texts("a dull novel", "a noisy kettle")},
	}), texts("a witty novel", "a noisy kettle"))
}
