package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sentizoo/sentizoo/internal/atomicfile"
	"github.com/sentizoo/sentizoo/internal/chart"
	"github.com/sentizoo/sentizoo/internal/output"
	"github.com/sentizoo/sentizoo/internal/suggest"
	"github.com/sentizoo/sentizoo/internal/vectors"
	"github.com/sentizoo/sentizoo/zoo"
)

func vectorCommands() *cobra.Command {
	cmd := &cobra.Command{Use: "vectors", Short: "Train word vectors, and look at them", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	cmd.AddCommand(trainVectors(), nearest(), plotVectors())
	return cmd
}

func trainVectors() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "train PATH... --out FILE",
		Short:   "Train word vectors on texts",
		Example: "  sentizoo vectors train reviews.csv --method skipgram --out reviews.vec",
		Args:    needs(1, many),
	}
	f, read, o := cmd.Flags(), readFlags(cmd), zoo.DefaultVectorOptions()
	out := f.StringP("out", "o", "", "the file to write")
	format := f.StringP("format", "f", "", strings.Join(vectors.Formats, ", ")+" (default: binary for a .bin file, else text)")
	overwrite := f.Bool("overwrite", false, "replaces a file that is already there")
	f.StringVar(&o.Method, "method", o.Method, strings.Join(vectors.Methods, ", "))
	f.StringVar(&o.Tokenizer, "tokenizer", o.Tokenizer, "words, characters, chinese or japanese")
	f.IntVar(&o.Dim, "dim", o.Dim, "the width of a vector")
	f.IntVar(&o.Window, "window", o.Window, "the words on each side that are a word's context")
	f.IntVar(&o.Epochs, "epochs", o.Epochs, "passes over the texts")
	f.IntVar(&o.MinCount, "min-count", o.MinCount, "rarer words get no vector")
	f.IntVar(&o.Negative, "negative", o.Negative, "noise words for each real one")
	f.Float64Var(&o.Sample, "sample", o.Sample, "thins out words with a larger share of the texts than this")
	f.Float64Var(&o.Rate, "rate", 0, "the first learning rate (default: 0.025, or 0.05 for glove)")
	f.Float64Var(&o.Alpha, "alpha", o.Alpha, "for sentiment, the word loss's share; the document loss has the rest")
	f.Uint64Var(&o.Seed, "seed", o.Seed, "the seed; only --workers 1 repeats exactly")
	f.IntVar(&o.Workers, "workers", 0, "the cores to use (default: all)")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		*format = cmp.Or(*format, map[string]string{".bin": "binary"}[filepath.Ext(*out)], "text")
		if !slices.Contains(vectors.Formats, *format) {
			return suggest.Unknown("format", *format, vectors.Formats)
		}
		if err := checkOut(*out, *overwrite); err != nil {
			return err
		}
		table, err := zoo.TrainVectors(cmd.Context(), zoo.Files(*read, paths...), o)
		if err != nil {
			return err
		}
		if err := atomicfile.Write(*out, 0o644, func(w io.Writer) error { return table.Write(w, *format) }); err != nil {
			return err
		}
		cmd.PrintErrf("saved %d vectors of %d dimensions in %s\n", len(table.Words), table.Dim, *out)
		return nil
	}
	return cmd
}

// checkOut says why a file may not be written.
func checkOut(path string, overwrite bool) error {
	if path == "" {
		return errors.New("--out is missing: name a file to write")
	}
	if _, err := os.Stat(path); err == nil && !overwrite {
		return fmt.Errorf("%s already exists; choose another name, or replace it with --overwrite", path)
	}
	return nil
}

// rowOf finds a word, as it is written or else in lower case.
func rowOf(table *vectors.Table, word string) (int, error) {
	for _, form := range []string{word, strings.ToLower(word)} {
		if row := slices.Index(table.Words, form); row >= 0 {
			return row, nil
		}
	}
	return 0, fmt.Errorf("there is no vector for %q", word)
}

func nearest() *cobra.Command {
	cmd := &cobra.Command{Use: "nearest VECTORS WORD...", Short: "List the words nearest to each of some words", Args: needs(2, many)}
	n := cmd.Flags().UintP("count", "n", 10, "how many to list")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		table, err := vectors.Open(cmd.Context(), args[0], nil, cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		lines := [][]string{{"word", "neighbour", "cosine"}}
		for _, word := range args[1:] {
			row, err := rowOf(table, word)
			if err != nil {
				return err
			}
			others := slices.DeleteFunc(table.Nearest(table.Vector(row), int(*n)+1), func(found vectors.Neighbour) bool { return found.Row == row })
			for _, found := range others[:min(len(others), int(*n))] {
				lines = append(lines, []string{word, table.Words[found.Row], fmt.Sprintf("%.4f", found.Cosine)})
			}
		}
		return output.Table(cmd.OutOrStdout(), lines)
	}
	return cmd
}

func plotVectors() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "plot VECTORS WORD WORD...",
		Short:   "Print an SVG picture of some words on their first two principal components",
		Example: "  sentizoo vectors plot reviews.vec good great bad awful dog cat > words.svg",
		Args:    needs(3, many),
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		words := args[1:]
		wanted := map[string]bool{}
		for _, word := range words {
			wanted[word], wanted[strings.ToLower(word)] = true, true
		}
		table, err := vectors.Open(cmd.Context(), args[0], func(word string) bool { return wanted[word] }, cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		chosen := &vectors.Table{Dim: table.Dim}
		for _, word := range words {
			row, err := rowOf(table, word)
			if err != nil {
				return err
			}
			chosen.Values = append(chosen.Values, table.Vector(row)...)
		}
		if err := chosen.Reduce(2); err != nil {
			return err
		}
		var points []chart.Point
		for i, word := range words {
			points = append(points, chart.Point{X: float64(chosen.Vector(i)[0]), Y: float64(chosen.Vector(i)[1]), Label: word})
		}
		picture := chart.Chart{Title: filepath.Base(args[0]), X: "first principal component", Y: "second", Series: []chart.Series{{Points: points}}}
		_, err = io.WriteString(cmd.OutOrStdout(), picture.SVG())
		return err
	}
	return cmd
}
