package sms

import "time"

// Status is where one send stands.
type Status string

// The statuses of a send.
const (
	// Queued waits for an attempt.
	Queued Status = "queued"
	// Sending is in a gateway's hands.
	Sending Status = "sending"
	// Unknown may or may not have gone out, and is not tried again.
	Unknown Status = "unknown"
	// Sent was taken by the gateway.
	Sent Status = "sent"
	// Failed was refused by the gateway.
	Failed Status = "failed"
	// Dropped was still queued when its code expired or was used.
	Dropped Status = "dropped"
)

// Delivery is one send's state and history.
type Delivery struct {
	Status Status
	// Due is the time of the next attempt when Queued, the end of the attempt's
	// lease when Sending, and zero otherwise.
	Due      time.Time `cbor:",omitzero"`
	Attempts int
	Gateway  string `cbor:",omitzero"`
	// Reference is the gateway's id for the message.
	Reference string `cbor:",omitzero"`
	Events    []Event
}

// Event is one step of a delivery.
type Event struct {
	At     time.Time
	Status Status
	Detail string `cbor:",omitzero"`
}

const (
	// lease outlasts an attempt at each of two gateways.
	lease = 2*Timeout + 10*time.Second
	// firstRetry doubles up to lastRetry: someone is waiting for this message.
	firstRetry = 500 * time.Millisecond
	lastRetry  = 8 * time.Second
)

// Queue returns a delivery that is due at once.
func Queue(now time.Time) Delivery {
	d := Delivery{Due: now}
	d.note(Queued, "", now)
	return d
}

// Claim moves a delivery on if it is due, and reports whether to make an attempt.
// The claim must be on disk before the attempt starts: a process that dies in
// between then leaves a lease that runs out, not a message that goes twice.
func (d *Delivery) Claim(wanted bool, now time.Time) bool {
	switch {
	case d.Due.IsZero() || now.Before(d.Due):
	case d.Status == Sending:
		d.end(Unknown, "the attempt was interrupted", now)
	case !wanted:
		d.end(Dropped, "the code was no longer usable", now)
	default:
		d.Status, d.Due = Sending, now.Add(lease)
		d.Attempts++
		return true
	}
	return false
}

// Finish records an attempt's result.
func (d *Delivery) Finish(r Result, now time.Time) {
	d.Gateway, d.Reference = r.Gateway, r.Reference
	switch r.Outcome {
	case Accepted:
		d.end(Sent, "", now)
	case NotTaken:
		d.note(Queued, r.Detail, now)
		d.Due = now.Add(min(lastRetry, firstRetry<<min(d.Attempts-1, 8)))
	case Rejected, Misconfigured:
		d.end(Failed, r.Detail, now)
	case Unsure:
		d.end(Unknown, r.Detail, now)
	}
}

func (d *Delivery) end(status Status, detail string, now time.Time) {
	d.note(status, detail, now)
	d.Due = time.Time{}
}

// note records a run of like failures once, which bounds the history.
func (d *Delivery) note(status Status, detail string, now time.Time) {
	d.Status = status
	if n := len(d.Events); n == 0 || d.Events[n-1].Status != status || d.Events[n-1].Detail != detail {
		d.Events = append(d.Events, Event{now, status, detail})
	}
}
