package database

import (
	"context"
	"time"
)

// SQLite would copy its write-ahead log into the file as part of a commit, and hold up
// every login meanwhile. This does it beside them, and stops them only for the last few pages.

const (
	// longLog is the length, in pages, at which the log is copied. A page that was written many times by then is copied once.
	longLog = 1500
	// longestLog is the length at which SQLite does it after all.
	longestLog = 10 * longLog
)

// checkpoints runs until wrote is closed. Its errors need no report, as they would recur in a commit.
func (db *SQLite) checkpoints() {
	for range db.wrote {
		db.copying.Lock()
		if db.checkpoint("NOOP") >= longLog {
			db.checkpoint("PASSIVE")
			db.checkpoint("PASSIVE") // what was written meanwhile
			// The log starts again only if a transaction finds that all of it has been copied.
			writer := <-db.writer
			db.checkpoint("PASSIVE")
			db.writer <- writer
		}
		db.copying.Unlock()
	}
}

// checkpoint returns the log's length.
func (db *SQLite) checkpoint(mode string) (pages int) {
	var busy, copied int
	_ = db.upkeep.QueryRowContext(context.Background(), `PRAGMA wal_checkpoint(`+mode+`)`).Scan(&busy, &pages, &copied)
	return pages
}

// noteWrite has the log looked at, now and then. Only the holder of the writing connection may call it.
func (db *SQLite) noteWrite() {
	if now := time.Now(); now.Sub(db.looked) > 100*time.Millisecond {
		select {
		case db.wrote <- struct{}{}:
			db.looked = now
		default:
		}
	}
}
