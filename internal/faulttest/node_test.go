package faulttest

import (
	"bufio"
	"bytes"
	"io"
	"os/exec"
	"sync/atomic"

	"github.com/go-json-experiment/json"

	"github.com/tacit/tacit/internal/testbed"
)

// node is one `tacit serve`, through all of its lives.
type node struct {
	command []string
	// url is nil while it is dead, when its port may be someone else's.
	url        atomic.Pointer[string]
	metricsURL string
	process    *exec.Cmd
	ended      chan struct{}
	// log may be read only while it is dead. metrics has a scrape from the end of each life.
	log, metrics bytes.Buffer
}

// start reports whether the node came to listen.
func (n *node) start() bool {
	n.process, n.ended = exec.Command(n.command[0], n.command[1:]...), make(chan struct{})
	output := testbed.Must(n.process.StderrPipe())
	n.process.Stdout = n.process.Stderr
	if err := n.process.Start(); err != nil {
		panic(err)
	}
	lines := bufio.NewReader(io.TeeReader(output, &n.log))
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			_ = n.process.Wait()
			return false
		}
		var entry map[string]any
		_ = json.Unmarshal(line, &entry)
		switch entry["msg"] {
		case "serving metrics":
			n.metricsURL = entry["url"].(string)
		case "listening":
			n.url.Store(new("http://" + entry["address"].(string)))
			go func() {
				defer close(n.ended)
				_, _ = io.Copy(io.Discard, lines)
				_ = n.process.Wait()
			}()
			return true
		}
	}
}

// kill sends SIGKILL, unless the node is dead.
func (n *node) kill() {
	if n.url.Load() == nil {
		return
	}
	if scrape, err := client.Get(n.metricsURL); err == nil {
		_, _ = io.Copy(&n.metrics, scrape.Body)
		_ = scrape.Body.Close()
	}
	n.url.Store(nil)
	_ = n.process.Process.Kill()
	<-n.ended
}
