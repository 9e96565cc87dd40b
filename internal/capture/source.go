package capture

import "context"

// Source is somewhere that captures come from: a file, or a tenant's own logins.
type Source interface {
	// String names the source in a message.
	String() string
	// Each passes every capture to work, which may run on several at once. It then
	// calls what work returned, one at a time and in the source's order.
	Each(ctx context.Context, work func(*Capture) (emit func() error, err error)) error
}

// File is the path of a capture file.
type File string

// Files returns a source for each path.
func Files(paths ...string) (sources []Source) {
	for _, path := range paths {
		sources = append(sources, File(path))
	}
	return sources
}

func (f File) String() string { return string(f) }

// Each reads the file.
func (f File) Each(ctx context.Context, work func(*Capture) (func() error, error)) error {
	return Watched{File: f}.Each(ctx, work)
}

// Standing is how sure it is that a capture's subject made it.
type Standing int

// The standings. Every line of a file is Confirmed.
const (
	// Confirmed is a login that earned approval, or that was judged genuine.
	Confirmed Standing = iota
	// Unconfirmed is a step-up or denial that nobody has judged.
	Unconfirmed
	// Fraud is a login as the subject by somebody else.
	Fraud
)
