package cli

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sentizoo/sentizoo/zoo"
)

func (a *app) estimate() *cobra.Command {
	cmd := &cobra.Command{Use: "estimate PATH...", Short: "Estimate a model's accuracy on texts that have no labels", Args: needs(1, many)}
	model, read := modelFlag(cmd), readFlags(cmd)
	asJSON := cmd.Flags().Bool("json", false, "prints one JSON object")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		m, err := a.load(cmd, *model)
		if err != nil {
			return err
		}
		defer m.Close()
		e, err := m.Estimate(cmd.Context(), zoo.Files(*read, paths...))
		if err != nil {
			return err
		}
		if *asJSON {
			return json.NewEncoder(cmd.OutOrStdout()).Encode(e)
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "about %.0f%% on these %d texts, against %.1f%% on the model's validation rows\n", 100*e.Accuracy, e.Rows, 100*e.Validation)
		return err
	}
	return cmd
}
