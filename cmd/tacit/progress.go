package main

import (
	"os"
	"time"

	"github.com/mattn/go-isatty"
	"github.com/schollz/progressbar/v3"
)

// meter is a progress bar on standard error, if that is a terminal. Its zero value is ready.
type meter struct {
	bar  *progressbar.ProgressBar
	step string
	done int
}

const meterSteps = 1000

// show says what share of a step is done. Another step, or the same one again, starts a new bar.
func (m *meter) show(step string, share float64) {
	if !isatty.IsTerminal(os.Stderr.Fd()) {
		return
	}
	done := int(share * (meterSteps - 1)) // never full, which would end the bar
	if m.bar == nil || step != m.step || done < m.done {
		m.erase()
		m.bar = progressbar.NewOptions(meterSteps, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(step),
			progressbar.OptionSetWidth(30), progressbar.OptionSetRenderBlankState(true), progressbar.OptionThrottle(100*time.Millisecond))
	}
	m.step, m.done = step, done
	_ = m.bar.Set(done) // a terminal that cannot be written to stops no work
}

// of returns show for one step.
func (m *meter) of(step string) func(share float64) {
	return func(share float64) { m.show(step, share) }
}

// erase clears the line for other output.
func (m *meter) erase() {
	if m.bar != nil {
		_ = m.bar.Clear()
		m.bar = nil
	}
}
