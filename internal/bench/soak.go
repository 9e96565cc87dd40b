package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"

	"github.com/prometheus/common/expfmt"
	prometheus "github.com/prometheus/common/model"
	"golang.org/x/sync/errgroup"

	"github.com/tacit/tacit/internal/store"
)

// readings is how often the gauges are read in a soak.
const readings = 120

var gauges = [...]string{"Resident MB", "Goroutines", "Write-ahead log MB"}

// mixed is scored seven times in ten. Of the rest, one in six mistypes the code and one in six never enters it.
func (s *site) mixed() visit {
	draw := rand.IntN(20)
	if draw >= 6 {
		return s.scored()
	}
	v := s.codeOnly()
	v.mistyped, v.abandoned = draw == 0, draw == 1
	return v
}

func (b *bench) soak() error {
	var series [len(gauges)][]float64
	logins := int(b.Soak.Seconds() * float64(b.SoakRate))
	if err := b.withSite(b.Users, false, func(s *site) error {
		return s.serve(func(t target) error {
			load, ended := errgroup.WithContext(b.ctx)
			load.Go(func() error {
				return t.openLoop(logins, b.SoakRate, s.mixed, func(int, time.Time, time.Time, result) {})
			})
			ticker := time.NewTicker(b.Soak / readings)
			defer ticker.Stop()
			for i := 0; i < readings && ended.Err() == nil; i++ {
				<-ticker.C
				values, err := t.readGauges()
				if err != nil {
					return cmp.Or(load.Wait(), err)
				}
				for g, value := range values {
					series[g] = append(series[g], value)
				}
			}
			return load.Wait()
		})
	}); err != nil {
		return err
	}
	b.row("%d logins in %v|Early median|Late median|Early peak|Late peak", logins, b.Soak)
	for g, name := range gauges {
		const fifth = readings / 5 // the first is left to warm up
		early, late := slices.Sorted(slices.Values(series[g][fifth:2*fifth])), slices.Sorted(slices.Values(series[g][4*fifth:]))
		b.row("%s|%.0f|%.0f|%.0f|%.0f", name, early[fifth/2], late[fifth/2], early[fifth-1], late[fifth-1])
	}
	return nil
}

func (t target) readGauges() (values [len(gauges)]float64, _ error) {
	reply, err := http.Get(t.MetricsURL)
	if err != nil {
		return values, err
	}
	defer reply.Body.Close()
	parser := expfmt.NewTextParser(prometheus.UTF8Validation)
	families, err := parser.TextToMetricFamilies(reply.Body)
	goroutines := families["go_goroutines"].GetMetric()
	if len(goroutines) == 0 {
		return values, cmp.Or(err, fmt.Errorf("%s has no go_goroutines", t.MetricsURL))
	}
	memory, _, err := resident(t.PID)
	return [...]float64{memory, goroutines[0].GetGauge().GetValue(), t.megabytes(store.DatabaseFile + "-wal")}, err
}
