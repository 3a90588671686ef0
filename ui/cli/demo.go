package cli

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/pitwall-tray/pitwall/monitor"
	"github.com/pitwall-tray/pitwall/monitor/clock"
	"github.com/pitwall-tray/pitwall/monitor/demo"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

func (a *app) demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "demo", Short: "Look around with made-up sessions; nothing of yours is touched", GroupID: groupApp, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.playDemo(cmd.Context()) },
	}
	cmd.AddCommand(&cobra.Command{
		Use: "stand-in", Hidden: true,
		RunE: func(cmd *cobra.Command, args []string) error { return demo.StandIn(cmd.InOrStdin(), args) },
	})
	return cmd
}

func (a *app) playDemo(ctx context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	home, err := demo.MoveHome()
	defer os.RemoveAll(home)
	if err != nil {
		return err
	}
	stage, err := demo.Set(ctx, home, []string{self, "demo", "stand-in"}, clock.Now())
	if err != nil {
		return err
	}
	defer stage.Close()

	ctx, stop := context.WithCancel(ctx)
	played := make(chan error, 1)
	go func() { played <- stage.Play(ctx) }()
	err = a.tray(ctx, monitor.Options{Paths: stage.Paths, Home: home, Demo: true}, &state.View{Tab: state.TabOverview})
	stop()
	return errors.Join(err, <-played)
}
