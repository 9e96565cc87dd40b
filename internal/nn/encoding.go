package nn

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/x448/float16"
)

// Encoded weights are a format byte, the CRC-32 of the design, each weight as an
// IEEE 754 half, and the CRC-32 of all that. Numbers are little-endian.
const (
	format      = 1
	weightBytes = 2
)

func (d Design) header() []byte {
	described := fmt.Append(nil, d.Input.Channels, d.Layers)
	return binary.LittleEndian.AppendUint32([]byte{format}, crc32.ChecksumIEEE(described))
}

// Encode returns the weights, rounded to three significant digits or so.
func (n *Network) Encode() []byte {
	data := n.design.header()
	for _, weights := range n.weights {
		for _, w := range weights {
			data = binary.LittleEndian.AppendUint16(data, float16.Fromfloat32(w).Bits())
		}
	}
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

// Decode returns the network of a design and its encoded weights. The design may
// have more or fewer steps than in training, if it needs the same weights.
func Decode(d Design, data []byte) (*Network, error) {
	n, err := layOut(d)
	if err != nil {
		return nil, err
	}
	end := len(data) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return nil, errors.New("the weights are damaged: their checksum does not match")
	}
	data, ok := bytes.CutPrefix(data[:end], d.header())
	count := 0
	for _, p := range n.parameters {
		count += p.rows * p.columns
	}
	if !ok || len(data) != count*weightBytes {
		return nil, errors.New("the weights are for another network")
	}
	for _, p := range n.parameters {
		weights := make([]float32, p.rows*p.columns)
		for i := range weights {
			weights[i], data = float16.Frombits(binary.LittleEndian.Uint16(data)).Float32(), data[weightBytes:]
			if !finite(weights[i]) {
				return nil, errors.New("a weight is not a finite number")
			}
		}
		n.weights = append(n.weights, weights)
	}
	return n, nil
}
