package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
)

// calls times every route through the Go benchmarks, which have a clock that they can move, and then every command.
func (b *bench) calls() error {
	const module = "github.com/tacit/tacit/"
	benchmarks := exec.CommandContext(b.ctx, "go", "test", "-p", "1", "-run", "^$", "-bench", "^Benchmark(API|Console)$/^(small|large)$",
		"-benchtime", fmt.Sprint(b.Repeats, "x"), module+"api", module+"web/console")
	benchmarks.Env = append(os.Environ(), fmt.Sprint("TACIT_BENCH_PAST=", b.Past))
	out, err := output(benchmarks)
	if err != nil {
		return err
	}
	var times timings
	for _, line := range benchmarkLine.FindAllStringSubmatch(out, -1) {
		ms, err := strconv.ParseFloat(line[3], 64)
		if err != nil {
			return err
		}
		times.add(strings.Replace(line[2], "_", " ", 1), line[1] == "large", ms)
	}
	err = cmp.Or(b.timeCommands(&times, false), b.timeCommands(&times, true))
	b.row("Call|Small ms|Large ms|Ratio")
	for _, name := range times.names {
		ms := times.ms[name]
		b.row("%s|%.2f|%.2f|%.1f", name, ms[0], ms[1], ms[1]/ms[0])
	}
	return err
}

var benchmarkLine = regexp.MustCompile(`(?m)^Benchmark\w+/(small|large)/(\S+?)(?:-\d+)?\s.*\s([\d.]+) median-ms`)

// timings holds each call's time on the small input and on the large.
type timings struct {
	names []string
	ms    map[string]*[2]float64
}

func (t *timings) add(name string, large bool, ms float64) {
	if t.ms == nil {
		t.ms = map[string]*[2]float64{}
	}
	if t.ms[name] == nil {
		t.names, t.ms[name] = append(t.names, name), &[2]float64{}
	}
	if large {
		t.ms[name][1] = ms
	} else {
		t.ms[name][0] = ms
	}
}
