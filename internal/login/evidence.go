package login

import (
	"context"
	"slices"
	"sync"

	"github.com/tacit/tacit/internal/evidence"
	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/internal/store"
)

// Upload is validated evidence, and its size as it was sent.
type Upload struct {
	Evidence *evidence.Evidence
	Bytes    int
	// Key is the device key that signed it, or "".
	Key string
}

// mostUploads bounds the work of merging, which rewrites the whole each time.
const mostUploads = 100

// AddEvidence merges an upload into a pending verification's evidence.
func (s *Service) AddEvidence(ctx context.Context, c Caller, id string, upload Upload) (*View, error) {
	return s.change(ctx, c, id, func(st *step) error {
		if err := st.v.Challenge.Open(st.now); err != nil {
			return err
		}
		uploads, err := st.gather(upload)
		if err != nil {
			return err
		}
		return st.hold(uploads)
	})
}

// hold keeps a pending verification's evidence for as long as a right code could still come.
func (st *step) hold(uploads *store.Uploads) error {
	if st.noteUpload != nil {
		st.noteUpload()
	}
	until := st.v.Challenge.Expires
	if st.v.Challenge.Sends == 0 {
		until = until.Add(st.settings.Rules.Life)
	}
	return st.tx.SaveUploads(st.v, uploads, until)
}

// gather returns the verification's evidence with an upload, if there is one, merged in.
func (st *step) gather(upload Upload) (*store.Uploads, error) {
	uploads, err := st.tx.Uploads(st.v)
	if err != nil || upload.Evidence == nil {
		return uploads, err
	}
	if err := st.mayCollect(upload.Evidence); err != nil {
		return nil, err
	}
	hidden := upload.Evidence.Pseudonymise(st.v.User.RadioHasher(), st.tenant.HashDevice)
	layer := &uploads.Bank
	if st.caller.isDevice() {
		layer = &uploads.Device
	}
	digest := sync.OnceValue(func() store.Digest { return store.DigestOf(hidden) })
	if len(layer.Digests) > 0 && slices.Contains(layer.Digests, digest()) {
		return uploads, nil
	}
	if err := st.bind(uploads, hidden.DeviceID()); err != nil {
		return nil, err
	}
	if err := st.noteKey(layer, upload); err != nil {
		return nil, err
	}
	layer.Bytes += upload.Bytes
	st.noteUpload = func() { layer.Digests = append(layer.Digests, digest()) }
	if !st.caller.isDevice() && layer.Bytes+uploads.Device.Bytes > evidence.MaxBytes {
		uploads.Device = store.Layer{} // a device must not be able to crowd the bank out
	}
	if uploads.Bank.Bytes+uploads.Device.Bytes > evidence.MaxBytes || len(layer.Digests) >= mostUploads {
		return nil, refusal.New(refusal.TooLarge, "a verification's evidence may be at most %d MiB in all, in at most %d uploads", evidence.MaxBytes>>20, mostUploads)
	}
	layer.Evidence, err = evidence.Merge(layer.Evidence, hidden)
	st.v.Device = uploads.Evidence().DeviceID()
	return uploads, err
}

// bind lets the first device to send evidence keep the verification. Only the
// bank can overrule a device that came by the token, whose evidence then goes.
func (st *step) bind(uploads *store.Uploads, device string) error {
	switch bound := uploads.Evidence().DeviceID(); {
	case device == "" || bound == "" || device == bound:
	case !st.caller.isDevice() && uploads.Bank.Evidence.DeviceID() == "":
		uploads.Device = store.Layer{}
	default:
		return refusal.New(refusal.OtherDevice, "another device has already sent evidence for this verification")
	}
	return nil
}
