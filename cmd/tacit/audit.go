package main

import (
	"context"
	"fmt"
	"os"

	"github.com/tacit/tacit/internal/store"
)

type auditCommand struct {
	Verify auditVerifyCommand `cmd:"" help:"Check the audit log's chain, and print its head."`
}

type auditVerifyCommand struct {
	storeFlags
	// A pointer, so that an empty head from a script's lost file is refused and not taken for none.
	Head *string `placeholder:"HEAD" help:"What an earlier run printed. Without it, entries cut from the end go unseen."`
}

func (c *auditVerifyCommand) Run(ctx context.Context) (err error) {
	var earlier store.AuditHead
	if c.Head != nil {
		if earlier, err = store.ParseAuditHead(*c.Head); err != nil {
			return fmt.Errorf("--head %w", err)
		}
	}
	return c.with(ctx, false, func(db *store.Store) error {
		head, err := db.VerifyAudit(ctx, earlier)
		if err != nil {
			return fmt.Errorf("the audit log does not verify: %w", err)
		}
		fmt.Fprintf(os.Stderr, "The chain is whole up to entry %d. Keep this head elsewhere, and give it to the next run as --head.\n", head.Seq)
		_, err = fmt.Println(head)
		return err
	})
}
