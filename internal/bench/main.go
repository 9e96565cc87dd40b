// Command bench measures the real binary on loopback, with simulated customers. It needs Linux.
// docs/performance.md has the method of each part.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"text/tabwriter"
	"time"

	"github.com/alecthomas/kong"

	"github.com/tacit/tacit/internal/testbed/process"
)

type options struct {
	Parts    []string      `arg:"" optional:"" enum:"calls,cost,latency,scale,start,soak" help:"Some of ${enum}. The default is all."`
	Postgres string        `placeholder:"URL" help:"A PostgreSQL server on this machine, on which to make throw-away databases."`
	Dir      string        `default:"${temp}" help:"Where the files go, until the end."`
	Repeats  int           `default:"10" help:"How often each call and each start is timed."`
	Past     int           `default:"10000" help:"The past logins of the large user."`
	People   int           `default:"200" help:"The people in the large capture file."`
	Users    int           `default:"10000" help:"The enrolled users of the usual database."`
	Many     int           `default:"1000000" help:"The enrolled users of the large database."`
	Logins   int           `default:"15000" help:"The logins behind each figure of cost, latency and scale."`
	Rate     int           `default:"500" help:"Logins a second, for latency."`
	Soak     time.Duration `default:"10m" help:"How long the soak lasts."`
	SoakRate int           `default:"200" help:"Logins a second, for the soak."`
	FloorTo  string        `hidden:"" help:"Be the floor server, with this gateway."`
}

// bench is one run.
type bench struct {
	options
	ctx         context.Context
	dir, binary string
	people      []person
	gateway     *gateway
	// large has Many users, once a part has needed it.
	large *site
	table *tabwriter.Writer
}

func main() {
	var o options
	kong.Parse(&o, kong.Name("bench"), kong.Vars{"temp": os.TempDir()}).FatalIfErrorf(run(o))
}

func run(o options) (err error) {
	if o.FloorTo != "" {
		return serveFloor(o.FloorTo)
	}
	if min(o.Repeats, o.Past, o.People, o.Logins, o.Rate, o.SoakRate) < 1 || min(o.Users, o.Many) < models || o.Soak < time.Second {
		return fmt.Errorf("every count must be positive, --users and --many at least %d, and --soak at least 1s", models)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	debug.SetGCPercent(1000) // the generator shares its cores with the server
	b := &bench{options: o, ctx: ctx, table: tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)}
	if b.dir, err = os.MkdirTemp(o.Dir, "tacit-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	if b.binary, err = process.Build(b.dir); err != nil {
		return err
	}
	if b.people, err = simulatePeople(); err != nil {
		return err
	}
	b.gateway = newGateway()
	defer b.gateway.Close()
	for _, part := range []struct {
		name string
		run  func() error
	}{{"calls", b.calls}, {"cost", b.cost}, {"latency", b.latency}, {"soak", b.soak}, {"scale", b.scale}, {"start", b.start}} {
		if len(o.Parts) > 0 && !slices.Contains(o.Parts, part.name) {
			continue
		}
		fmt.Println("##", part.name)
		began := time.Now()
		err := part.run()
		if _ = b.table.Flush(); err != nil {
			return fmt.Errorf("%s: %w", part.name, err)
		}
		fmt.Printf("(took %v)\n\n", time.Since(began).Round(time.Second))
	}
	return nil
}

// row adds a line to the part's table. Its cells are set apart by |.
func (b *bench) row(format string, values ...any) {
	_, _ = fmt.Fprintf(b.table, strings.ReplaceAll(format, "|", "\t")+"\n", values...)
}

// percentile sorts some times, and returns one in milliseconds.
func percentile(times []time.Duration, percent int) float64 {
	slices.Sort(times)
	return 1000 * times[min(len(times)*percent/100, len(times)-1)].Seconds()
}
