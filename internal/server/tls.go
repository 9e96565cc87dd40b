package server

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"log/slog"
	"os"
	"sync"
)

// TLSFiles names PEM files. ClientCA may be "".
type TLSFiles struct{ Cert, Key, ClientCA string }

// Config returns settings that follow the files as they are renewed. While a
// renewal is broken or half done, the last good files stay in use. A client may
// come without a certificate; which routes need one is for the handler to say.
func (f TLSFiles) Config(log *slog.Logger) (*tls.Config, error) {
	var mu sync.Mutex
	seen := f.stamps()
	current, err := f.load()
	if err != nil {
		return nil, err
	}
	return &tls.Config{GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) {
		mu.Lock()
		defer mu.Unlock()
		if now := f.stamps(); now != seen {
			seen = now
			if renewed, err := f.load(); err != nil {
				log.Warn("the changed TLS files cannot be used, so the earlier ones stay", "error", err)
			} else {
				current = renewed
				log.Info("the TLS files were read again")
			}
		}
		return current, nil
	}}, nil
}

// stamp changes when a file is rewritten, replaced, or made readable.
type stamp struct {
	modified int64
	size     int64
	mode     os.FileMode
}

func (f TLSFiles) stamps() (stamps [3]stamp) {
	for i, path := range []string{f.Cert, f.Key, f.ClientCA} {
		if info, err := os.Stat(path); err == nil {
			stamps[i] = stamp{info.ModTime().UnixNano(), info.Size(), info.Mode()}
		}
	}
	return stamps
}

func (f TLSFiles) load() (*tls.Config, error) {
	pair, err := tls.LoadX509KeyPair(f.Cert, f.Key)
	if err != nil {
		return nil, fmt.Errorf("the TLS certificate %s and key %s: %w", f.Cert, f.Key, err)
	}
	config := &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}
	if f.ClientCA == "" {
		return config, nil
	}
	authorities, err := os.ReadFile(f.ClientCA)
	if err != nil {
		return nil, fmt.Errorf("the client CA: %w", err)
	}
	config.ClientAuth, config.ClientCAs = tls.VerifyClientCertIfGiven, x509.NewCertPool()
	if !config.ClientCAs.AppendCertsFromPEM(authorities) {
		return nil, fmt.Errorf("the client CA %s holds no PEM certificate", f.ClientCA)
	}
	return config, nil
}
