package metrics

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/tacit/tacit/internal/store"
)

const (
	// overdue is many times the interval at which due work is picked up.
	overdue = 10 * time.Second
	// mostCounted bounds the rows that a scrape reads.
	mostCounted = 10_000
	// scrapeTime is well within Prometheus's default time-out of ten seconds.
	scrapeTime = 3 * time.Second
)

var (
	databaseUp    = prometheus.NewDesc("tacit_database_up", "Whether the database answered this scrape.", nil, nil)
	smsOverdue    = prometheus.NewDesc("tacit_sms_overdue", "Verifications with a send that has been due for ten seconds, up to 10,000.", nil, nil)
	eventsOverdue = prometheus.NewDesc("tacit_events_overdue_tenants", "Tenants with an event that has been due for ten seconds.", nil, nil)
)

// WatchBacklog adds gauges that are read from the database at each scrape.
func (m *Metrics) WatchBacklog(db *store.Store, now func() time.Time) {
	m.registry.MustRegister(backlog{db, now})
}

type backlog struct {
	db  *store.Store
	now func() time.Time
}

func (backlog) Describe(all chan<- *prometheus.Desc) {
	all <- databaseUp
	all <- smsOverdue
	all <- eventsOverdue
}

func (b backlog) Collect(all chan<- prometheus.Metric) {
	gauge := func(of *prometheus.Desc, n int) {
		all <- prometheus.MustNewConstMetric(of, prometheus.GaugeValue, float64(n))
	}
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTime)
	defer cancel()
	var sends []string
	var tenants []*store.Tenant
	if b.db.Read(ctx, func(tx *store.Tx) (err error) {
		since := b.now().Add(-overdue)
		if sends, err = tx.DueVerifications(since, mostCounted); err == nil {
			tenants, err = tx.TenantsWithEvents(since)
		}
		return err
	}) != nil {
		gauge(databaseUp, 0)
		return
	}
	gauge(databaseUp, 1)
	gauge(smsOverdue, len(sends))
	gauge(eventsOverdue, len(tenants))
}
