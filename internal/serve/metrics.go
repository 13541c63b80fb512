package serve

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

type metrics struct {
	registry *prometheus.Registry
	requests *prometheus.CounterVec
	seconds  *prometheus.HistogramVec
	batch    prometheus.Histogram
}

func newMetrics(queued func() float64) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	in := promauto.With(registry)
	in.NewGaugeFunc(prometheus.GaugeOpts{Name: "sentizoo_queue_requests", Help: "Requests in the queue."}, queued)
	return &metrics{
		registry,
		in.NewCounterVec(prometheus.CounterOpts{Name: "sentizoo_requests_total", Help: "Requests that have been answered."}, []string{"endpoint", "code"}),
		in.NewHistogramVec(prometheus.HistogramOpts{
			Name: "sentizoo_request_seconds", Help: "The time to answer a request.", Buckets: prometheus.ExponentialBuckets(0.0005, 3, 11),
		}, []string{"endpoint"}),
		in.NewHistogram(prometheus.HistogramOpts{
			Name: "sentizoo_batch_texts", Help: "The texts in a batch. Its sum is all that have been predicted.", Buckets: prometheus.ExponentialBuckets(1, 2, 11),
		}),
	}
}

func (m *metrics) handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}
