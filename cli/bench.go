package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sentizoo/sentizoo/internal/bench"
	"github.com/sentizoo/sentizoo/internal/runtime"
	"github.com/sentizoo/sentizoo/internal/suggest"
)

func (a *app) bench() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bench SUITE --out DIR",
		Short: "Run methods × tasks × seeds, and write the tables",
		Long: `Run methods × tasks × seeds, and write the tables.

SUITE is a built-in name or a file. Giving the same command again runs only the cells that have no result.`,
		Example: "  sentizoo bench quick --out quick\n  sentizoo bench sda --out sda --methods tfidf,sda --seeds 1 --jobs 2",
		Args:    needs(1, 1),
	}
	var c bench.Choices
	f := cmd.Flags()
	out := f.StringP("out", "o", "", "the folder for the results")
	f.StringSliceVar(&c.Methods, "methods", nil, "runs only these methods")
	f.StringSliceVar(&c.Tasks, "tasks", nil, "runs only these tasks; a pair is written SOURCE:TARGET")
	f.IntVar(&c.Seeds, "seeds", 0, "the number of seeds (default: the suite's)")
	f.StringArrayVar(&c.Set, "set", nil, "changes every method's config, as key=value; may repeat")
	f.StringVar(&c.Select, "select", "", "source, reverse or oracle (default: the suite's)")
	f.StringVar(&c.Vectors, "vectors", "", "the pretrained word vectors, in place of the suite's")
	dataFlag(cmd, &c.Read)
	executor := executorFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *out == "" || f.Changed("seeds") && c.Seeds < 1 {
			return errors.New("bench needs --out, a folder for the results, and at least one seed")
		}
		e, err := executor()
		if err != nil {
			return err
		}
		suite, err := bench.Load(args[0])
		if err != nil {
			return err
		}
		folder := bench.Folder(*out)
		if err := folder.Check(suite.Name); err != nil {
			return err
		}
		if _, here := e.(bench.Local); here {
			if err := runtime.Check(a.backend); err != nil {
				return err
			}
		}
		c.Backend = a.backend
		plan, err := suite.Plan(cmd.Context(), c)
		if err != nil {
			return fmt.Errorf("suite %s: %w", suite.Name, err)
		}
		failed, err := folder.Run(cmd.Context(), plan, e, cmd.ErrOrStderr())
		results, failure := folder.Report(context.WithoutCancel(cmd.Context()))
		if err = cmp.Or(err, failure); err != nil {
			return err
		}
		cmd.PrintErrln("the reports are in", *out)
		if err := results.Write(cmd.OutOrStdout(), "table"); err != nil || failed == 0 {
			return err
		}
		return fmt.Errorf("%d cells failed; the same command tries them again", failed)
	}
	cmd.AddCommand(benchReport(), benchCell())
	return cmd
}

func executorFlags(cmd *cobra.Command) func() (bench.Executor, error) {
	f := cmd.Flags()
	name := f.String("executor", "local", "local or slurm")
	jobs := f.IntP("jobs", "j", 0, "the cells that run at a time (default: 1, or one for each GPU; on Slurm, no limit)")
	gpus := f.StringSlice("gpus", nil, "the GPUs that local cells take in turn (default: all)")
	sbatch := f.StringArray("sbatch", nil, "an option for sbatch, as in --sbatch=--gpus=1; may repeat")
	return func() (bench.Executor, error) {
		switch {
		case *jobs < 0:
			return nil, errors.New("--jobs must be at least 1")
		case *name == "slurm":
			_, err := exec.LookPath("sbatch")
			return bench.Slurm{Options: *sbatch, AtOnce: *jobs}, err
		case *name != "local":
			return nil, suggest.Unknown("executor", *name, []string{"local", "slurm"})
		case *gpus == nil:
			*gpus = visibleGPUs()
		}
		return bench.Local{Jobs: cmp.Or(*jobs, len(*gpus), 1), GPUs: *gpus}, nil
	}
}

func visibleGPUs() (gpus []string) {
	if list, set := os.LookupEnv("CUDA_VISIBLE_DEVICES"); set {
		return strings.Split(list, ",")
	}
	devices, _ := filepath.Glob("/dev/nvidia[0-9]*") // the pattern is well formed
	for i := range devices {
		gpus = append(gpus, fmt.Sprint(i))
	}
	return gpus
}

func benchReport() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report DIR | RESULTS...",
		Short: "Rebuild the tables without training",
		Long: `Rebuild the tables without training.

One folder has its reports written again. Several folders or results.json files of a suite are merged and printed.`,
		Args: needs(1, many),
	}
	format := cmd.Flags().StringP("format", "f", "table", "what is printed: "+strings.Join(bench.Formats, ", "))
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if !slices.Contains(bench.Formats, *format) {
			return suggest.Unknown("format", *format, bench.Formats)
		}
		results, err := bench.ReadResults(paths...)
		if info, _ := os.Stat(paths[0]); err == nil && len(paths) == 1 && info.IsDir() {
			results, err = bench.Folder(paths[0]).Report(cmd.Context())
		}
		if err != nil {
			return err
		}
		return results.Write(cmd.OutOrStdout(), *format)
	}
	return cmd
}

func benchCell() *cobra.Command {
	return &cobra.Command{
		Use:   "cell DIR KEY",
		Short: "Run one cell of a folder's plan, as the executors do",
		Args:  needs(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			return bench.Folder(args[0]).RunCell(cmd.Context(), args[1], cmd.ErrOrStderr())
		},
	}
}
