package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/webhook"
	"github.com/tacit/tacit/otp/phone"
	"github.com/tacit/tacit/otp/sms"
)

type doctorCommand struct{ serveCommand }

// findings prints what the doctor finds in one area after another, and counts the failures.
type findings struct {
	area     string
	failures int
}

func (f *findings) print(level, text, fix string) {
	fmt.Printf("%-4s  %-8s  %s\n", level, f.area, strings.ReplaceAll(text, "\n", "\n                "))
	if fix != "" {
		fmt.Printf("%16sFix: %s\n", "", fix)
	}
}

func (f *findings) ok(format string, args ...any) { f.print("ok", fmt.Sprintf(format, args...), "") }

func (f *findings) warn(text, fix string) { f.print("warn", text, fix) }

// passes reports an error as a failure.
func (f *findings) passes(err error, fix string) bool {
	if err != nil {
		f.failures++
		f.print("FAIL", err.Error(), fix)
	}
	return err == nil
}

// private warns of a secret file that anyone on the machine can read.
func (f *findings) private(path string) {
	if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o007 != 0 && runtime.GOOS != "windows" {
		f.warn(fmt.Sprintf("%s is open to every user (mode %o)", path, info.Mode().Perm()), "chmod o= "+path)
	}
}

// doctorPatience is how long each area may take.
const doctorPatience = 10 * time.Second

func (c *doctorCommand) Run(ctx context.Context) error {
	f := &findings{}
	for _, area := range []struct {
		name  string
		check func(context.Context, *findings)
	}{{"config", c.checkConfig}, {"model", c.checkModel}, {"tls", c.checkTLS}, {"database", c.checkDatabase}, {"gateway", c.checkGateways}} {
		ctx, cancel := context.WithTimeout(ctx, doctorPatience)
		f.area = area.name
		area.check(ctx, f)
		cancel()
	}
	if f.failures > 0 {
		return fmt.Errorf("failed checks: %d", f.failures)
	}
	return nil
}

func (c *doctorCommand) checkConfig(_ context.Context, f *findings) {
	settings, err := loadConfig(c.Config, func(warning string) { f.warn(warning, "change the setting, unless you mean it") })
	if f.passes(err, "correct the file; 'tacit config check' tries it alone") {
		if c.TwilioAccountSID == "" && settings.Any(func(t *config.Tenant) bool { return t.RecentSwap > 0 }) {
			f.passes(errors.New("the SIM swap look-up is on, and has no Twilio account"), "set --twilio-account-sid, or turn the look-up off")
		}
	}
	_, err = phone.ParseCountries(c.Countries)
	f.passes(err, "give --countries two-letter codes, such as GB,US")
	if c.PublicURL != "" {
		_, err = parsePublicURL(c.PublicURL)
		f.passes(wrap("--public-url", err), "give the address that customers see, such as https://otp.bank.example")
	}
	for _, address := range []string{c.Listen, c.MetricsListen} {
		_, err = net.ResolveTCPAddr("tcp", address)
		f.passes(err, "give --listen and --metrics-listen a host:port, such as 127.0.0.1:8080")
	}
	_, err = secret("TACIT_OIDC_CLIENT_SECRET")
	if f.passes(err, "correct the variable"); f.failures == 0 {
		f.ok("the flags and settings are valid")
	}
	for _, name := range []string{"MASTER_KEY", "DATABASE_URL", "TWILIO_AUTH_TOKEN", "SMS_WEBHOOK_SECRET", "OIDC_CLIENT_SECRET"} {
		f.private(os.Getenv("TACIT_" + name + "_FILE"))
	}
}

func wrap(about string, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", about, err)
	}
	return nil
}

func (c *doctorCommand) checkModel(_ context.Context, f *findings) {
	if _, err := loadDefaultEngine(c.Model); f.passes(err, "make the file again with 'tacit train', or leave --model out") {
		f.ok("the default model loads")
	}
}

func (c *doctorCommand) checkTLS(_ context.Context, f *findings) {
	secure, err := c.check(plainLog)
	if !f.passes(err, "correct the flag or file that is named") || secure == nil {
		return
	}
	f.private(c.TLSKey)
	if secure, err = secure.GetConfigForClient(nil); !f.passes(err, "correct the TLS files") {
		return
	}
	const renew = "renew it; a running service picks the new files up"
	leaf := secure.Certificates[0].Leaf
	if public, err := parsePublicURL(c.PublicURL); err == nil {
		if err := leaf.VerifyHostname(public.Hostname()); err != nil {
			f.warn(err.Error(), "use a certificate for the public URL's host, unless a proxy stands between")
		}
	}
	span := fmt.Sprintf("the certificate is good from %s to %s", leaf.NotBefore.Format(time.RFC3339), leaf.NotAfter.Format(time.RFC3339))
	switch left := time.Until(leaf.NotAfter); {
	case left <= 0 || time.Until(leaf.NotBefore) > 0:
		f.passes(errors.New(span+", which is not now"), renew)
	case left < leaf.NotAfter.Sub(leaf.NotBefore)/10:
		f.warn(span+", which is soon", renew)
	default:
		f.ok("%s", span)
	}
}

func (c *doctorCommand) checkGateways(ctx context.Context, f *findings) {
	if c.SMS == c.SMSFallback {
		f.passes(errors.New("the fallback is the first gateway"), "name the other one in --sms-fallback")
	}
	if c.SMS == "webhook" || c.SMSFallback == "webhook" {
		c.checkWebhook(ctx, f)
	}
	account, err := c.twilioAccount()
	if err == nil && (c.SMS == "twilio" || c.SMSFallback == "twilio") {
		_, err = c.twilioSender(account, &url.URL{})
	}
	if f.passes(err, "copy the account's SID, auth token and sender from Twilio's console") && account != nil {
		checkTwilio(ctx, f, account)
	}
}

func checkTwilio(ctx context.Context, f *findings, account *sms.TwilioAccount) {
	switch trial, err := account.Check(ctx); {
	case !f.passes(err, "check the route to Twilio, and the account's SID, auth token and status in its console"):
	case trial:
		f.warn("the Twilio account is a trial, which can text only verified numbers", "upgrade it")
	default:
		f.ok("Twilio accepts the credentials")
	}
}

// checkWebhook only connects, since a gateway might take any request for an SMS.
func (c *doctorCommand) checkWebhook(ctx context.Context, f *findings) {
	address, err := config.ParseURL(c.SMSWebhookURL)
	if !f.passes(wrap("--sms-webhook-url", err), "give the address of your gateway") {
		return
	}
	signing, err := secret("TACIT_SMS_WEBHOOK_SECRET")
	if signing != "" {
		_, err = webhook.NewEndpoint(address, signing)
	}
	f.passes(err, "correct TACIT_SMS_WEBHOOK_SECRET, or unset it to use the derived secret")
	if proxy, _ := http.ProxyFromEnvironment(&http.Request{URL: address}); proxy != nil {
		f.warn("the webhook is behind a proxy, and was not tried", "try a login")
		return
	}
	dial, host := (&net.Dialer{}).DialContext, address.Host
	if address.Scheme == "https" {
		dial = (&tls.Dialer{}).DialContext
	}
	if address.Port() == "" {
		host = net.JoinHostPort(address.Hostname(), address.Scheme)
	}
	if conn, err := dial(ctx, "tcp", host); f.passes(err, "start the gateway, or check --sms-webhook-url, the firewall and its certificate") {
		_ = conn.Close()
		f.ok("the webhook at %s takes connections", address.Host)
	}
}
