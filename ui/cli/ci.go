package cli

import "github.com/spf13/cobra"

func (a *app) ciCommands() []*cobra.Command { return nil }
