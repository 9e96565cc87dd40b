package store

import (
	"errors"
	"hash/fnv"

	"github.com/tacit/tacit/internal/database"
)

// Where several nodes write at once, a batch of changes locks the refs that they name before it
// reads anything. A user's ref guards all that is theirs. Whatever is nobody's, such as a tenant's
// traffic, has one lock, taken when it is first needed. A batch with a change that names nothing
// locks everything.

// Scope names what a change will touch. A change that strays from it is only slower.
type Scope struct {
	User, Number, Reply Ref
	// Verification and Session are ids. Each stands for its user, and a verification for its number too.
	Verification, Session string
	// Profile is set if the user's profile is likely to be read, and Bare if not even the user is.
	Profile, Bare bool
}

// locks is what a transaction holds. The zero value is everything.
type locks struct {
	some bool
	refs map[string]bool
	rest bool
}

// errStrayed ends a transaction, which must be run again with everything locked.
var errStrayed = errors.New("a change strayed from its scope")

// holds breaks the transaction unless it has locked a ref, or the id of a verification that has no user.
func (tx *Tx) holds(ref string) error {
	if tx.broken == nil && tx.locks.some && !tx.locks.refs[ref] {
		tx.broken = errStrayed
	}
	return tx.broken
}

// lockRest must come before reading, in order to change it, anything that is not a user's or a number's.
func (tx *Tx) lockRest() error {
	if !tx.locks.some || tx.locks.rest {
		return nil
	}
	tx.locks.rest = true
	return tx.queue(database.LockRest)
}

// owners is whose a verification or a session is. Only erasure, which locks everything, changes that.
type owners struct {
	user, number Ref
	tenant       int64
}

func (tx *Tx) ownersOf(scopes []*Scope) (map[string]owners, error) {
	var verifications, sessions []string
	for _, s := range scopes {
		if s.Verification != "" {
			verifications = append(verifications, s.Verification)
		}
		if s.Session != "" {
			sessions = append(sessions, s.Session)
		}
	}
	found := map[string]owners{}
	ask := func(query string, ids []string) {
		if len(ids) > 0 {
			_ = tx.queue(database.Statement{SQL: query, Args: []any{ids}, Row: func(row database.Row) {
				var o owners
				scan(row, nil, &o.user, &o.number, &o.tenant)
				found[row[0].(string)] = o
			}})
		}
	}
	ask(`SELECT id, user_ref, number_ref, tenant_id FROM verifications WHERE id = ANY (?)`, verifications)
	ask(`SELECT id, user_ref, NULL, tenant_id FROM sessions WHERE id = ANY (?)`, sessions)
	if len(verifications)+len(sessions) == 0 {
		return found, nil
	}
	return found, tx.wait()
}

// lock takes the locks of some scopes, and fetches the rows that they name.
func (tx *Tx) lock(scopes []*Scope) error {
	tx.locks = locks{some: true, refs: map[string]bool{}}
	_ = tx.queue(database.LockSome)
	owned, err := tx.ownersOf(scopes)
	if err != nil {
		return err
	}
	var keys, tenants []int64
	var users, numbers, profiles [][]byte
	var verifications []string
	hold := func(ref Ref, fetch bool, refs *[][]byte) {
		if ref == nil {
			return
		}
		if fetch {
			*refs = append(*refs, ref)
		}
		if !tx.locks.refs[string(ref)] {
			hash := fnv.New64a()
			hash.Write(ref)
			tx.locks.refs[string(ref)], keys = true, append(keys, int64(hash.Sum64()))
		}
	}
	for _, s := range scopes {
		o, known := owned[s.Verification+s.Session]
		if !known {
			o = owners{user: s.User, number: s.Number}
		} else if s.Verification != "" {
			verifications = append(verifications, s.Verification)
		}
		if known && o.user == nil {
			hold(Ref(s.Verification), false, nil)
		}
		if known && s.Profile {
			tenants = append(tenants, o.tenant)
		}
		hold(o.user, !s.Bare, &users)
		hold(o.user, s.Profile, &profiles)
		hold(o.number, !s.Bare, &numbers)
		hold(s.Reply, false, nil)
	}
	if len(keys) > 0 {
		_ = tx.queue(database.LockKeys(keys))
	}
	prefetch(tx, verificationRows, verifications)
	prefetch(tx, userRows, users)
	prefetch(tx, numberRows, numbers)
	prefetch(tx, profileRows, profiles)
	prefetch(tx, stampRows, tenants)
	return tx.wait()
}
