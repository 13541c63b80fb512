package cli

import (
	"cmp"
	"errors"
	"fmt"
	goruntime "runtime"

	"github.com/spf13/cobra"

	"github.com/sentizoo/sentizoo/internal/install"
	"github.com/sentizoo/sentizoo/internal/output"
	"github.com/sentizoo/sentizoo/internal/runtime"
)

func setup() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "setup [cpu|cuda]",
		Short: "Install the PJRT plugin through which XLA runs",
		Long: `Install the PJRT plugin through which XLA runs.

Without --from, go-xla's installer downloads it. Nothing else in sentizoo downloads a plugin.`,
		Args: needs(0, 1),
	}
	from := cmd.Flags().String("from", "", "a wheel or a shared library to install, in place of a download")
	checksum := cmd.Flags().String("sha256", "", "the checksum that --from must have")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		backend, path := runtime.CPU, ""
		if len(args) > 0 {
			backend = args[0]
		}
		switch {
		case *from != "":
			path, err = install.FromFile(backend, *from, *checksum)
		case *checksum != "":
			err = errors.New("--sha256 goes with --from")
		default:
			path, err = install.Download(backend)
		}
		if err != nil {
			return err
		}
		_, err = fmt.Fprintln(cmd.OutOrStdout(), path)
		return err
	}
	return cmd
}

func (a *app) doctor() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Show which backends work, and which will be used",
		Args:  needs(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			lines := [][]string{{"sentizoo", fmt.Sprintf("%s, %s, %s/%s, %d cores", version(), goruntime.Version(), goruntime.GOOS, goruntime.GOARCH, goruntime.GOMAXPROCS(0))}}
			for _, name := range runtime.Names {
				found, err := runtime.Probe(name)
				if err != nil {
					found = "not usable: " + err.Error()
				}
				lines = append(lines, []string{"backend " + name, found})
			}
			chosen := cmp.Or(a.backend, runtime.Best())
			rule := func(best string) string {
				if a.backend != "" || best == runtime.Go {
					return cmp.Or(a.backend, best)
				}
				return best + ", or go where compiling would not pay (see docs/backends.md)"
			}
			lines = append(lines,
				[]string{"training uses", rule(runtime.Best())},
				[]string{"prediction uses", rule(runtime.BestToPredict())},
				[]string{"cache", cmp.Or(cacheDir(), "none, so training cannot resume")})
			if err := output.Table(cmd.OutOrStdout(), lines); err != nil {
				return err
			}
			_, err := runtime.Probe(chosen)
			return err
		},
	}
}
