package access

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/refusal"
	"github.com/tacit/tacit/internal/store"
)

// Source is the address that a request came from.
type Source struct{ netip.Addr }

// Source returns a request's source, given the configured proxies.
func (s *Service) Source(r *http.Request) Source { return SourceOf(r, s.settings().TrustedProxies) }

// SourceOf returns the nearest address on a request's way that is not a trusted proxy's.
func SourceOf(r *http.Request, trusted []netip.Prefix) Source {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	from := peer.Addr().Unmap().WithZone("")
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		earlier, err := netip.ParseAddr(strings.TrimSpace(hop))
		if err != nil || !slices.ContainsFunc(trusted, func(p netip.Prefix) bool { return p.Contains(from) }) {
			break
		}
		from = earlier.Unmap().WithZone("")
	}
	return Source{from}
}

// limit is how many sign-ins of one name or source may fail within a window.
type limit struct {
	of   string
	most int
}

// window starts at the first failure.
const window = 15 * time.Minute

// nameLimit allows 20 failures an hour, a fifth of the most that OWASP ASVS 4.0.3 (2.2.1) does.
func nameLimit(name string) limit { return limit{"name " + name, 5} }

// limit has room for an office behind one address. An IPv6 host can pick any address of its /64.
func (s Source) limit() limit {
	network, _ := s.Prefix(min(s.BitLen(), 64))
	return limit{"source " + network.String(), 30}
}

// charge counts a try before it is judged, so that parallel tries cannot pass a
// limit. A try that is refused counts against none.
func (s *Service) charge(tx *store.Tx, limits ...limit) error {
	now, counts := s.Now(), make([]store.Tries, len(limits))
	for i, l := range limits {
		tries, err := tx.Tries(l.of, now)
		switch {
		case err != nil:
			return err
		case tries.Count >= l.most:
			return refusal.Wait(refusal.Blocked, tries.Until, "too many sign-ins have failed; try again in %d min", (tries.Until.Sub(now)+time.Minute-1)/time.Minute)
		case tries.Count == 0:
			tries.Until = now.Add(window)
		}
		tries.Count++
		counts[i] = tries
	}
	for i, l := range limits {
		if err := tx.SetTries(l.of, counts[i]); err != nil {
			return err
		}
	}
	return nil
}

// refund takes back one try and no more, or a person with an account could clear their source's failures.
func (s *Service) refund(tx *store.Tx, l limit) error {
	tries, err := tx.Tries(l.of, s.Now())
	if err != nil {
		return err
	}
	tries.Count--
	return tx.SetTries(l.of, tries)
}

func forgive(tx *store.Tx, name string) error { return tx.SetTries(nameLimit(name).of, store.Tries{}) }
