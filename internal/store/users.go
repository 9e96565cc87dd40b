package store

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"time"

	"github.com/tacit/tacit/internal/database"
	"github.com/tacit/tacit/internal/scoring"
	"github.com/tacit/tacit/internal/vault"
	"github.com/tacit/tacit/otp"
)

// User is one of a tenant's customers.
type User struct {
	Tenant *Tenant
	Ref    Ref
	UserLimits
	Personal
	// Known is false for a user who has not been saved yet, or was erased.
	Known bool

	// key is the user's own, so that destroying it destroys everything of theirs.
	key vault.Key
	// These are the row as it is stored, so that what is unchanged is not sealed and written again.
	wrappedKey, limits, personal, sealed []byte
}

// UserLimits is the part of a user that names nobody. Guesses outlasts erasure while a block runs.
type UserLimits struct {
	Guesses otp.Guesses `cbor:",omitzero"`
	Sends   otp.Sends   `cbor:",omitzero"`
}

// Personal is the part of a user that is encrypted.
type Personal struct {
	// ID is the bank's id for the user.
	ID string
	// Number is the confirmed number, and FormerNumber the one before it.
	Number       ConfirmedNumber `cbor:",omitzero"`
	FormerNumber ConfirmedNumber `cbor:",omitzero"`
	Consent      *Consent        `cbor:",omitzero"`
	// AudioConsent is to recordings of breathing, which need Consent as well.
	AudioConsent *Consent `cbor:",omitzero"`
	// DeviceKeys holds the key that each learnt device has proved, by its hashed id.
	DeviceKeys map[string]DeviceKey `cbor:",omitempty"`
	// SessionLocked is when a session of the user's last locked, unless the owner has
	// confirmed that since. No earlier login can open another.
	SessionLocked time.Time `cbor:",omitzero"`
	// SIMConfirmed is the time of the last login that the bank confirmed despite a new SIM.
	SIMConfirmed time.Time `cbor:",omitzero"`
	// Withdrawn is when consent was last withdrawn.
	Withdrawn  time.Time `cbor:",omitzero"`
	HasProfile bool      `cbor:",omitzero"`
}

// ConfirmedNumber is a number that is accepted as the user's. With a time but no
// number, it says that none is: the only one so far came with a fraud.
type ConfirmedNumber struct {
	E164 string
	At   time.Time
	// Verification is the login that brought it, or "" if the bank named it.
	Verification string `cbor:",omitzero"`
}

// DeviceKey is the hash of a device's public key, and the login that first proved it.
type DeviceKey struct{ Key, Verification string }

// Consent records that a user agreed to have evidence collected.
type Consent struct {
	At time.Time
	// By is "bank" or "customer".
	By      string
	Wording string
}

var (
	userRows    = cachedTable("users", "ref", "limits, data_key, sealed, keep_until")
	profileRows = cachedTable("profiles", "user_ref", "sealed")
)

// UserRef returns the ref of the bank's id for a user.
func (t *Tenant) UserRef(id string) Ref { return t.Ref("user", id) }

// User returns the user with a ref. If there is none, it returns a new one that is not yet Known.
func (tx *Tx) User(t *Tenant, ref Ref) (*User, error) {
	u := &User{Tenant: t, Ref: ref}
	if err := tx.load(userRows, refKey(ref), &u.limits, &u.wrappedKey, &u.sealed); err != nil {
		return nil, err
	}
	return u, u.open()
}

func (u *User) open() (err error) {
	if err := decode(u.limits, &u.UserLimits); err != nil {
		return err
	}
	if u.Known = u.wrappedKey != nil; !u.Known {
		u.key = vault.NewKey()
		return nil
	}
	if u.key, err = u.Tenant.key.OpenKey(string(u.Ref), u.wrappedKey); err != nil {
		return err
	}
	if u.personal, err = u.key.Open("user", u.sealed); err != nil {
		return err
	}
	return decode(u.personal, &u.Personal)
}

// SaveUser stores a user who is new or has changed.
func (tx *Tx) SaveUser(u *User) error {
	limits, personal := encode(&u.UserLimits), encode(&u.Personal)
	if bytes.Equal(limits, u.limits) && bytes.Equal(personal, u.personal) {
		return nil
	}
	if !u.Known {
		u.wrappedKey = u.Tenant.key.Seal(string(u.Ref), u.key[:])
	}
	if !bytes.Equal(personal, u.personal) {
		u.sealed = u.key.Seal("user", personal)
	}
	u.Known, u.limits, u.personal = true, limits, personal
	return tx.put(userRows, refKey(u.Ref), database.Row{limits, u.wrappedKey, u.sealed, nil})
}

// RadioHasher returns the function that replaces this user's radio addresses.
func (u *User) RadioHasher() func(address string) string {
	hasher := u.key.Hasher("radio")
	return func(address string) string {
		sum := hasher.Sum(address)
		return base64.RawURLEncoding.EncodeToString(sum[:12])
	}
}

// Profile returns the user's profile, which is empty if there is none.
func (tx *Tx) Profile(u *User) (*scoring.Profile, error) {
	profile := &scoring.Profile{}
	if !u.HasProfile {
		return profile, nil
	}
	var sealed []byte
	if err := tx.load(profileRows, refKey(u.Ref), &sealed); err != nil || sealed == nil {
		return nil, cmp.Or(err, errors.New("a user's profile is missing from the database"))
	}
	data, err := u.key.Open("profile", sealed)
	if err != nil {
		return nil, err
	}
	return profile, profile.Adopt(data)
}

// SaveProfile stores a profile, or deletes an empty one. The user must be saved afterwards.
func (tx *Tx) SaveProfile(u *User, profile *scoring.Profile) error {
	had := u.HasProfile
	if u.HasProfile = !profile.Empty(); !u.HasProfile {
		if !had {
			return nil
		}
		return tx.exec(`DELETE FROM profiles WHERE user_ref = ?`, []byte(u.Ref))
	}
	data, err := profile.MarshalBinary()
	if err != nil {
		return err
	}
	return tx.put(profileRows, refKey(u.Ref), database.Row{u.key.Seal("profile", data)})
}
