// Package process builds the real binary and runs it, for the fault test and the benchmark.
package process

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/go-json-experiment/json"
)

// Build compiles tacit into a folder, and returns the binary's path.
func Build(dir string) (string, error) {
	binary := filepath.Join(dir, "tacit")
	if out, err := exec.Command("go", "build", "-o", binary, "github.com/tacit/tacit/cmd/tacit").CombinedOutput(); err != nil {
		return "", fmt.Errorf("building tacit: %w: %s", err, out)
	}
	return binary, nil
}

// Server is a running `tacit serve`.
type Server struct {
	PID                 int
	Address, MetricsURL string

	process *os.Process
	ended   chan struct{}
}

// Start runs a command that logs in JSON, and returns once it listens. Its output goes to log until Stop returns.
func Start(command *exec.Cmd, log io.Writer) (*Server, error) {
	output, err := command.StderrPipe()
	if err != nil {
		return nil, err
	}
	command.Stdout = command.Stderr
	if err := command.Start(); err != nil {
		return nil, err
	}
	s := &Server{PID: command.Process.Pid, process: command.Process, ended: make(chan struct{})}
	lines := bufio.NewReaderSize(io.TeeReader(output, log), 64<<10)
	for last := []byte(nil); s.Address == ""; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return nil, fmt.Errorf("the server did not start: %s: %w", bytes.TrimSpace(last), command.Wait())
		}
		var entry map[string]any
		_ = json.Unmarshal(line, &entry)
		switch last = line; entry["msg"] {
		case "serving metrics":
			s.MetricsURL = entry["url"].(string)
		case "listening":
			s.Address = entry["address"].(string)
		}
	}
	go func() {
		defer close(s.ended)
		_, _ = io.Copy(io.Discard, lines)
		_ = command.Wait()
	}()
	return s, nil
}

// Stop sends a signal, and waits for the end.
func (s *Server) Stop(signal os.Signal) {
	_ = s.process.Signal(signal)
	<-s.ended
}
