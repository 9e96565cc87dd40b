package database

import "slices"

// These statements take locks in a concurrent database, until the transaction ends. Taken
// in the order in which they stand here, they cannot deadlock.

// LockAll waits until no other transaction holds a lock, and keeps it so.
var LockAll = Statement{SQL: `SELECT pg_advisory_xact_lock(1952539497, 1)`}

// LockSome stands in for LockAll, in a transaction that goes on to lock what it needs.
var LockSome = Statement{SQL: `SELECT pg_advisory_xact_lock_shared(1952539497, 1)`}

// LockKeys locks whatever the keys stand for. A transaction uses it once.
func LockKeys(keys []int64) Statement {
	slices.Sort(keys)
	return Statement{SQL: `SELECT count(pg_advisory_xact_lock(key)) FROM unnest(?::bigint[]) AS key`, Args: []any{keys}}
}

// LockRest locks everything that has no key.
var LockRest = Statement{SQL: `SELECT pg_advisory_xact_lock(1952539497, 2)`}
