-- Times are Unix milliseconds. A column called sealed is encrypted; a ref is a
-- hash keyed per tenant; any other BLOB is CBOR that names nobody.

-- +goose Up
CREATE TABLE keyring (
    name   TEXT PRIMARY KEY,
    sealed BLOB NOT NULL -- under the master key
) STRICT;

CREATE TABLE tenants (
    id   INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE
) STRICT;

CREATE TABLE api_keys (
    hash       BLOB PRIMARY KEY, -- SHA-256 of the key
    id         TEXT NOT NULL UNIQUE,
    tenant_id  INTEGER NOT NULL,
    twilio     INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    ends_at    INTEGER
) STRICT, WITHOUT ROWID;

CREATE TABLE users (
    ref        BLOB PRIMARY KEY,
    limits     BLOB NOT NULL,
    data_key   BLOB,   -- sealed under the tenant's key; NULL once erased
    sealed     BLOB,   -- under data_key, as is everything else of this user's
    keep_until INTEGER -- set once erased, while a block runs
) STRICT, WITHOUT ROWID;
CREATE INDEX users_to_purge ON users (keep_until) WHERE keep_until IS NOT NULL;

CREATE TABLE profiles (
    user_ref BLOB NOT NULL UNIQUE,
    sealed   BLOB NOT NULL
) STRICT;

CREATE TABLE numbers (
    ref        BLOB PRIMARY KEY,
    limits     BLOB NOT NULL,
    keep_until INTEGER -- NULL once the number has completed a verification
) STRICT, WITHOUT ROWID;
CREATE INDEX numbers_to_purge ON numbers (keep_until) WHERE keep_until IS NOT NULL;

CREATE TABLE verifications (
    id          TEXT NOT NULL UNIQUE, -- sorts by time
    tenant_id   INTEGER NOT NULL,
    user_ref    BLOB,                 -- this, the next two and sealed are NULL once erased
    number_ref  BLOB,
    device_ref  TEXT,
    status      TEXT NOT NULL,        -- stays 'pending' when the code expires
    created_at  INTEGER NOT NULL,
    expires_at  INTEGER NOT NULL,
    decided_at  INTEGER,
    outcome     TEXT,                 -- differs from status in observe mode
    verdict     TEXT,
    case_reason TEXT,
    case_id     INTEGER,
    due_at      INTEGER,              -- the outbox: when a delivery next needs attention
    deliveries  BLOB,
    decision    BLOB,
    sealed      BLOB
) STRICT;
CREATE INDEX verifications_of_user ON verifications (user_ref, id);
CREATE INDEX verifications_of_number ON verifications (number_ref, id);
CREATE INDEX verifications_of_tenant ON verifications (tenant_id, id);
CREATE INDEX verifications_unusual ON verifications (tenant_id, status, id) WHERE status NOT IN ('pending', 'approved');
CREATE INDEX verifications_of_case ON verifications (case_id, id) WHERE case_id IS NOT NULL;
CREATE INDEX verifications_of_device ON verifications (device_ref, user_ref, id) WHERE device_ref IS NOT NULL;
CREATE INDEX verifications_outbox ON verifications (due_at) WHERE due_at IS NOT NULL;

CREATE TABLE evidence (
    verification_id TEXT NOT NULL UNIQUE,
    keep_until      INTEGER NOT NULL,
    sealed          BLOB NOT NULL
) STRICT;
CREATE INDEX evidence_to_purge ON evidence (keep_until);

-- Replies kept for Idempotency-Key.
CREATE TABLE replies (
    ref        BLOB NOT NULL UNIQUE,
    user_ref   BLOB NOT NULL,
    keep_until INTEGER NOT NULL,
    sealed     BLOB NOT NULL
) STRICT;
CREATE INDEX replies_to_purge ON replies (keep_until);

-- Counts for the limits on a prefix and on a tenant.
CREATE TABLE traffic (
    tenant_id  INTEGER NOT NULL,
    scope      TEXT NOT NULL,
    counts     BLOB NOT NULL,
    keep_until INTEGER NOT NULL,
    PRIMARY KEY (tenant_id, scope)
) STRICT, WITHOUT ROWID;

CREATE TABLE alerts (
    id         INTEGER PRIMARY KEY,
    tenant_id  INTEGER NOT NULL,
    raised_at  INTEGER NOT NULL,
    kind       TEXT NOT NULL,
    subject    TEXT NOT NULL,
    detail     TEXT NOT NULL,
    keep_until INTEGER NOT NULL
) STRICT;
CREATE INDEX alerts_of_tenant ON alerts (tenant_id, raised_at);

-- Event webhooks that have not been accepted yet.
CREATE TABLE events (
    id        TEXT NOT NULL UNIQUE,
    tenant_id INTEGER NOT NULL,
    user_ref  BLOB, -- whose key seals it; NULL for the tenant's
    due_at    INTEGER NOT NULL,
    attempts  INTEGER NOT NULL,
    sealed    BLOB NOT NULL
) STRICT;
CREATE INDEX events_due ON events (tenant_id, due_at);
CREATE INDEX events_of_user ON events (user_ref);

