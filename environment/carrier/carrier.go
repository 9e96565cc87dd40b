// Package carrier judges what a mobile carrier says about a number's SIM card.
package carrier

import (
	"context"
	"fmt"
	"time"

	"github.com/tacit/tacit/fusion"
)

// Name is the signal's name.
const Name = "carrier"

// Report is a carrier's answer. The zero value is "unknown".
type Report struct {
	// Swapped is when the SIM last changed, where the carrier says.
	Swapped time.Time
	// Lately is whether it changed within the carrier's own period, where the carrier says.
	Lately *bool
}

// Source asks a carrier about a number in E.164 form.
type Source interface {
	SIMSwap(ctx context.Context, number string) (Report, error)
}

// swapScore says that a new SIM is about seven times likelier under an impostor.
// It is a judgement, not a measurement; the gate is what matters.
const swapScore = -2

// Judge makes a swap within the recent period a gate, unless the bank has
// confirmed a login since. An old SIM earns nothing, since a stolen phone has one too.
func Judge(r Report, recent time.Duration, confirmed, now time.Time) (fusion.Finding, []fusion.Gate) {
	var reason string
	switch dated := !r.Swapped.IsZero(); {
	case !dated && r.Lately == nil:
		return fusion.Abstained(Name, "Whether the SIM has changed is unknown: the carrier gave no answer."), nil
	case dated && now.Sub(r.Swapped) >= recent, !dated && !*r.Lately:
		return fusion.Scored(Name, 0, "The carrier reports no recent change of SIM."), nil
	case dated && r.Swapped.Before(confirmed):
		return fusion.Scored(Name, 0, "The SIM changed recently, but the bank has confirmed a login since."), nil
	case dated:
		reason = fmt.Sprintf("The carrier reports that the SIM changed %.0f hours before this login.", max(0, now.Sub(r.Swapped).Hours()))
	default:
		reason = "The carrier reports that the SIM changed recently."
	}
	return fusion.Scored(Name, swapScore, reason), []fusion.Gate{{Name: fusion.GateSIMSwap, Reason: reason}}
}
