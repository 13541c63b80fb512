package cli

import (
	"bufio"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sentizoo/sentizoo/internal/data"
	"github.com/sentizoo/sentizoo/internal/output"
	"github.com/sentizoo/sentizoo/zoo"
)

func (a *app) predict() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "predict [PATH... | - | --text TEXT]",
		Short:   "Classify texts",
		Example: "  sentizoo predict --text \"Stopped working after a week.\"\n  sentizoo predict --model model reviews.csv --format csv",
	}
	j := a.newJob(cmd)
	format := cmd.Flags().StringP("format", "f", "table", "table, csv or jsonl")
	aspects := cmd.Flags().StringSlice("aspects", nil, "judges every text on each of these aspects, for a model trained on aspects")
	cmd.MarkFlagsMutuallyExclusive("aspect", "aspects")
	a.thresholdFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		w, err := output.New(*format, cmd.OutOrStdout())
		if err != nil {
			return err
		}
		var total, truncated, unsupported int
		err = j.each(cmd, paths, func(m *zoo.Model, rows []zoo.Row) error {
			if len(*aspects) > 0 {
				rows = onAspects(rows, *aspects)
			}
			predictions, err := m.PredictRows(cmd.Context(), rows)
			if err != nil {
				return err
			}
			if total == 0 && len(j.texts) == 0 {
				cmd.PrintErrln("predicting on backend", m.Backend())
			}
			for _, p := range predictions {
				if total++; p.Truncated {
					truncated++
				}
				if p.Unsupported {
					unsupported++
				}
			}
			return w.Write(m, rows, predictions)
		})
		noteLimits(cmd, total, truncated, unsupported)
		return err
	}
	return cmd
}

// onAspects repeats each row for each aspect, and adds a column that names it.
func onAspects(rows []zoo.Row, aspects []string) (all []zoo.Row) {
	for _, row := range rows {
		fields, column := row.Fields, "aspect"
		for slices.ContainsFunc(fields, func(f data.Field) bool { return strings.EqualFold(f.Name, column) }) {
			column = "judged_" + column
		}
		for _, aspect := range aspects {
			row.Aspect = strings.TrimSpace(aspect)
			row.Fields = slices.Concat(fields, []data.Field{{Name: column, Value: row.Aspect}})
			all = append(all, row)
		}
	}
	return all
}

func noteLimits(cmd *cobra.Command, total, truncated, unsupported int) {
	if unsupported > 0 {
		cmd.PrintErrf("note: %d of %d texts are unsupported: empty, or in words or a script that the model does not know\n", unsupported, total)
	}
	if truncated > 0 {
		cmd.PrintErrf("note: %d of %d texts were truncated: too long to be read whole\n", truncated, total)
	}
}

func (a *app) tokenize() *cobra.Command {
	cmd := &cobra.Command{Use: "tokenize [PATH... | - | --text TEXT]", Short: "Print each text's token ids, as JSON Lines"}
	j := a.newJob(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		return j.each(cmd, paths, func(m *zoo.Model, rows []zoo.Row) error {
			ids, err := m.Tokenize(rows)
			if err != nil {
				return err
			}
			return printLines(cmd, "ids", ids)
		})
	}
	return cmd
}

func (a *app) embed() *cobra.Command {
	cmd := &cobra.Command{Use: "embed [PATH... | - | --text TEXT]", Short: "Print each text's vector, as JSON Lines"}
	j := a.newJob(cmd)
	layer := cmd.Flags().String("layer", "", "the layer whose pooled value is printed (default: what the classifier reads)")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		return j.each(cmd, paths, func(m *zoo.Model, rows []zoo.Row) error {
			vectors, err := m.Embed(cmd.Context(), rows, *layer)
			if err != nil {
				return err
			}
			return printLines(cmd, "vector", vectors)
		})
	}
	return cmd
}

// printLines prints {key: value} for each of the values.
func printLines[T any](cmd *cobra.Command, key string, values []T) (err error) {
	w := bufio.NewWriter(cmd.OutOrStdout())
	e := json.NewEncoder(w)
	for _, value := range values {
		if err = e.Encode(map[string]T{key: value}); err != nil {
			break
		}
	}
	return errors.Join(err, w.Flush())
}
