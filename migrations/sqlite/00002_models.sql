-- +goose Up
-- New whenever a tenant's models or their cohorts change; '' if it has never had one.
ALTER TABLE tenants ADD COLUMN model_stamp TEXT NOT NULL DEFAULT '';
-- When the live model last changed.
ALTER TABLE tenants ADD COLUMN model_since INTEGER;
-- How many users had enough logins to fit a model to, when they were last counted.
ALTER TABLE tenants ADD COLUMN fit_people INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tenants ADD COLUMN fit_counted_at INTEGER;

CREATE TABLE models (
    tenant_id INTEGER NOT NULL,
    version   TEXT NOT NULL,
    seq       INTEGER NOT NULL, -- the order of adding, and so of promotion
    state     TEXT NOT NULL,
    added_at  INTEGER NOT NULL,
    sealed    BLOB NOT NULL,    -- the file without any user's samples, under the tenant's key
    PRIMARY KEY (tenant_id, version)
) STRICT;
CREATE UNIQUE INDEX models_running ON models (tenant_id, state) WHERE state IN ('live', 'shadow');

CREATE TABLE cohort_members (
    tenant_id INTEGER NOT NULL,
    version   TEXT NOT NULL,
    signal    TEXT NOT NULL,
    kind      TEXT NOT NULL,
    seq       INTEGER NOT NULL,
    user_ref  BLOB NOT NULL,
    sealed    BLOB NOT NULL, -- under the user's key
    PRIMARY KEY (tenant_id, version, signal, kind, seq)
) STRICT;
CREATE INDEX cohort_members_of_user ON cohort_members (user_ref);
