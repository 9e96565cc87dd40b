package config

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/fusion"
	"github.com/tacit/tacit/internal/vault"
	"github.com/tacit/tacit/internal/webhook"
	"github.com/tacit/tacit/otp"
	"github.com/tacit/tacit/otp/message"
)

const sampleFile = "../../docs/tacit.example.yaml"

func payment(amount, currency string) message.Request {
	return message.Request{Purpose: message.Payment, Transaction: &message.Transaction{Amount: amount, Currency: currency}}
}

func TestTheSample(t *testing.T) {
	c, warnings, err := Load(sampleFile)
	if err != nil || len(warnings) > 0 {
		t.Fatal(err, warnings)
	}
	if d := c.For("unlisted"); d.Rules != otp.DefaultRules() || d.Policy.Policy != fusion.DefaultPolicy() || d.RecentSwap != 0 {
		t.Errorf("%+v", d)
	}
	acme := c.For("acme")
	if acme.Senders["NO"] != "+4741234567" || acme.RecentSwap != 72*time.Hour || acme.Rules.TenantDaily != 250000 || !acme.SafeList["+4474009*"] {
		t.Errorf("%+v", acme)
	}
	for want, login := range map[string]message.Request{
		"2027-q1,approve=0,deny=-4.5":                                                         {Purpose: message.Login},
		"2027-q1,currency=GBP,approve=0,deny=-4.5":                                            payment("999.99", "GBP"),
		"2027-q1,currency=GBP,amount_from=1000,approve=1.5,deny=-4.5,without_profile=step_up": payment("1000.00", "GBP"),
		"2027-q1,amount_from=0,approve=1.5,deny=-4.5,without_profile=step_up":                 payment("5", "EUR"),
	} {
		if got := acme.Policy.For(login).Version; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestATenantInheritsKeyByKey(t *testing.T) {
	c, _, err := parse("f", []byte(`
tenants:
  a: {code: {digits: 8}, senders: {gb: none, US: +12025550123}, policy: {deny: -2}, return_urls: []}
defaults:
  code: {life: 1m30s}
  senders: {GB: Bank, NO: no}
  return_urls: [https://bank.example/done]
  policy: {rules: [{purpose: enrol, approve: 2}]}`))
	if err != nil {
		t.Fatal(err)
	}
	a := c.For("a")
	if rule := a.Policy.Rules[0]; rule.Approve != 2 || rule.Deny != -2 || a.Rules.Digits != 8 || a.Rules.Life != 90*time.Second ||
		len(a.Senders) != 2 || a.Senders["NO"] != "no" || a.Senders["US"] != "+12025550123" || len(a.ReturnURLs) != 0 {
		t.Errorf("%+v", a)
	}
	if d := c.Defaults; d.Rules.Digits != 6 || d.Senders["GB"] != "Bank" || d.Policy.Rules[0].Deny != -4.5 {
		t.Errorf("a tenant changed the defaults: %+v", d)
	}
}

func TestFaults(t *testing.T) {
	for _, c := range [][2]string{
		{"retension: {}", "did you mean retention?"},
		{"code: {digits: 6, digits: 7}", "repeats the key on line 2"},
		{"senders: {gb: A, GB: B}", "repeats the key"},
		{"senders: {UK: A}", "is GB"},
		{"code:", "has no value"},
		{"name: ~", "has no value"},
		{"name: Bank #1", "cut short"},
		{"name: &Co Bank", "anchors"},
		{"name: &a [&b [x, x], &c [*b, *b], [*c, *c], *a]", "aliases"},
		{"name: !Bank x", "tags"},
		{"code: {digits: 010}", "whole number"},
		{"code: {life: 300}", "a unit"},
		{"code: {life: 11m}", "from 1m to 10m"},
		{"code: {resend_after: 5m}", "shorter than life"},
		{"guesses: {block: 2d}", "longest_block"},
		{"guesses: {hard_stop: 4}", "below failures"},
		{"limits: {prefix: {burst: 10}}", "below allowance"},
		{"retention: {verifications: 7d}", "longer than verifications"},
		{"locale: no", "no wording in no"},
		{"carrier: {sim_swap: no}", "false or true"},
		{"safe_list: +447400123456", "must be a list"},
		{"return_urls: ['javascript://x/%0Aalert(1)']", "whole URL"},
		{"templates: {en: {login: {code}}}", "quote text"},
		{"templates: {en: {payment: '{code}'}}", "{amount} and {payee}"},
		{"policy: {approve: NaN}", "must be a number"},
		{"policy: {deny: 1}", "below approve"},
		{"policy: {rules: [{approve: 1}]}", "needs a purpose"},
		{"policy: {rules: [{amount_from: 5}]}", "needs a currency"},
		{"policy: {rules: [{currency: EUR, amount_from: 1_000}]}", "no separators"},
		{"policy: {rules: [{currency: EUR, amount_from: 1,000}]}", "unknown key"},
		{"policy: {rules: [{currency: EUR, amount_from: 1.000}]}", "thousands or decimals"},
		{"policy: {rules: [{currency: EUR, amount_from: 5}, {currency: EUR, amount_from: 50}]}", "never apply"},
		{"policy: {rules: [{amount_from: 0}, {currency: EUR}]}", "never apply"},
		{"events: {secret_file: absent}", "absent"},
		{"name: 'A", "not valid YAML"},
	} {
		_, _, err := parse("f", []byte("defaults:\n  "+c[0]))
		if err == nil || !strings.HasPrefix(err.Error(), "f:2: ") || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%s: got %v, want %q", c[0], err, c[1])
		}
	}
}

func TestEveryFaultIsListedOnce(t *testing.T) {
	_, _, err := parse("f", []byte("defaults:\n  host: a/b\ntenants:\n  a: {}\n  b: {code: 6}\n---\ntenants: {}\n"))
	if err == nil || strings.Count(err.Error(), "\n") != 2 || !strings.Contains(err.Error(), "second YAML document") {
		t.Error(err)
	}
}

func TestWarnings(t *testing.T) {
	for _, c := range [][2]string{
		{"policy: {rules: [{currency: GBP, amount_from: 100, approve: 2}]}", "laxer thresholds"},
		{"policy: {rules: [{currency: GPB}]}", "check its spelling"},
		{"templates: {en: {login: '{code} isn’t for sharing" + strings.Repeat(".", 60) + "'}}", "2 SMS parts in UCS-2, which '’' (U+2019) forces"},
		{"templates: {en: {login: '{code}" + strings.Repeat(".", 160) + "'}}", "2 SMS parts in GSM-7"},
		{"name: Łódź Bank", "built-in"},
	} {
		_, warnings, err := parse("f", []byte("defaults:\n  "+c[0]))
		if err != nil || len(warnings) == 0 || !strings.Contains(warnings[0], c[1]) {
			t.Errorf("%s: got %v, %v; want %q", c[0], warnings, err, c[1])
		}
	}
}

func TestASecretIsFoundBesideTheFileAndNeverShown(t *testing.T) {
	dir, secret := t.TempDir(), webhook.Secret(vault.Key{1})
	if err := os.WriteFile(filepath.Join(dir, "secret"), []byte(secret+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	c, _, err := parse(filepath.Join(dir, "f"), []byte("defaults: {events: {url: 'https://u:hunter2@bank.example', secret_file: secret}}"))
	if err != nil || c.Defaults.EventsSecret != secret {
		t.Fatal(err)
	}
	if shown, err := c.Effective(); err != nil || bytes.Contains(shown, []byte(secret)) || bytes.Contains(shown, []byte("hunter2")) {
		t.Errorf("%v: %s", err, shown)
	}
}

// FuzzLoad holds that what is accepted reads back the same from its printed form.
func FuzzLoad(f *testing.F) {
	sample, err := os.ReadFile(sampleFile)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(sample)
	f.Add([]byte("{}"))
	f.Add([]byte("defaults: {locale: nb, templates: {nb: {login: '{code}'}}, policy: {rules: [{currency: KWD, amount_from: 1.2340}]}}"))
	path := filepath.Join(f.TempDir(), "f")
	f.Fuzz(func(t *testing.T, text []byte) {
		if bytes.Contains(text, []byte("secret_file: /")) {
			t.Skip("names a file outside the test's folder")
		}
		first, _, err := parse(path, text)
		if err != nil {
			return
		}
		shown, err := first.Effective()
		if err != nil {
			t.Fatal(err)
		}
		second, _, err := parse(path, shown)
		if err != nil {
			t.Fatalf("%v\n%s", err, shown)
		}
		if again, _ := second.Effective(); !bytes.Equal(shown, again) {
			t.Errorf("%s\nbecame\n%s", shown, again)
		}
	})
}
