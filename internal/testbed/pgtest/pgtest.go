// Package pgtest gives tests databases of their own on the server that TACIT_TEST_POSTGRES names.
package pgtest

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/tacit/tacit/internal/testbed/need"
)

// URL returns that of a new, empty database, which goes when the test ends.
func URL(t testing.TB) string {
	t.Helper()
	server := os.Getenv("TACIT_TEST_POSTGRES")
	address, err := url.Parse(server)
	if server == "" {
		err = errors.New("TACIT_TEST_POSTGRES is not set; .ci/postgres starts a server and prints its URL")
	}
	need.Some(t, "PostgreSQL", err)
	name := "tacit_" + strings.ToLower(rand.Text())
	Exec(t, server, "CREATE DATABASE "+name)
	t.Cleanup(func() { Exec(t, server, "DROP DATABASE "+name+" WITH (FORCE)") })
	address.Path = name
	return address.String()
}

// Exec runs statements in a database.
func Exec(t testing.TB, url, statements string) {
	t.Helper()
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, url)
	if err == nil {
		defer conn.Close(ctx)
		_, err = conn.Exec(ctx, statements)
	}
	if err != nil {
		t.Fatal(err)
	}
}
