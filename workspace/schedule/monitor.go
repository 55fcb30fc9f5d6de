package schedule

import (
	"fmt"
	"net/http"
	"strings"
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
	failed            atomic.Bool // the last run
	setAside          atomic.Int64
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
	metrics.NewGaugeFunc(gauge("files_set_aside", "Watched files that could not be loaded."), func() float64 { return float64(m.setAside.Load()) })
	m.runs.WithLabelValues("succeeded") // so that both series start at 0
	m.runs.WithLabelValues("failed")
	m.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	m.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { WriteHealth(w, m.failed.Load(), int(m.setAside.Load())) })
	return m
}

// WriteHealth answers /healthz. It names no file and no error, since those may quote the user's data.
func WriteHealth(w http.ResponseWriter, failed bool, setAside int) {
	var faults []string
	if failed {
		faults = append(faults, "the last run failed")
	}
	if setAside > 0 {
		faults = append(faults, fmt.Sprint("files set aside: ", setAside))
	}
	if faults == nil {
		fmt.Fprintln(w, "ok")
		return
	}
	http.Error(w, strings.Join(faults, "; ")+"; 'stakegraph status' or the log says why", http.StatusServiceUnavailable)
}

// NoteSetAside records how many files are set aside now.
func (m *Monitor) NoteSetAside(count int) { m.setAside.Store(int64(count)) }

func (m *Monitor) expect(due time.Time) { m.next.Set(float64(due.Unix())) }

func (m *Monitor) record(outcome Outcome, took time.Duration, err error) {
	m.seconds.Reset()
	for stage, seconds := range outcome.Seconds {
		m.seconds.WithLabelValues(stage).Set(seconds)
	}
	m.seconds.WithLabelValues("total").Set(took.Seconds())
	if m.failed.Store(err != nil); err != nil {
		m.runs.WithLabelValues("failed").Inc()
		return
	}
	m.lastSuccess.SetToCurrentTime()
	m.runs.WithLabelValues("succeeded").Inc()
}
