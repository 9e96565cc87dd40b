package main

import (
	"context"
	"os"

	"github.com/tacit/tacit/internal/demo"
)

type demoCommand struct {
	Listen string `default:"127.0.0.1:0" placeholder:"ADDR" help:"The address to listen on. The default is a free port on loopback."`
	NoWait bool   `help:"Exit after the scripted logins."`
}

func (c *demoCommand) Run(ctx context.Context) error {
	return demo.Run(ctx, demo.Options{Listen: c.Listen, Wait: !c.NoWait, Out: os.Stdout})
}
