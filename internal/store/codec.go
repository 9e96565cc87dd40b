package store

import (
	"fmt"

	"github.com/fxamacker/cbor/v2"

	"github.com/tacit/tacit/internal/vault"
)

// Records are CBOR maps keyed by field name. A field may be added freely, but
// renaming one changes the stored format.
var encoder = func() cbor.EncMode {
	mode, err := cbor.EncOptions{Time: cbor.TimeRFC3339NanoUTC, Sort: cbor.SortBytewiseLexical}.EncMode()
	if err != nil {
		panic(err)
	}
	return mode
}()

// decoder reads back whatever text was stored, even if it is not UTF-8.
var decoder = func() cbor.DecMode {
	mode, err := cbor.DecOptions{UTF8: cbor.UTF8DecodeInvalid}.DecMode()
	if err != nil {
		panic(err)
	}
	return mode
}()

// encode panics on a type that CBOR cannot hold, which is a fault in this package.
func encode(record any) []byte {
	data, err := encoder.Marshal(record)
	if err != nil {
		panic(err)
	}
	return data
}

// decode leaves the record alone if the column is NULL.
func decode(data []byte, record any) error {
	if data == nil {
		return nil
	}
	if err := decoder.Unmarshal(data, record); err != nil {
		return fmt.Errorf("reading a stored %T: %w", record, err)
	}
	return nil
}

func unseal(key vault.Key, place string, sealed []byte, record any) error {
	data, err := key.Open(place, sealed)
	if err != nil {
		return fmt.Errorf("reading a stored %T: %w", record, err)
	}
	return decode(data, record)
}
