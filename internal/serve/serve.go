// Package serve answers predictions over HTTP.
package serve

import (
	"context"
	_ "embed" // the page
	"errors"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/sentizoo/sentizoo/zoo"
)

// A Model is what a server needs of a [zoo.Model].
type Model interface {
	PredictRows(ctx context.Context, rows []zoo.Row) ([]zoo.Prediction, error)
	Explain(ctx context.Context, row zoo.Row) (zoo.Explanation, error)
	Labels() []string
}

// Limits bound a server's memory and its work.
type Limits struct {
	Body  int64         // bytes in a request
	Texts int           // in a request, and about the most in a batch
	Queue int           // requests that are being read, are waiting or are being answered
	Grace time.Duration // that those get to finish when the server stops
}

// DefaultLimits suit a service behind a proxy.
var DefaultLimits = Limits{Body: 1 << 20, Texts: 1000, Queue: 256, Grace: 30 * time.Second}

type server struct {
	Limits
	name    string
	model   Model
	slots   chan struct{} // one is held for each request in the queue
	jobs    chan *job
	metrics *metrics
}

//go:embed page.html
var page []byte

// Serve answers on a listener until ctx ends, then lets the requests in flight finish.
func Serve(ctx context.Context, l net.Listener, name string, m Model, limits Limits) error {
	s := &server{Limits: limits, name: name, model: m, slots: make(chan struct{}, limits.Queue), jobs: make(chan *job, limits.Queue)}
	s.metrics = newMetrics(func() float64 { return float64(len(s.slots)) })
	work, stopWork := context.WithCancel(context.WithoutCancel(ctx))
	var group sync.WaitGroup
	defer group.Wait()
	defer stopWork()
	for range workers() {
		group.Go(func() { s.work(work) })
	}

	mux := http.NewServeMux()
	mux.Handle("POST /v1/predict", s.endpoint("predict", s.predict))
	mux.Handle("POST /v1/explain", s.endpoint("explain", s.explain))
	mux.Handle("GET /metrics", s.metrics.handler())
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, map[string]any{"status": "ok", "model": s.name, "labels": s.model.Labels()})
	})
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'none'; connect-src 'self'; img-src data:; script-src 'unsafe-inline'; style-src 'unsafe-inline'")
		_, _ = w.Write(page) // the client has gone
	})
	h := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 30 * time.Second, IdleTimeout: 2 * time.Minute}
	failed := make(chan error, 1)
	go func() { failed <- h.Serve(l) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(work, s.Grace)
	defer cancel()
	if err := h.Shutdown(grace); err != nil {
		return errors.Join(errors.New("some requests did not finish in time"), h.Close())
	}
	return nil
}
