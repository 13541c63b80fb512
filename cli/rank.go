package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sentizoo/sentizoo/internal/output"
	"github.com/sentizoo/sentizoo/zoo"
)

func (a *app) rank() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "rank --target PATH CANDIDATE...",
		Short:   "Rank data sets by how similar their texts are to a target's",
		Example: "  sentizoo rank --target semeval14/laptops:train fdu-mtl/electronics:train amazon-fine-foods mr",
		Args:    needs(1, many),
	}
	f, read := cmd.Flags(), readFlags(cmd)
	target := f.StringArray("target", nil, "the texts to compare with; may repeat")
	model := f.StringP("model", "m", "sentence-transformers/all-MiniLM-L6-v2", "the model that embeds the texts")
	vectors := f.String("vectors", "", "a file of word vectors, whose mean embeds a text in place of the model")
	rows := f.Int("rows", 500, "the most rows that are drawn from each")
	cmd.MarkFlagsMutuallyExclusive("model", "vectors")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if len(*target) == 0 || *rows < 1 {
			return errors.New("rank needs --target, and --rows of at least 1")
		}
		embed := zoo.WordVectors(*vectors)
		if *vectors == "" {
			m, err := a.load(cmd, *model)
			if err != nil {
				return err
			}
			defer m.Close()
			embed = func(ctx context.Context, rows []zoo.Row) ([][]float32, error) { return m.Embed(ctx, rows, "") }
		}
		candidates, order := make([]zoo.Data, len(paths)), make([]int, len(paths))
		for i, path := range paths {
			candidates[i], order[i] = zoo.Files(*read, path), i
		}
		similarities, err := zoo.Similarities(cmd.Context(), embed, *rows, zoo.Files(*read, *target...), candidates...)
		if err != nil {
			return err
		}
		slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(similarities[j], similarities[i]) })
		lines := [][]string{{"cosine", "data"}}
		for _, i := range order {
			lines = append(lines, []string{fmt.Sprintf("%.4f", similarities[i]), paths[i]})
		}
		return output.Table(cmd.OutOrStdout(), lines)
	}
	return cmd
}
