package cli

import "github.com/spf13/cobra"

func (a *app) desktopCommands() []*cobra.Command { return nil }

func (a *app) launch(cmd *cobra.Command, _ []string) error { return a.printStatus(cmd) }
