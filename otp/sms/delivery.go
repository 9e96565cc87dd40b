package sms

import (
	"slices"
	"time"
)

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
	// Delivered reached the phone, and Undelivered will not, by the gateway's report.
	Delivered   Status = "delivered"
	Undelivered Status = "undelivered"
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

// Queued returns when the send was asked for.
func (d *Delivery) Queued() time.Time { return d.Events[0].At }

// Finish records an attempt's result, unless the gateway's report has come first.
func (d *Delivery) Finish(r Result, now time.Time) {
	if d.Status != Sending && d.Status != Unknown {
		return
	}
	if r.Before != nil {
		d.note(Queued, r.Before.cause(), now)
	}
	d.Gateway, d.Reference = r.Gateway, r.Reference
	switch r.Outcome {
	case Accepted:
		d.end(Sent, "", now)
	case NotTaken:
		d.note(Queued, r.cause(), now)
		d.Due = now.Add(min(lastRetry, firstRetry<<min(d.Attempts-1, 8)))
	case Rejected, Misconfigured:
		d.end(Failed, r.cause(), now)
	case Unsure:
		d.end(Unknown, r.cause(), now)
	}
}

func (r *Result) cause() string { return r.Gateway + ": " + r.Detail }

// Update records a gateway's report. Reports come out of order and more than
// once, so each is noted but the status only moves forward.
func (d *Delivery) Update(r Report, now time.Time) {
	status := d.Status
	switch {
	case r.Status == Delivered, r.Status == Undelivered && status != Delivered:
		status = r.Status
	case status != Delivered && status != Undelivered:
		status = Sent // whatever was thought, the gateway has it
	}
	d.end(r.Status, r.Detail, now)
	d.Status, d.Gateway, d.Reference = status, r.Gateway, r.Reference
}

func (d *Delivery) end(status Status, detail string, now time.Time) {
	d.note(status, detail, now)
	d.Due = time.Time{}
}

// note records like events once, which bounds the history.
func (d *Delivery) note(status Status, detail string, now time.Time) {
	d.Status = status
	if !slices.ContainsFunc(d.Events, func(e Event) bool { return e.Status == status && e.Detail == detail }) {
		d.Events = append(d.Events, Event{now, status, detail})
	}
}
