package main

import (
	"context"
	"os"

	"github.com/tacit/tacit/internal/demo"
)

type demoCommand struct {
	Listen      string `default:"127.0.0.1:0" placeholder:"ADDR" help:"The address to listen on. The default is a free port on loopback."`
	Phone       bool   `help:"Also serve https on the local network, and print a QR code for trying your own phone."`
	PhoneListen string `placeholder:"ADDR" help:"The address for --phone, if the one that it picks is wrong."`
	NoWait      bool   `help:"Exit after the scripted logins."`
}

func (c *demoCommand) Run(ctx context.Context) error {
	return demo.Run(ctx, demo.Options{Listen: c.Listen, Phone: c.Phone || c.PhoneListen != "", PhoneListen: c.PhoneListen, Wait: !c.NoWait, Out: os.Stdout})
}
