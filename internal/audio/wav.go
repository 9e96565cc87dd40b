// Package audio reads a short WAV recording and reduces it to a summary, from
// which the sound cannot be rebuilt.
package audio

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

const (
	leastRateHz  = 8000
	mostRateHz   = 192_000
	mostChannels = 32
	// mostSeconds holds several slow breaths, and bounds the work that an upload causes.
	mostSeconds = 30
	// mostFloat is far above full scale, which is 1, and above any integer that was stored unscaled.
	mostFloat = 1 << 32
)

// The format tags of RFC 2361, and the one that defers to a GUID.
const (
	tagPCM        = 1
	tagFloat      = 3
	tagExtensible = 0xFFFE
)

// guidTail follows the format tag in the GUID of an extensible format.
const guidTail = "\x00\x00\x00\x00\x10\x00\x80\x00\x00\xaa\x00\x38\x9b\x71"

var le = binary.LittleEndian

// encoding is a format tag and the bytes in one sample.
type encoding struct{ tag, bytes int }

// decoders read one sample, with full scale as 1.
var decoders = map[encoding]func([]byte) float64{
	{tagPCM, 1}:   func(b []byte) float64 { return (float64(b[0]) - 128) / (1 << 7) },
	{tagPCM, 2}:   func(b []byte) float64 { return float64(int16(le.Uint16(b))) / (1 << 15) },
	{tagPCM, 3}:   func(b []byte) float64 { return float64(int32(int8(b[2]))<<16|int32(le.Uint16(b))) / (1 << 23) },
	{tagPCM, 4}:   func(b []byte) float64 { return float64(int32(le.Uint32(b))) / (1 << 31) },
	{tagFloat, 4}: func(b []byte) float64 { return float64(math.Float32frombits(le.Uint32(b))) },
	{tagFloat, 8}: func(b []byte) float64 { return math.Float64frombits(le.Uint64(b)) },
}

// format is what a fmt chunk says.
type format struct {
	encoding
	channels, rateHz int
}

// roundingNoise is the power that rounding to the file's depth adds to each band.
// Floating point counts as 24 bits.
func (f format) roundingNoise() float64 {
	step := math.Ldexp(2, -8*min(f.bytes, 3))
	return step * step / 12 * workingHz / float64(f.rateHz)
}

// read returns the mean of a file's channels.
func read(wav []byte) (samples []float64, f format, err error) {
	header, data, err := chunks(wav)
	if err != nil {
		return nil, f, err
	}
	if f, err = parseFormat(header); err != nil {
		return nil, f, err
	}
	count := len(data) / (f.bytes * f.channels)
	switch {
	case count == 0:
		return nil, f, errors.New("holds no samples")
	case count > mostSeconds*f.rateHz:
		return nil, f, fmt.Errorf("lasts over %d seconds", mostSeconds)
	}
	decode, share := decoders[f.encoding], 1/float64(f.channels)
	samples = make([]float64, count)
	for i := range samples {
		var sum float64
		for range f.channels {
			sum, data = sum+decode(data), data[f.bytes:]
		}
		if samples[i] = sum * share; math.IsNaN(sum) || math.Abs(samples[i]) > mostFloat {
			return nil, f, errors.New("holds a sample that is not a number, or is far past full scale")
		}
	}
	return samples, f, nil
}

// chunks returns the bodies of the fmt and data chunks. A recorder that streams
// cannot know the lengths when it writes them, so the file's own is not read.
func chunks(wav []byte) (header, data []byte, err error) {
	if len(wav) < 12 || string(wav[:4]) != "RIFF" || string(wav[8:12]) != "WAVE" {
		return nil, nil, errors.New("is not a WAV file: it must start with a RIFF WAVE header")
	}
	for rest := wav[12:]; len(rest) >= 8 && (header == nil || data == nil); {
		id, size, body := string(rest[:4]), int64(le.Uint32(rest[4:])), rest[8:]
		if id == "data" && streamed(size) {
			size = int64(len(body))
		}
		if size > int64(len(body)) {
			return nil, nil, fmt.Errorf("is cut short: a chunk has %d of its %d bytes", len(body), size)
		}
		switch id {
		case "fmt ":
			header = body[:size]
		case "data":
			data = body[:size]
		}
		rest = body[min(size+size%2, int64(len(body))):] // a chunk is padded to an even length
	}
	switch {
	case header == nil:
		return nil, nil, errors.New("has no fmt chunk")
	case data == nil:
		return nil, nil, errors.New("has no data chunk")
	}
	return header, data, nil
}

// streamed reports whether a length stands for "to the end": zero, or about 2 or 4 GiB.
func streamed(size int64) bool { return size == 0 || size >= 0x7FFF0000 }

func parseFormat(b []byte) (format, error) {
	if len(b) < 16 || le.Uint16(b) == tagExtensible && len(b) < 40 {
		return format{}, errors.New("has a fmt chunk that is too short")
	}
	bits, blockBytes := int(le.Uint16(b[14:])), int(le.Uint16(b[12:]))
	f := format{encoding{int(le.Uint16(b)), (bits + 7) / 8}, int(le.Uint16(b[2:])), int(le.Uint32(b[4:]))}
	if f.tag == tagExtensible && bytes.HasPrefix(b[26:], []byte(guidTail)) {
		f.tag = int(le.Uint16(b[24:]))
	}
	switch {
	case f.tag != tagPCM && f.tag != tagFloat:
		return f, fmt.Errorf("is compressed (format %#04x); it must be PCM or floating point", f.tag)
	case decoders[f.encoding] == nil:
		return f, fmt.Errorf("has %d-bit samples; PCM may have 8, 16, 24 or 32 bits, and floating point 32 or 64", bits)
	case f.channels < 1 || f.channels > mostChannels:
		return f, fmt.Errorf("has %d channels; it may have 1 to %d", f.channels, mostChannels)
	case f.rateHz < leastRateHz || f.rateHz > mostRateHz:
		return f, fmt.Errorf("has a sample rate of %d Hz; it must be %d to %d", f.rateHz, leastRateHz, mostRateHz)
	case blockBytes != f.channels*f.bytes:
		return f, fmt.Errorf("has blocks of %d bytes, where its channels and depth need %d", blockBytes, f.channels*f.bytes)
	}
	return f, nil
}
