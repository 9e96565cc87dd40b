// Package migrations embeds the database schema, as goose migrations.
package migrations

import "embed"

// Files holds one folder of migrations for each SQL dialect.
//
//go:embed sqlite/*.sql postgres/*.sql
var Files embed.FS
