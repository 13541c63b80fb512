package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/sentizoo/sentizoo/internal/atomicfile"
	"github.com/sentizoo/sentizoo/internal/explain"
	"github.com/sentizoo/sentizoo/internal/suggest"
	"github.com/sentizoo/sentizoo/zoo"
)

func (a *app) explain() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "explain [PATH... | - | --text TEXT]",
		Short:   "Show the words that drove each prediction",
		Example: "  sentizoo explain --text \"Not bad at all, if a little loud.\"\n  sentizoo explain --model model reviews.csv --html why.html",
	}
	j, f := a.newJob(cmd), cmd.Flags()
	format := f.StringP("format", "f", "text", "text, json or html")
	page := f.String("html", "", "also writes the page to this file")
	colour := f.Bool("color", term.IsTerminal(int(os.Stdout.Fd())) && os.Getenv("NO_COLOR") == "", "colours the words (default: on a terminal)")
	most := f.Int("limit", 1000, "the most texts that are explained; more are refused")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if formats := []string{"text", "json", "html"}; !slices.Contains(formats, *format) {
			return suggest.Unknown("format", *format, formats)
		}
		r := explain.Report{Model: filepath.Base(*j.model)}
		err := j.each(cmd, paths, func(m *zoo.Model, rows []zoo.Row) (err error) {
			if len(r.Explanations)+len(rows) > *most {
				return fmt.Errorf("there are more than %d texts, and each is read once for every word; raise --limit to go on", *most)
			}
			for _, row := range rows {
				e, err := m.Explain(cmd.Context(), row)
				if r.Explanations = append(r.Explanations, e); err != nil {
					return err
				}
			}
			if r.Labels == nil {
				r.Labels = m.Labels()
				r.Summaries, err = m.Summaries(cmd.Context())
			}
			return err
		})
		if err == nil && *page != "" {
			err = atomicfile.Write(*page, 0o644, r.Page)
		}
		switch {
		case err != nil:
			return err
		case *format == "json":
			return json.NewEncoder(cmd.OutOrStdout()).Encode(r)
		case *format == "html":
			return r.Page(cmd.OutOrStdout())
		}
		return r.Terminal(cmd.OutOrStdout(), *colour)
	}
	return cmd
}
