// Package cli is sentizoo's command line. A program that imports plugins of its own and calls Main
// has every command, with those plugins available to configs.
package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	_ "github.com/sentizoo/sentizoo/internal/keeppages" // tunes the allocator
	"github.com/sentizoo/sentizoo/internal/runtime"
)

// Main runs the command in os.Args, and exits.
func Main() { os.Exit(run()) }

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the program at once
	err := execute(ctx)
	if err == nil {
		return 0
	}
	fmt.Fprintln(os.Stderr, "sentizoo:", err)
	if ctx.Err() != nil {
		return 130
	}
	return 1
}

// app holds the options that every command has.
type app struct {
	backend   string
	int8      bool
	threshold confidence // of the commands that answer
}

func execute(ctx context.Context) (err error) {
	defer runtime.Catch(&err)
	a := &app{}
	root := &cobra.Command{
		Use:           "sentizoo",
		Short:         "A zoo of sentiment classifiers that hold up across domains",
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.PersistentFlags().StringVar(&a.backend, "backend", "", "cuda, cpu or go (default: chosen by the rule that doctor prints)")
	root.PersistentFlags().BoolVar(&a.int8, "int8", false, "speeds up a large model or teacher by rounding its products, on a CPU with AVX-512 VNNI")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	root.AddCommand(
		a.train(), a.predict(), a.eval(), a.tokenize(), a.embed(), a.rank(), a.explain(), a.estimate(), vectorCommands(), a.bench(),
		a.serve(), a.pull(), a.export(),
		list(), describe(), check(), schema(), setup(), a.doctor(),
	)
	return root.ExecuteContext(ctx)
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return "unknown"
}

// needs accepts between least and most arguments, and shows the command's form otherwise.
func needs(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("usage: %s", cmd.UseLine())
		}
		return nil
	}
}

// many stands for any number of arguments.
const many = -1
