// Command tacit sends SMS one-time codes and checks that the person typing the
// code is the phone's owner.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strconv"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/tacit/tacit/api"
)

// commands lists the subcommands. Each lives in a file of its own.
type commands struct {
	Demo          demoCommand          `cmd:"" help:"Run a throw-away server with simulated customers."`
	Serve         serveCommand         `cmd:"" help:"Run the service."`
	Config        configCommand        `cmd:"" help:"Work with the configuration file."`
	Key           keyCommand           `cmd:"" help:"Manage API keys."`
	Analyst       analystCommand       `cmd:"" help:"Manage the console's accounts."`
	Audit         auditCommand         `cmd:"" help:"Work with the console's audit log."`
	WebhookSecret webhookSecretCommand `cmd:"" help:"Print the secret that signs a webhook."`
	MasterKey     masterKeyCommand     `cmd:"" help:"Make and rotate the master key."`
	SigningKey    signingKeyCommand    `cmd:"" help:"List and rotate the keys that sign assertions."`
	Backup        backupCommand        `cmd:"" help:"Copy the SQLite database to a new file, while the service runs."`
	Restore       restoreCommand       `cmd:"" help:"Check a SQLite backup, and make it the database of a folder that has none."`
	AfterRestore  afterRestoreCommand  `cmd:"" help:"End the codes and sessions in a database that was restored by other means."`
	Doctor        doctorCommand        `cmd:"" help:"Check what serve would use, with the same flags, and change nothing."`
	Move          moveCommand          `cmd:"" help:"Move a SQLite installation to PostgreSQL."`
	Train         trainCommand         `cmd:"" help:"Fit a model to capture files, or to a tenant's own logins."`
	Eval          evalCommand          `cmd:"" help:"Measure accuracy on a capture file, or on a tenant's own logins."`
	Model         modelCommand         `cmd:"" help:"Manage a tenant's models: shadow, promote and roll back."`
	Score         scoreCommand         `cmd:"" help:"Score probes against enrolled subjects, offline."`
	Version       versionCommand       `cmd:"" help:"Print the version."`
	Completion    completionCommand    `cmd:"" help:"Print a shell's completion script."`
	Complete      completeCommand      `cmd:"" hidden:""`
	Help          helpCommand          `cmd:"" help:"Explain a command."`
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "tacit:", err)
		os.Exit(1)
	}
}

func run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	return kong.Parse(&commands{},
		kong.Name("tacit"),
		kong.Description("SMS one-time codes that also check who is holding the phone."),
		kong.DefaultEnvars("TACIT"),
		kong.Vars{"requests": strconv.Itoa(api.DefaultRequests), "upload": strconv.Itoa(api.DefaultUploadMiB)},
		kong.BindTo(ctx, (*context.Context)(nil)),
	).Run()
}
