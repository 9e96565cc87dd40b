-- +goose Up
-- The status will not do for a search by outcome, since observe mode approves everything.
CREATE INDEX verifications_rejected ON verifications (tenant_id, outcome, id) WHERE outcome IN ('step_up', 'deny');
