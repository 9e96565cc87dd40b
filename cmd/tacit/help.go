package main

import "github.com/alecthomas/kong"

type helpCommand struct {
	Command []string `arg:"" optional:"" help:"The command to explain."`
}

func (c *helpCommand) Run(parsed *kong.Context) error {
	asked, err := kong.Trace(parsed.Kong, c.Command)
	if err != nil {
		return err
	}
	if asked.Error != nil {
		return asked.Error
	}
	return asked.PrintUsage(false)
}
