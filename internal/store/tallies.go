package store

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/tacit/tacit/internal/tally"
)

// Counting must not make logins queue for a few hot rows. So a commit appends
// its counts to a log as one row, and a job folds the log into a row for each day.

// Day is a date in UTC, as days since 1970.
type Day int64

// DayOf returns the day that a time falls in.
func DayOf(t time.Time) Day { return Day(t.Unix() / 86400) }

// Time returns the start of the day.
func (d Day) Time() time.Time { return time.Unix(int64(d)*86400, 0).UTC() }

type tenantDay struct {
	Tenant int64
	Day    Day
}

type tallies map[tenantDay]tally.Counts

func (t tallies) at(key tenantDay) tally.Counts {
	if t[key] == nil {
		t[key] = tally.Counts{}
	}
	return t[key]
}

// Tally adds to a count for the day that a time falls in.
func (tx *Tx) Tally(t *Tenant, at time.Time, key string, n int) {
	tx.touched = true
	tx.tallied.at(tenantDay{t.ID, DayOf(at)})[key] += n
}

func (tx *Tx) logTallies() {
	for key, counts := range tx.tallied {
		_ = tx.exec(`INSERT INTO tally_log (tenant_id, day, counts) VALUES (?, ?, ?)`, key.Tenant, int64(key.Day), encode(counts))
	}
}

type tallyRow struct {
	tenantDay
	counts []byte
}

func (tx *Tx) sumTallies(query string, args ...any) (sum tallies, rows int, err error) {
	found, err := list(tx, query, args, func(r *tallyRow) []any { return []any{&r.Tenant, &r.Day, &r.counts} })
	sum = tallies{}
	for i := 0; i < len(found) && err == nil; i++ {
		var counts tally.Counts
		err = decode(found[i].counts, &counts)
		sum.at(found[i].tenantDay).Add(counts)
	}
	return sum, len(found), err
}

// Tallies returns a tenant's counts for each day from a given one, up to the last commit.
func (tx *Tx) Tallies(t *Tenant, from Day) (map[Day]tally.Counts, error) {
	return tx.TalliesUntil(t, from, math.MaxInt32)
}

// TalliesUntil is Tallies for the days before a later one.
func (tx *Tx) TalliesUntil(t *Tenant, from, until Day) (map[Day]tally.Counts, error) {
	sum, _, err := tx.sumTallies(`SELECT tenant_id, day, counts FROM tallies WHERE tenant_id = ? AND day >= ? AND day < ?
		UNION ALL SELECT tenant_id, day, counts FROM tally_log WHERE tenant_id = ? AND day >= ? AND day < ?`,
		t.ID, int64(from), int64(until), t.ID, int64(from), int64(until))
	days := make(map[Day]tally.Counts, len(sum))
	for key, counts := range sum {
		days[key.Day] = counts
	}
	return days, err
}

// keepTallies is the longest period that the console shows, and a margin.
const keepTallies = 400 * 24 * time.Hour

// FoldTallies empties the log into the daily rows.
func (s *Store) FoldTallies(ctx context.Context) error {
	var waiting int
	err := s.borrow(ctx, func(tx *Tx) error { return tx.get(`SELECT 1 FROM tally_log LIMIT 1`, nil, &waiting) })
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return drain(ctx, s.WriteAside, func(tx *Tx) (int64, error) {
		logged, rows, err := tx.sumTallies(`DELETE FROM tally_log WHERE id IN (SELECT id FROM tally_log LIMIT ?) RETURNING tenant_id, day, counts`, purgeBatch)
		if err != nil {
			return 0, err
		}
		for key, counts := range logged {
			stored, _, err := tx.sumTallies(`SELECT tenant_id, day, counts FROM tallies WHERE tenant_id = ? AND day = ?`, key.Tenant, int64(key.Day))
			if err != nil {
				return 0, err
			}
			counts.Add(stored[key])
			if err := tx.exec(`INSERT INTO tallies (tenant_id, day, counts, keep_until) VALUES (?, ?, ?, ?)
				ON CONFLICT (tenant_id, day) DO UPDATE SET counts = excluded.counts`,
				key.Tenant, int64(key.Day), encode(counts), millis(key.Day.Time().Add(keepTallies))); err != nil {
				return 0, err
			}
		}
		return int64(rows), nil
	})
}
