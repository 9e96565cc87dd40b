package scoring

import (
	"bytes"
	"errors"
	"fmt"
)

// profileFormat is the first byte of an encoded profile. A change to the layout
// in transcribe takes a new number, and keeps reading the earlier ones.
const profileFormat = 1

// MarshalBinary encodes the profile in at most 32 kB.
func (p *Profile) MarshalBinary() ([]byte, error) {
	const perLesson, rest = 64, 512 // bytes besides the payload, roughly
	size := p.payload() + perLesson*len(p.lessons) + min(unlearntBytes, 256*len(p.unlearnt)) + rest
	c := codec{buf: append(make([]byte, 0, size), profileFormat)}
	p.transcribe(&c)
	return c.buf, nil
}

// UnmarshalBinary replaces the profile with an encoded one. No bytes are no profile.
func (p *Profile) UnmarshalBinary(data []byte) error { return p.Adopt(bytes.Clone(data)) }

// Adopt is UnmarshalBinary without the copy: the profile keeps data, which must not change afterwards.
func (p *Profile) Adopt(data []byte) error {
	var decoded Profile
	if len(data) > 0 {
		if data[0] != profileFormat {
			return fmt.Errorf("the profile has format %d, and this release reads format %d", data[0], profileFormat)
		}
		c := codec{reading: true, buf: data[1:]}
		decoded.transcribe(&c)
		if c.broken || len(c.buf) > 0 {
			return errors.New("the profile is damaged")
		}
	}
	*p = decoded
	return nil
}

// transcribe states the layout once, for both directions.
func (p *Profile) transcribe(c *codec) {
	c.flag(&p.enrolled)
	for d := range list(c, &p.devices) {
		c.word(&d.id)
		c.word((*string)(&d.kind))
		c.word(&d.model)
		c.time(&d.firstSeen)
		number(c, &d.introducer)
		c.flag(&d.disowned)
		c.flag(&d.banned)
	}
	for l := range list(c, &p.lessons) {
		l.transcribe(c)
	}
	for s := range list(c, &p.strikes) {
		number(c, &s.key)
		c.time(&s.Time)
		number(c, &s.Offence)
	}
	for s := range list(c, &p.unlearnt) {
		number(c, &s.key)
		s.transcribe(c)
	}
}

func (l *lesson) transcribe(c *codec) {
	number(c, &l.key)
	c.time(&l.time)
	c.word(&l.device)
	number(c, &l.supply.Present)
	number(c, &l.supply.Filled)
	c.float(&l.fix.Lat)
	c.float(&l.fix.Lon)
	c.float(&l.fix.AccuracyM)
	for n := range list(c, &l.notes) {
		c.word(&n.signal)
		c.word(&n.kind)
		c.flag(&n.absent)
		c.bytes(&n.data)
	}
	for f := range list(c, &l.prints) {
		f.transcribe(c)
	}
}

func (f *fingerprint) transcribe(c *codec) {
	c.word(&f.signal)
	c.bytes(&f.data)
}
