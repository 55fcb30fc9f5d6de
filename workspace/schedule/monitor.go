package schedule

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// Monitor serves /healthz and /metrics.
type Monitor struct {
	*http.ServeMux
	failures          atomic.Int64 // since the last good run
	runs              *prometheus.CounterVec
	seconds           *prometheus.GaugeVec
	lastSuccess, next prometheus.Gauge
}

// NewMonitor returns a monitor that has seen no run.
func NewMonitor() *Monitor {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	metrics := promauto.With(registry)
	gauge := func(name, help string) prometheus.GaugeOpts {
		return prometheus.GaugeOpts{Namespace: "stakegraph", Name: name, Help: help}
	}
	m := &Monitor{
		ServeMux:    http.NewServeMux(),
		runs:        metrics.NewCounterVec(prometheus.CounterOpts(gauge("runs_total", "Scheduled runs, by how they ended.")), []string{"status"}),
		seconds:     metrics.NewGaugeVec(gauge("last_run_seconds", "What the last run took, by stage."), []string{"stage"}),
		lastSuccess: metrics.NewGauge(gauge("last_success_timestamp_seconds", "When the last good run ended.")),
		next:        metrics.NewGauge(gauge("next_run_timestamp_seconds", "When the next run is due.")),
	}
	m.runs.WithLabelValues("succeeded") // so that both series start at 0
	m.runs.WithLabelValues("failed")
	m.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	m.HandleFunc("GET /healthz", m.health)
	return m
}

// health leaves the error out, since it may quote the user's data.
func (m *Monitor) health(w http.ResponseWriter, _ *http.Request) {
	if failures := m.failures.Load(); failures > 0 {
		http.Error(w, fmt.Sprintf("failed runs in a row: %d; 'stakegraph status' or the log says why", failures), http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}

func (m *Monitor) expect(due time.Time) { m.next.Set(float64(due.Unix())) }

func (m *Monitor) record(outcome Outcome, took time.Duration, err error) {
	m.seconds.Reset()
	for stage, seconds := range outcome.Seconds {
		m.seconds.WithLabelValues(stage).Set(seconds)
	}
	m.seconds.WithLabelValues("total").Set(took.Seconds())
	if err != nil {
		m.failures.Add(1)
		m.runs.WithLabelValues("failed").Inc()
		return
	}
	m.failures.Store(0)
	m.lastSuccess.SetToCurrentTime()
	m.runs.WithLabelValues("succeeded").Inc()
}
