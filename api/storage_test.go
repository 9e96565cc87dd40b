package api_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tacit/tacit/api/wire"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/testbed"
)

// diskBytes is the size of the tables and their indexes, without the write-ahead log.
func diskBytes(b *testbed.Bed) (size float64) {
	ctx := b.T.Context()
	if b.Work(); b.URL == "" {
		if err := b.Store.Scrub(ctx); err != nil {
			b.T.Fatal(err)
		}
		return float64(testbed.Must(os.Stat(filepath.Join(b.Dir, store.DatabaseFile))).Size())
	}
	conn := testbed.Must(pgx.Connect(ctx, b.URL))
	defer conn.Close(ctx)
	testbed.Must(conn.Exec(ctx, `VACUUM FULL`))
	if err := conn.QueryRow(ctx, `SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables`).Scan(&size); err != nil {
		b.T.Fatal(err)
	}
	return size
}

// BenchmarkStorage reports the bytes on disk for each thing that is stored, with simulated evidence.
func BenchmarkStorage(b *testing.B) {
	for b.Loop() {
		bed := testbed.New(b)
		bed.Bank.Client = http.DefaultClient
		customers := make([]*testbed.Customer, 1000)
		for i := range customers {
			customers[i] = bed.Customer(0)
			customers[i].Start.UserID, customers[i].Start.Phone = "customer-"+strconv.Itoa(i), testbed.Number(i)
		}
		// each returns how much the database grows for each of some customers, when all log in so many times.
		each := func(customers []*testbed.Customer, times int, recording bool) float64 {
			before := diskBytes(bed)
			for range times {
				for _, c := range customers {
					if recording {
						_, _ = bed.Bank.Login(b.Context(), c.Start, c.AtHome())
					} else {
						c.Login(nil, wire.StatusApproved)
					}
				}
				bed.Wait(time.Hour)
			}
			return (diskBytes(bed) - before) / float64(len(customers))
		}
		first, plain := each(customers, 1, false), each(customers, 1, false)
		const enrolling, later = 20, 10
		enrolled, scored := each(customers[:40], enrolling, true), each(customers[:40], later, true)/later
		b.ReportMetric(first-plain, "B/user")
		b.ReportMetric(plain, "B/plain-login")
		b.ReportMetric(scored, "B/scored-login")
		b.ReportMetric(enrolled-enrolling*scored, "B/profile")
	}
}
