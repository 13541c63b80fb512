package cli

import (
	"cmp"
	"errors"
	"path"

	"github.com/spf13/cobra"

	"github.com/sentizoo/sentizoo/zoo"
)

func (a *app) pull() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "pull MODEL [--out DIR]",
		Short:   "Fetch a catalogue entry or a Hugging Face checkpoint into a folder that loads offline",
		Example: "  sentizoo pull reviews-multilingual --out models/multilingual",
		Args:    needs(1, 1),
	}
	var save zoo.SaveOptions
	out := cmd.Flags().StringP("out", "o", "", "the folder (default: the model's name)")
	cmd.Flags().BoolVar(&save.Overwrite, "overwrite", false, "replaces a model that is already there")
	cmd.Flags().StringVar(&save.Precision, "precision", "", "of the saved weights: float32, float16 or int8 (default: the model's own)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		dir := cmp.Or(*out, path.Base(args[0]))
		if err := save.Check(dir); err != nil {
			return err
		}
		m, err := a.load(cmd, args[0])
		if err != nil {
			return err
		}
		defer m.Close()
		save.Precision = cmp.Or(save.Precision, m.Precision())
		if err := m.Save(dir, save); err != nil {
			return err
		}
		cmd.PrintErrln("saved the model in", dir)
		return nil
	}
	return cmd
}

func (a *app) export() *cobra.Command {
	cmd := &cobra.Command{Use: "export --model M --out DIR", Short: "Write a fine-tuned transformer as a folder that transformers loads", Args: needs(0, 0)}
	model := cmd.Flags().StringP("model", "m", "", "a catalogue name or a folder")
	out := cmd.Flags().StringP("out", "o", "", "a new or empty folder")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *model == "" || *out == "" {
			return errors.New("export needs --model and --out")
		}
		m, err := a.load(cmd, *model)
		if err != nil {
			return err
		}
		defer m.Close()
		if err := m.Export(*out); err != nil {
			return err
		}
		cmd.PrintErrln("exported the model to", *out)
		return nil
	}
	return cmd
}
