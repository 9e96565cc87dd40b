package config

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/text/language"

	"github.com/tacit/tacit/internal/webhook"
	"github.com/tacit/tacit/otp"
	"github.com/tacit/tacit/otp/phone"
	"github.com/tacit/tacit/otp/sms"
)

// draft is a tenant's settings while they are read, with the keys that have no
// field of their own in Tenant.
type draft struct {
	Tenant
	// tenant is the name in Tacit, or "" for the defaults, and start is its place in the file.
	tenant string
	start  value
	set    origins

	locale      language.Tag
	templates   map[language.Tag]map[string]template
	safeList    []string
	policyLabel string
	rules       []value
	simSwap     bool
	recentSwap  time.Duration
	secretFile  string
	logoFile    string
}

const (
	// The limits of NIST SP 800-63B-4 and PSD2 that otp.Rules cites.
	fewestDigits, mostFailures, highestHardStop = 6, 5, 100
	// mostSends is beyond any real traffic, and fits an int everywhere.
	mostSends = 1_000_000_000
	// mostUnanswered bounds a list that is stored with each number and user.
	mostUnanswered = 1000
	// longestRetention is the ten years for which banks keep their oldest records.
	longestRetention = 3660 * day
)

// keys is every key of a tenant. A new key is a line here, and a field in Tenant.
func (d *draft) keys() section {
	o, r := &d.set, &d.Rules
	tenantLimits := guardKeys(&r.PerTenant, o)
	tenantLimits["daily"] = optional(whole(1, mostSends)).at(&r.TenantDaily, o)
	return section{
		"name":        optional(displayName).at(&d.Name, o),
		"host":        optional(hostName).at(&d.Host, o),
		"locale":      localeTag.at(&d.locale, o),
		"templates":   {d.readTemplates, d.showTemplates},
		"senders":     {d.readSenders, func() any { return d.Senders }},
		"return_urls": returnURL.listAt(&d.ReturnURLs),
		"safe_list":   checked(checkSafe).listAt(&d.safeList),
		"policy":      d.policyKeys().setting(),
		"page":        d.pageKeys().setting(),
		"breath":      either("false", "true").at(&d.Breath, o),
		"code": section{
			"digits":       whole(fewestDigits, 10).at(&r.Digits, o),
			"life":         duration(time.Minute, otp.LongestLife).at(&r.Life, o),
			"resend_after": duration(time.Second, otp.LongestLife).at(&r.ResendAfter, o),
		}.setting(),
		"guesses": section{
			"failures":      whole(1, mostFailures).at(&r.Failures, o),
			"block":         duration(time.Minute, 7*day).at(&r.Block, o),
			"longest_block": duration(time.Minute, 7*day).at(&r.LongestBlock, o),
			"hard_stop":     whole(1, highestHardStop).at(&r.HardStop, o),
		}.setting(),
		"limits": section{
			"number": quotaKeys(&r.PerNumber, o).setting(),
			"user":   quotaKeys(&r.PerUser, o).setting(),
			"prefix": guardKeys(&r.PerPrefix, o).setting(),
			"tenant": tenantLimits.setting(),
		}.setting(),
		"carrier": section{
			"sim_swap": either("false", "true").at(&d.simSwap, o),
			"recent":   duration(time.Hour, 90*day).at(&d.recentSwap, o),
		}.setting(),
		"events": section{
			"url":         optional(webURL).at(&d.EventsURL, o),
			"secret_file": optional(anyText).at(&d.secretFile, o),
		}.setting(),
		"review":    section{"sample_approvals": decimal(0, 1).at(&d.SampleApprovals, o)}.setting(),
		"sso_roles": d.SSORoles.keys().setting(),
		"retention": section{
			"evidence":      duration(time.Hour, longestRetention).at(&d.KeepEvidence, o),
			"verifications": duration(day, longestRetention).at(&d.KeepVerifications, o),
		}.setting(),
	}
}

func quotaKeys(q *otp.Quota, o *origins) section {
	return section{
		"unanswered": whole(1, mostUnanswered).at(&q.Unanswered, o),
		"window":     duration(time.Minute, day).at(&q.Window, o),
		"daily":      whole(1, mostSends).at(&q.Daily, o),
	}
}

