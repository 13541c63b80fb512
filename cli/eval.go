package cli

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sentizoo/sentizoo/internal/config"
	"github.com/sentizoo/sentizoo/internal/output"
	"github.com/sentizoo/sentizoo/zoo"
)

func (a *app) eval() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "eval PATH...",
		Short:   "Score a model on labelled texts",
		Example: "  sentizoo eval test.tsv --labels 0=negative,1=positive --json",
		Args:    needs(1, many),
	}
	model, read := modelFlag(cmd), readFlags(cmd)
	asJSON := cmd.Flags().Bool("json", false, "prints one JSON object")
	labels := cmd.Flags().StringSlice("labels", nil, "maps labels, as FILE_LABEL=MODEL_LABEL,...; FILE_LABEL= leaves those rows out")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		m, err := a.load(cmd, *model)
		if err != nil {
			return err
		}
		defer m.Close()
		r, err := m.Evaluate(cmd.Context(), zoo.Files(*read, paths...), *labels...)
		if err != nil {
			return err
		}
		cmd.PrintErrln("evaluated on backend", m.Backend())
		noteLimits(cmd, r.Rows, r.Truncated, r.Unsupported)
		if r.Overlap > 0 {
			cmd.PrintErrf("note: %d of %d texts are also in the training data\n", r.Overlap, r.Rows)
		}
		if *asJSON {
			return json.NewEncoder(cmd.OutOrStdout()).Encode(r)
		}
		return output.Table(cmd.OutOrStdout(), reportTables(r))
	}
	return cmd
}

func reportTables(r *zoo.Report) [][]string {
	percent := func(x float64) string { return fmt.Sprintf("%.2f", 100*x) }
	scores := func(name string, m zoo.Metrics) []string {
		return []string{name, fmt.Sprint(m.Rows), percent(m.Accuracy), percent(m.Precision), percent(m.Recall), percent(m.MacroF1)}
	}
	lines := [][]string{{"", "rows", "accuracy", "precision", "recall", "macro-F1"}, scores("all", r.Metrics)}
	if r.Unseen != nil {
		lines = append(lines, scores("not in the training data", *r.Unseen))
	}
	for _, domain := range config.Names(r.Domains) {
		lines = append(lines, scores("domain "+domain, r.Domains[domain]))
	}
	lines = append(lines, nil, []string{"calibration error", fmt.Sprintf("%.3f", r.CalibrationError)})
	lines = append(lines, nil, []string{"label", "rows", "precision", "recall", "F1"})
	for _, label := range r.Labels {
		c := r.Classes[label]
		lines = append(lines, []string{label, fmt.Sprint(c.Rows), percent(c.Precision), percent(c.Recall), percent(c.F1)})
	}
	lines = append(lines, nil, append([]string{"confusion: right ↓, predicted →"}, r.Labels...))
	for i, counts := range r.Confusion {
		line := []string{r.Labels[i]}
		for _, n := range counts {
			line = append(line, fmt.Sprint(n))
		}
		lines = append(lines, line)
	}
	return lines
}
