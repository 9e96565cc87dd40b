package main

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/tacit/tacit/internal/capture"
	modelfile "github.com/tacit/tacit/internal/model"
	"github.com/tacit/tacit/internal/simulate"
	"github.com/tacit/tacit/internal/store"
)

//go:embed commands.txt
var script string

// fewPeople are in the small capture file.
const fewPeople = 20

func (b *bench) timeCommands(times *timings, large bool) error {
	users, people := models, fewPeople
	if large {
		users, people = b.Users, b.People
	}
	return b.withSite(users, false, func(s *site) error {
		if err := s.writeInputs(people); err != nil {
			return err
		}
		var key string
		for line := range strings.Lines(script) {
			name, arguments, _ := strings.Cut(strings.TrimSpace(line), ":")
			if name[0] == '#' || name == "move" && b.Postgres == "" {
				continue
			}
			took, out, err := s.timeCommand(name, strings.ReplaceAll(arguments, "$KEY", key))
			if err != nil {
				return err
			}
			if name == "key create" || name == "key rotate" {
				key = out
			}
			times.add("tacit "+name, large, 1000*took.Seconds())
		}
		return nil
	})
}

func (s *site) timeCommand(name, arguments string) (took time.Duration, out string, err error) {
	run := func(last ...string) (err error) {
		command := s.command(append(strings.Fields(name+" "+arguments), last...)...)
		command.Dir = s.data
		began := time.Now()
		out, err = output(command)
		took = time.Since(began)
		return err
	}
	switch name {
	case "serve":
		took, err = s.timeToReady()
	case "move":
		err = s.withDatabase(func(url string) error { return run("--database-url", url) })
	case "model drop":
		var trained *modelfile.Model
		var version string
		if trained, err = modelfile.Read(filepath.Join(s.data, "bank.model")); err == nil {
			version, err = trained.Version()
		}
		if err == nil {
			err = run(version)
		}
	case "restore":
		folder := filepath.Join(s.data, "restored")
		err = cmp.Or(os.Mkdir(folder, 0o700), os.Link(filepath.Join(s.data, store.MasterKeyFile), filepath.Join(folder, store.MasterKeyFile)), run("--data", folder))
	default:
		err = run()
	}
	return took, out, err
}

// writeInputs makes the files that the script names. Each person has ten captures, and then a probe.
func (s *site) writeInputs(people int) error {
	const logins = 10
	var captures, probes bytes.Buffer
	err := simulate.Crowd{People: people, Logins: logins + 1}.Each(s.ctx, func(c *capture.Capture) (func() error, error) {
		into := &captures
		if c.Session == fmt.Sprint(logins) {
			into, c.ID, c.Claims = &probes, c.Subject, []string{c.Subject}
		}
		return func() error { return cmp.Or(json.MarshalWrite(into, c), into.WriteByte('\n')) }, nil
	})
	for name, content := range map[string][]byte{"captures.jsonl": captures.Bytes(), "probes.jsonl": probes.Bytes(), "tacit.yaml": []byte("tenants: {acme: {name: Acme}}\n")} {
		err = cmp.Or(err, os.WriteFile(filepath.Join(s.data, name), content, 0o600))
	}
	return err
}
