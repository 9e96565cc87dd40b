package faulttest

import (
	"net"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tacit/tacit/internal/testbed"
)

type state int

const (
	passing state = iota
	resetting
	// silent drops all that is sent, and tells neither end. Its connections never come back, as after a failover.
	silent
)

// proxy stands between the nodes and PostgreSQL.
type proxy struct {
	net.Listener
	mu    sync.Mutex
	state state
	links []*link
}

type link struct {
	ends   []*net.TCPConn
	silent atomic.Bool
}

func newProxy(t *testing.T, server string) *proxy {
	p := &proxy{Listener: testbed.Must(net.Listen("tcp", "127.0.0.1:0"))}
	t.Cleanup(func() {
		_ = p.Close()
		p.cut(resetting)
	})
	go func() {
		for {
			near, err := p.Accept()
			if err != nil {
				return
			}
			p.join(near.(*net.TCPConn), server)
		}
	}()
	return p
}

func (p *proxy) join(near *net.TCPConn, server string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	l := &link{ends: []*net.TCPConn{near}}
	if p.links = append(p.links, l); p.state != passing {
		l.suffer(p.state)
		return
	}
	far, err := net.Dial("tcp", server)
	if err != nil {
		l.suffer(resetting)
		return
	}
	l.ends = append(l.ends, far.(*net.TCPConn))
	go l.carry(near, far)
	go l.carry(far, near)
}

func (l *link) carry(from, to net.Conn) {
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		if l.silent.Load() {
			return
		}
		if _, failed := to.Write(buffer[:n]); err != nil || failed != nil {
			_ = to.Close()
			return
		}
	}
}

func (l *link) suffer(s state) {
	if s == silent {
		l.silent.Store(true)
		return
	}
	for _, end := range l.ends {
		_, _ = end.SetLinger(0), end.Close()
	}
}

func (p *proxy) cut(s state) (mend func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.state = s
	for _, l := range p.links {
		l.suffer(s)
	}
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.state = passing
	}
}
