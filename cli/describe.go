package cli

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sentizoo/sentizoo/configs"
	"github.com/sentizoo/sentizoo/internal/bench"
	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/datasets"
	"github.com/sentizoo/sentizoo/internal/output"
	"github.com/sentizoo/sentizoo/internal/suggest"
	"github.com/sentizoo/sentizoo/internal/vectors"
	"github.com/sentizoo/sentizoo/registry"
	"github.com/sentizoo/sentizoo/zoo"
)

// listings gives, for each thing that can be listed, lines whose first cell is a name.
var listings = map[string]func() [][]string{
	"plugins": func() (lines [][]string) {
		for _, p := range registry.All() {
			lines = append(lines, []string{p.Name, p.Kind, p.Doc})
		}
		return lines
	},
	"configs": func() (lines [][]string) {
		for _, name := range configs.Names() {
			if c, err := config.Load(name); err == nil {
				lines = append(lines, []string{name, c.Description})
			}
		}
		return lines
	},
	"datasets": func() (lines [][]string) {
		for _, set := range datasets.List() {
			lines = append(lines, []string{set.Name, set.Language, strings.Join(set.Splits, ","), set.Summary})
		}
		return lines
	},
	"suites": func() (lines [][]string) {
		for _, name := range configs.Suites() {
			if s, err := bench.Load(name); err == nil {
				lines = append(lines, []string{name, s.Description})
			}
		}
		return lines
	},
	"vectors": func() (lines [][]string) {
		for _, name := range vectors.Names {
			lines = append(lines, []string{name})
		}
		return lines
	},
	"models": func() (lines [][]string) {
		for _, e := range zoo.Catalogue() {
			lines = append(lines, []string{e.Name, e.Summary})
		}
		return lines
	},
}

func list() *cobra.Command {
	kinds := config.Names(listings)
	return &cobra.Command{
		Use:       "list " + strings.Join(kinds, "|"),
		Short:     "List what is built in",
		Args:      needs(1, 1),
		ValidArgs: kinds,
		RunE: func(cmd *cobra.Command, args []string) error {
			lines, ok := listings[args[0]]
			if !ok {
				return suggest.Unknown("list", args[0], kinds)
			}
			return output.Table(cmd.OutOrStdout(), lines())
		},
	}
}

func describe() *cobra.Command {
	return &cobra.Command{
		Use:   "describe NAME",
		Short: "Show a plugin's options, a built-in config's or suite's YAML, or a model's card",
		Args:  needs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			name, text := args[0], &bytes.Buffer{}
			if p, ok := registry.Lookup(name); ok {
				fmt.Fprintf(text, "%s (%s): %s\n\n", p.Name, p.Kind, p.Doc)
				lines := [][]string{{"option", "default", "meaning"}}
				for _, o := range config.Describe(p) {
					lines = append(lines, []string{o.Key, o.Default, o.Doc})
				}
				if err := output.Table(text, append(lines, nil)); err != nil {
					return err
				}
			}
			if source, ok := configs.Source(name); ok {
				fmt.Fprintf(text, "# The built-in config %s. `sentizoo check %[1]s --print` fills in its defaults.\n%s\n", name, source)
			}
			if source, ok := configs.Suite(name); ok {
				fmt.Fprintf(text, "# The built-in suite %s.\n%s\n", name, source)
			}
			if card, err := zoo.Card(name); err == nil {
				text.WriteString(card)
			}
			if text.Len() == 0 {
				return suggest.Unknown("plugin, config or model", name, describable())
			}
			_, err := text.WriteTo(cmd.OutOrStdout())
			return err
		},
	}
}

func describable() (names []string) {
	for _, kind := range []string{"plugins", "configs", "suites", "models"} {
		for _, line := range listings[kind]() {
			names = append(names, line[0])
		}
	}
	return names
}

func check() *cobra.Command {
	cmd := &cobra.Command{Use: "check CONFIG", Short: "Check a config, without data or weights", Args: needs(1, 1)}
	set := cmd.Flags().StringArray("set", nil, "changes the config, as key=value; may repeat")
	filled := cmd.Flags().Bool("print", false, "prints the config with every default filled in")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c, err := config.Load(args[0], *set...)
		if err != nil {
			return err
		}
		if *filled {
			_, err := cmd.OutOrStdout().Write(config.YAML(c))
			return err
		}
		lines := [][]string{{args[0] + " is valid"}}
		for _, name := range c.Sorted() {
			lines = append(lines, []string{"layer " + string(name), c.Model[name].Type, "reads " + suggest.List(c.Model[name].In)})
		}
		for _, name := range c.Run {
			stage := c.Stages[name]
			lines = append(lines, []string{"stage " + name, stage.Step.Type + suggest.List(stage.Terms()), "reads " + suggest.List(stage.Roles())})
		}
		return output.Table(cmd.OutOrStdout(), lines)
	}
	return cmd
}

func schema() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of configs, for editors",
		Args:  needs(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := cmd.OutOrStdout().Write(config.Schema())
			return err
		},
	}
}
