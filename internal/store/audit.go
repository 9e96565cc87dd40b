package store

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/vault"
)

// AuditEntry is something that an analyst saw or did. It names customers only by
// the ids of verifications and cases, so it outlasts their erasure unchanged.
type AuditEntry struct {
	_   struct{} `cbor:",toarray"`
	Seq int64
	At  time.Time
	// Tenant and Analyst are ids, or 0 for none.
	Tenant, Analyst int64
	Action, Subject string
}

// auditHash is keyed, so that someone who can write to the database but lacks the
// master key cannot mend the chain.
func (tx *Tx) auditHash(previous []byte, e AuditEntry) vault.Key {
	return tx.store.keys.Root.Derive("audit", string(previous)+string(encode(e)))
}

// Audit appends an entry to the hash-chained log.
func (tx *Tx) Audit(e AuditEntry) error {
	if err := tx.lockRest(); err != nil {
		return err
	}
	var previous []byte
	e.Seq, e.At = 0, e.At.Truncate(time.Millisecond)
	if err := tx.get(`SELECT seq, hash FROM audit ORDER BY seq DESC LIMIT 1`, nil, &e.Seq, &previous); err != nil && !errors.Is(err, ErrNotFound) {
		return err
	}
	e.Seq++
	hash := tx.auditHash(previous, e)
	return tx.exec(`INSERT INTO audit (seq, logged_at, tenant_id, analyst_id, action, subject, hash) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		e.Seq, millis(e.At), e.Tenant, e.Analyst, e.Action, e.Subject, hash[:])
}

const auditColumns = `seq, logged_at, tenant_id, analyst_id, action, subject`

func (e *AuditEntry) columns() []any {
	return []any{&e.Seq, &e.At, &e.Tenant, &e.Analyst, &e.Action, &e.Subject}
}

// AuditFilter narrows the log. A zero field does not.
type AuditFilter struct {
	Analyst int64
	// Text is part of the action or the subject, in any case.
	Text         string
	Since, Until time.Time
	// Before is a Seq.
	Before int64
}

var likeEscapes = strings.NewReplacer("!", "!!", "%", "!%", "_", "!_", "\x00", "\uFFFD") // a NUL would end SQLite's pattern

// AuditEntries returns a tenant's entries, latest first.
func (tx *Tx) AuditEntries(t *Tenant, f AuditFilter, limit int) ([]AuditEntry, error) {
	var c conditions
	c.add(true, `tenant_id = ?`, t.ID)
	c.add(f.Analyst != 0, `analyst_id = ?`, f.Analyst)
	c.add(f.Text != "", `lower(action || ' ' || subject) LIKE ? ESCAPE '!'`, "%"+likeEscapes.Replace(strings.ToLower(f.Text))+"%")
	c.add(!f.Since.IsZero(), `logged_at >= ?`, millis(f.Since))
	c.add(!f.Until.IsZero(), `logged_at < ?`, millis(f.Until))
	c.add(f.Before != 0, `seq < ?`, f.Before)
	return list(tx, `SELECT `+auditColumns+` FROM audit `+c.where()+` ORDER BY seq DESC LIMIT ?`, append(c.args, limit), (*AuditEntry).columns)
}

// AuditHead stands for an entry and all before it. The zero head is that of an empty log.
type AuditHead struct {
	Seq  int64
	Hash []byte
}

func (h AuditHead) String() string { return fmt.Sprintf("%d:%x", h.Seq, h.Hash) }

// ParseAuditHead reverses AuditHead.String.
func ParseAuditHead(text string) (AuditHead, error) {
	number, digits, _ := strings.Cut(text, ":")
	seq, badSeq := strconv.ParseUint(number, 10, 63)
	hash, badHash := hex.DecodeString(digits)
	if badSeq != nil || badHash != nil || len(hash) != int(min(seq, 1))*len(vault.Key{}) {
		return AuditHead{}, errors.New("must be an entry's number, a colon and 64 hexadecimal digits")
	}
	return AuditHead{int64(seq), hash}, nil
}

// auditBatch is how many entries a check holds at once.
const auditBatch = 1000

type chainedEntry struct {
	AuditEntry
	hash []byte
}

// VerifyAudit checks the whole chain, and that it passes through an earlier head,
// which may be zero. It returns the present head, or an error that names the first bad entry.
func (s *Store) VerifyAudit(ctx context.Context, earlier AuditHead) (head AuditHead, err error) {
	for read := auditBatch; read == auditBatch && err == nil; {
		err = s.borrow(ctx, func(tx *Tx) error {
			var c conditions
			c.add(true, `TRUE`)
			c.add(head.Seq > 0, `seq > ?`, head.Seq)
			batch, err := list(tx, `SELECT `+auditColumns+`, hash FROM audit `+c.where()+` ORDER BY seq LIMIT ?`, append(c.args, auditBatch),
				func(e *chainedEntry) []any { return append(e.columns(), &e.hash) })
			read = len(batch)
			for i := 0; i < read && err == nil; i++ {
				err = tx.checkLink(head, batch[i], earlier)
				head = AuditHead{batch[i].Seq, batch[i].hash}
			}
			return err
		})
	}
	if err == nil && head.Seq < earlier.Seq {
		err = fmt.Errorf("entry %d is missing: the log once reached entry %d", head.Seq+1, earlier.Seq)
	}
	return head, err
}

func (tx *Tx) checkLink(previous AuditHead, e chainedEntry, earlier AuditHead) error {
	switch want := tx.auditHash(previous.Hash, e.AuditEntry); {
	case e.Seq > previous.Seq+1:
		return fmt.Errorf("entry %d is missing", previous.Seq+1)
	case !bytes.Equal(want[:], e.hash):
		return fmt.Errorf("entry %d is not as it was written", e.Seq)
	case e.Seq == earlier.Seq && !bytes.Equal(e.hash, earlier.Hash):
		return fmt.Errorf("entry %d is not the earlier head: the log was cut back and written on, or the head is another log's", e.Seq)
	}
	return nil
}