CREATE TABLE cases (
    id         INTEGER PRIMARY KEY AUTOINCREMENT, -- never used again, since the audit log holds it
    tenant_id  INTEGER NOT NULL,
    user_ref   BLOB,                              -- NULL once erased
    opened_at  INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    closed_at  INTEGER,
    outcome    TEXT NOT NULL,
    score      REAL NOT NULL,
    amount     REAL NOT NULL,
    currency   TEXT NOT NULL,
    reasons    TEXT NOT NULL,                     -- words, with a space on both sides of each
    latest     TEXT NOT NULL,
    logins     INTEGER NOT NULL,
    unjudged   INTEGER NOT NULL,
    verdict    TEXT,
    assignee   INTEGER NOT NULL,
    version    INTEGER NOT NULL
) STRICT;
CREATE INDEX cases_of_user ON cases (user_ref);
CREATE INDEX cases_open ON cases (tenant_id, updated_at, id, closed_at, opened_at, outcome, score, amount, assignee, reasons) WHERE closed_at IS NULL;
CREATE INDEX cases_closed ON cases (tenant_id, updated_at, id, closed_at, opened_at, outcome, score, amount, assignee, reasons) WHERE closed_at IS NOT NULL;

CREATE TABLE notes (
    id         INTEGER PRIMARY KEY,
    case_id    INTEGER NOT NULL,
    written_at INTEGER NOT NULL,
    analyst_id INTEGER NOT NULL,
    sealed     BLOB NOT NULL
) STRICT;
CREATE INDEX notes_of_case ON notes (case_id);

-- The console's daily counts, and those that have not been folded into them yet.
CREATE TABLE tallies (
    tenant_id  INTEGER NOT NULL,
    day        INTEGER NOT NULL,
    keep_until INTEGER NOT NULL,
    counts     BLOB NOT NULL,
    PRIMARY KEY (tenant_id, day)
) STRICT;
CREATE TABLE tally_log (
    id        INTEGER PRIMARY KEY,
    tenant_id INTEGER NOT NULL,
    day       INTEGER NOT NULL,
    counts    BLOB NOT NULL
) STRICT;

-- A row is never deleted, since notes and the audit log refer to it.
CREATE TABLE analysts (
    id      INTEGER PRIMARY KEY,
    issuer  TEXT NOT NULL, -- '' for a local account, whose subject is its name
    subject TEXT NOT NULL,
    name    TEXT NOT NULL,
    sealed  BLOB, -- a local account's credentials, under the root key
    UNIQUE (issuer, subject)
) STRICT;

CREATE TABLE roles (
    tenant_id  INTEGER NOT NULL,
    analyst_id INTEGER NOT NULL,
    role       INTEGER NOT NULL,
    PRIMARY KEY (tenant_id, analyst_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX roles_by_analyst ON roles (analyst_id);

CREATE TABLE audit (
    seq        INTEGER PRIMARY KEY,
    logged_at  INTEGER NOT NULL,
    tenant_id  INTEGER NOT NULL,
    analyst_id INTEGER NOT NULL,
    action     TEXT NOT NULL,
    subject    TEXT NOT NULL,
    hash       BLOB NOT NULL
) STRICT;
CREATE INDEX audit_by_tenant ON audit (tenant_id, seq);
CREATE INDEX audit_by_analyst ON audit (tenant_id, analyst_id, seq);

-- +goose StatementBegin
CREATE TRIGGER audit_no_update BEFORE UPDATE ON audit
BEGIN SELECT RAISE(ABORT, 'the audit log is append-only'); END;
CREATE TRIGGER audit_no_delete BEFORE DELETE ON audit
BEGIN SELECT RAISE(ABORT, 'the audit log is append-only'); END;
-- REPLACE removes a row without firing a delete trigger.
CREATE TRIGGER audit_no_replace BEFORE INSERT ON audit WHEN NEW.seq <= (SELECT max(seq) FROM audit)
BEGIN SELECT RAISE(ABORT, 'the audit log is append-only'); END;
-- +goose StatementEnd

-- The console's sessions.
CREATE TABLE sign_ins (
    hash       BLOB PRIMARY KEY,
    analyst_id INTEGER NOT NULL,
    tenant_id  INTEGER NOT NULL,
    ends_at    INTEGER NOT NULL,
    keep_until INTEGER NOT NULL -- moves towards ends_at with use
) STRICT, WITHOUT ROWID;

CREATE TABLE sign_in_links (
    hash       BLOB PRIMARY KEY,
    purpose    TEXT NOT NULL,
    analyst_id INTEGER NOT NULL,
    tenant_id  INTEGER NOT NULL,
    keep_until INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- Recent sign-ins that did not succeed, by a keyed hash of the name or the source.
CREATE TABLE sign_in_tries (
    hash       BLOB PRIMARY KEY,
    tries      INTEGER NOT NULL,
    keep_until INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- Sessions that follow a login.
CREATE TABLE sessions (
    id              TEXT NOT NULL UNIQUE, -- sorts by time
    tenant_id       INTEGER NOT NULL,
    user_ref        BLOB NOT NULL,
    verification_id TEXT NOT NULL,
    status          TEXT NOT NULL,        -- stays as it was when the session's time runs out
    keep_until      INTEGER NOT NULL,
    sealed          BLOB NOT NULL
) STRICT;
CREATE INDEX sessions_of_user ON sessions (user_ref, id);
CREATE INDEX sessions_of_verification ON sessions (verification_id, id);
CREATE INDEX sessions_to_purge ON sessions (keep_until);
