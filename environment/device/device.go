// Package device judges which installation a login came from, and whether it
// supplied the sensors that it usually does.
package device

import "github.com/tacit/tacit/fusion"

// Name is the signal's name.
const Name = "device"

// Standing is what a profile knows of the device behind a login.
type Standing int

// The standings.
const (
	Missing Standing = iota
	Unknown
	Revoked
	Known
)

// The scores are small: a thief may hold the owner's phone, and owners buy new
// ones. The gates do the work.
const (
	knownScore    = 0.5
	strangerScore = -1
)

var strangers = [...]fusion.Gate{
	Missing: {Name: fusion.GateMissingDevice, Reason: "The login names no device, though this user has a profile."},
	Unknown: {Name: fusion.GateUnknownDevice, Reason: "This device has not been learnt for this user."},
	Revoked: {Name: fusion.GateRevokedDevice, Reason: "This device has been revoked."},
}

// Judge scores a device's standing. Every device but a known one is a gate. A
// known one also carries the login's fusion.Allowance, so that the signals add up to its score.
func Judge(s Standing, allowance float64) (fusion.Finding, []fusion.Gate) {
	if s == Known {
		reason := "The owner has used this device before."
		if allowance > 0 {
			reason += " On it, some difference in typing, swipes or wearables is put down to the day."
		}
		return fusion.Scored(Name, knownScore+allowance, reason), nil
	}
	return fusion.Scored(Name, strangerScore, strangers[s].Reason), []fusion.Gate{strangers[s]}
}
