package cli

import "github.com/spf13/cobra"

func (a *app) statusCommands() []*cobra.Command { return nil }

// printStatus is the status command.
func (a *app) printStatus(*cobra.Command) error { return nil }
