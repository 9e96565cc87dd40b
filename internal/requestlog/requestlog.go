// Package requestlog gives each request an id, and puts it on the request's log lines.
package requestlog

import (
	"context"
	"crypto/rand"
	"io"
	"log/slog"
	"strings"
)

// Header carries the id, in requests and in replies.
const Header = "X-Request-Id"

// longestID, in bytes, has room for a UUID, a W3C traceparent or an AWS trace id.
const longestID = 128

// ID returns the id that a caller offered if it is well formed, and otherwise a new one.
func ID(offered string) string {
	if offered == "" || len(offered) > longestID || strings.ContainsFunc(offered, foreign) {
		return rand.Text()
	}
	return offered
}

func foreign(r rune) bool {
	return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("-_.:=", r)
}

type idKey struct{}

// With returns a context whose log lines carry the id.
func With(ctx context.Context, id string) context.Context { return context.WithValue(ctx, idKey{}, id) }

// New returns a logger that writes JSON if the format is "json", and otherwise text.
// A line gets its request's id when it is logged with that request's context.
func New(w io.Writer, format string, level slog.Level) *slog.Logger {
	options := &slog.HandlerOptions{Level: level}
	if format == "json" {
		return slog.New(tagging{slog.NewJSONHandler(w, options)})
	}
	return slog.New(tagging{slog.NewTextHandler(w, options)})
}

type tagging struct{ slog.Handler }

func (t tagging) Handle(ctx context.Context, line slog.Record) error {
	if id, ok := ctx.Value(idKey{}).(string); ok {
		line = line.Clone()
		line.AddAttrs(slog.String("request_id", id))
	}
	return t.Handler.Handle(ctx, line)
}

func (t tagging) WithAttrs(attrs []slog.Attr) slog.Handler {
	return tagging{t.Handler.WithAttrs(attrs)}
}

func (t tagging) WithGroup(name string) slog.Handler { return tagging{t.Handler.WithGroup(name)} }