func guardKeys(g *otp.Guard, o *origins) section {
	return section{
		"completion": decimal(0.01, 0.99).at(&g.Completion, o),
		"allowance":  whole(1, mostSends).at(&g.Allowance, o),
		"burst":      whole(1, mostSends).at(&g.Burst, o),
	}
}

// readTenant lays each layer over the built-in settings, and checks the result.
func readTenant(name string, start value, layers []value) *draft {
	d := &draft{
		Tenant: *Default().Defaults, tenant: name, start: start,
		locale: language.English, templates: map[language.Tag]map[string]template{}, recentSwap: 72 * time.Hour,
	}
	d.Senders, d.SafeList = map[string]string{}, phone.SafeList{}
	keys := d.keys()
	for _, layer := range layers {
		keys.read(layer)
	}
	if d.simSwap {
		d.RecentSwap = d.recentSwap
	}
	for _, safe := range d.safeList {
		start.check(d.SafeList.Add(safe))
	}
	d.checkAgreement()
	d.finishWording()
	d.finishPolicy()
	d.finishEvents()
	d.finishPage()
	return d
}

func checkSafe(entry string) error { return phone.SafeList{}.Add(entry) }

func (d *draft) readSenders(v value) {
	for _, country := range v.entriesBy(phone.ParseRegion) {
		if from, ok := optional(checked(sms.CheckSender)).read(country.value); ok && from != "" {
			d.Senders[country.key] = from
		} else {
			delete(d.Senders, country.key)
		}
	}
}

// checkAgreement refuses values that are each in range but cannot hold together.
func (d *draft) checkAgreement() {
	r := &d.Rules
	if r.ResendAfter >= r.Life {
		d.set.last(d.start, &r.ResendAfter, &r.Life).refuse("resend_after (%s) must be shorter than life (%s)", spellDuration(r.ResendAfter), spellDuration(r.Life))
	}
	if r.Block > r.LongestBlock {
		d.set.last(d.start, &r.Block, &r.LongestBlock).refuse("block (%s) must not be longer than longest_block (%s)", spellDuration(r.Block), spellDuration(r.LongestBlock))
	}
	if r.HardStop < r.Failures {
		d.set.last(d.start, &r.HardStop, &r.Failures).refuse("hard_stop (%d) must not be below failures (%d)", r.HardStop, r.Failures)
	}
	for _, g := range []*otp.Guard{&r.PerPrefix, &r.PerTenant} {
		if g.Burst < g.Allowance {
			d.set.last(d.start, &g.Burst, &g.Allowance).refuse("burst (%d) must not be below allowance (%d)", g.Burst, g.Allowance)
		}
	}
	if d.KeepEvidence > d.KeepVerifications {
		d.set.last(d.start, &d.KeepEvidence, &d.KeepVerifications).refuse("evidence (%s) must not be kept longer than verifications (%s)",
			spellDuration(d.KeepEvidence), spellDuration(d.KeepVerifications))
	}
}

func (d *draft) finishEvents() {
	if d.secretFile == "" {
		return
	}
	at := d.set.last(d.start, &d.secretFile)
	if d.EventsURL == nil && d.tenant != "" && strings.HasPrefix(at.path, d.start.path+".") {
		at.warn("is not used, because events has no url")
	}
	if secret, ok := at.readFile(d.secretFile); ok {
		d.EventsSecret = strings.TrimSpace(string(secret))
		_, err := webhook.NewEndpoint(d.EventsURL, d.EventsSecret)
		at.check(err)
	}
}

// largestFile, in bytes, keeps a logo quick to fetch on a poor mobile link.
const largestFile = 100 << 10

// readFile reads a file that the value names, relative to the configuration file.
func (v value) readFile(path string) ([]byte, bool) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(v.file.path), path)
	}
	switch info, err := os.Stat(path); {
	case !v.check(err):
	case !info.Mode().IsRegular(): // a device or a pipe might never end
		v.refuse("%s is not a regular file", path)
	case info.Size() > largestFile:
		v.refuse("%s is larger than %d KiB", path, largestFile>>10)
	default:
		content, err := os.ReadFile(path)
		return content, v.check(err)
	}
	return nil, false
}
