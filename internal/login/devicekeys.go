package login

import (
	"maps"
	"slices"

	"github.com/tacit/tacit/internal/input"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/store"
)

// noteKey records who vouches for a layer that is about to take an upload. The
// bank vouches for what it adds itself, but a layer that came by the token is
// proved only while one key has signed all of it.
func (st *step) noteKey(layer *store.Layer, upload Upload) error {
	var key string
	if upload.Key != "" {
		if upload.Evidence.DeviceID() == "" {
			return input.Invalid("device.id", "is required in signed evidence")
		}
		key = st.hashKey(upload.Key)
	}
	switch {
	case layer.Evidence == nil, !st.caller.isDevice() && key != "":
		layer.Key = key
	case st.caller.isDevice() && key != layer.Key:
		layer.Key = ""
	}
	return nil
}

func (st *step) hashKey(key string) string { return st.tenant.HashDevice("key " + key) }

// challengeDevice makes a device that names a keyed id, without that key, a
// different device. It is then unknown, and can be confirmed like any other.
func (st *step) challengeDevice(uploads *store.Uploads) {
	if known, keyed := st.v.User.DeviceKeys[st.v.Device]; keyed && known.Key != uploads.Key() {
		uploads.Alias = st.tenant.HashDevice("alias " + st.v.Device + " " + uploads.Key())
		st.v.Device = uploads.Alias
	}
}

// learnKey ties the key of a login that taught to its device, if that has none.
func (st *step) learnKey(uploads *store.Uploads, profile *scoring.Profile) {
	v, user := st.v, st.v.User
	if _, keyed := user.DeviceKeys[v.Device]; keyed || !v.Learn || uploads.Key() == "" {
		return
	}
	if user.DeviceKeys == nil {
		user.DeviceKeys = map[string]store.DeviceKey{}
	}
	user.DeviceKeys[v.Device] = store.DeviceKey{Key: uploads.Key(), Verification: v.ID}
	devices := st.opt.Engine.Describe(profile).Devices
	maps.DeleteFunc(user.DeviceKeys, func(id string, _ store.DeviceKey) bool {
		return !slices.ContainsFunc(devices, func(d scoring.DeviceSummary) bool { return d.ID == id })
	})
}

// disownKey forgets a key that a fraudulent login brought.
func disownKey(v *store.Verification) {
	if v.User.DeviceKeys[v.Device].Verification == v.ID {
		delete(v.User.DeviceKeys, v.Device)
	}
}
