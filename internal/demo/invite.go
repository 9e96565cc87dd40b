package demo

import (
	"context"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/access"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/otp/sms"
)

// signIn returns a link that signs an admin in to the console.
func (d *demo) signIn(ctx context.Context, db *store.Store) (string, error) {
	var (
		analyst store.Analyst
		in      *store.Tenant
	)
	if err := db.Write(ctx, func(tx *store.Tx) (err error) {
		if in, err = tx.TenantNamed(tenant); err == nil {
			analyst, err = tx.Grant("Demo analyst", in, store.Admin)
		}
		return err
	}); err != nil {
		return "", err
	}
	return (&access.Service{Store: db, Now: time.Now}).SignInLink(ctx, analyst, in, 24*time.Hour)
}

func (d *demo) invite(ctx context.Context, db *store.Store, o Options) error {
	d.printf("Filling the analyst's console with a month of simulated logins.\n\n")
	if err := d.fillConsole(ctx); err != nil {
		return err
	}
	path, err := d.signIn(ctx, db)
	if err != nil {
		return err
	}
	d.printf("Sign in to the analyst's console:\n  %s%s\n", d.public, path)
	d.echoSMS.Store(true)
	d.printf("Open the pretend bank in a browser:\n  %s/bank\n", d.bank.URL)
	d.printf("Or start a login of your own, and its SMS is printed here:\n  %s\n", d.curl("/v1/verifications", `{"user_id":"you","phone":"+44 7400 123456"}`))
	if o.Phone {
		d.printf("On a phone in the same network, scan this and accept the self-signed certificate:\n  %s/bank/you\n", d.public)
		d.printQR(d.public + "/bank/you")
	}
	d.printf("Press Ctrl-C to stop. Nothing is kept.\n")
	return nil
}

// printSMS leaves out the messages that the pretend bank shows itself.
func (d *demo) printSMS(message sms.Payload) {
	if _, shown := d.ownNumbers.Load(message.To); d.echoSMS.Load() && !shown {
		code, _, _ := strings.Cut(message.Text, " ")
		d.printf("\nSimulated SMS to %s: %s\n  try: %s\n", message.To, message.Text,
			d.curl("/v1/verifications/"+message.Verification+"/check", `{"code":"`+code+`"}`))
	}
}
