package faulttest

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"sync/atomic"

	"github.com/tacit/tacit/internal/testbed/process"
)

// node is one `tacit serve`, through all of its lives.
type node struct {
	command []string
	// url is nil while it is dead, when its port may be someone else's.
	url    atomic.Pointer[string]
	server *process.Server
	// log may be read only while it is dead. metrics has a scrape from the end of each life.
	log, metrics bytes.Buffer
}

// start reports whether the node came to listen.
func (n *node) start() bool {
	server, err := process.Start(exec.Command(n.command[0], n.command[1:]...), &n.log)
	if err == nil {
		n.server = server
		n.url.Store(new("http://" + server.Address))
	}
	return err == nil
}

// kill sends SIGKILL, unless the node is dead.
func (n *node) kill() {
	if n.url.Load() == nil {
		return
	}
	if scrape, err := client.Get(n.server.MetricsURL); err == nil {
		_, _ = io.Copy(&n.metrics, scrape.Body)
		_ = scrape.Body.Close()
	}
	n.url.Store(nil)
	n.server.Stop(os.Kill)
}
