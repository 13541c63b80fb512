package cli

import (
	"errors"
	"net"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/sentizoo/sentizoo/internal/serve"
)

func (a *app) serve() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "serve",
		Short:   "Answer predictions over HTTP, with a page to try them on",
		Example: "  sentizoo serve &\n  curl -d '{\"text\": \"Stopped working after a week.\"}' http://127.0.0.1:8080/v1/predict",
		Args:    needs(0, 0),
	}
	f, model, limits := cmd.Flags(), modelFlag(cmd), serve.DefaultLimits
	address := f.String("addr", "127.0.0.1:8080", "where to listen; there is no authentication, so think before leaving loopback")
	f.Int64Var(&limits.Body, "max-body", limits.Body, "the most bytes in a request")
	f.IntVar(&limits.Texts, "max-texts", limits.Texts, "the most texts in a request")
	f.IntVar(&limits.Queue, "max-queue", limits.Queue, "the most requests at a time; more get 429")
	f.DurationVar(&limits.Grace, "grace", limits.Grace, "the time that requests get to finish when the server stops")
	a.thresholdFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if limits.Body < 1 || limits.Texts < 1 || limits.Queue < 1 {
			return errors.New("--max-body, --max-texts and --max-queue must be at least 1")
		}
		m, err := a.load(cmd, *model)
		if err != nil {
			return err
		}
		defer m.Close()
		if len(m.Labels()) == 0 {
			return errors.New("the model has no sequence classifier, so it cannot predict")
		}
		l, err := new(net.ListenConfig).Listen(cmd.Context(), "tcp", *address)
		if err != nil {
			return err
		}
		cmd.PrintErrf("serving %s on http://%s\n", *model, l.Addr())
		return serve.Serve(cmd.Context(), l, filepath.Base(*model), m, limits)
	}
	return cmd
}
