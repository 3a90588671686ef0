package cli

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/pitwall-tray/pitwall/monitor"
	"github.com/pitwall-tray/pitwall/monitor/clock"
	"github.com/pitwall-tray/pitwall/monitor/demo"
	"github.com/pitwall-tray/pitwall/monitor/machine"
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
	cmd.AddCommand(&cobra.Command{
		Use: "machine", Hidden: true,
		RunE: func(cmd *cobra.Command, _ []string) error { return serveDemoMachine(cmd) },
	})
	return cmd
}

// serveDemoMachine stands for ssh and `pitwall serve`.
func serveDemoMachine(cmd *cobra.Command) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	home, err := demo.MoveHome("devbox")
	defer os.RemoveAll(home)
	if err != nil {
		return err
	}
	stage, err := demo.SetOther(cmd.Context(), home, []string{self, "demo", "stand-in"}, clock.Now())
	if err != nil {
		return err
	}
	defer stage.Close()
	other := monitor.Start(monitor.Options{Paths: stage.Paths, Home: home, Demo: true, Watching: true, Serving: true})
	defer other.Close()
	return machine.Serve(cmd.Context(), other, clock.Now, cmd.InOrStdin(), cmd.OutOrStdout())
}

func (a *app) playDemo(ctx context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	home, err := demo.MoveHome("demo")
	defer os.RemoveAll(home)
	if err != nil {
		return err
	}
	stage, err := demo.Set(ctx, home, []string{self, "demo", "stand-in"}, clock.Now())
	if err != nil {
		return err
	}
	defer stage.Close()
	if err := stage.AddMachine([]string{self, "demo", "machine"}); err != nil {
		return err
	}

	ctx, stop := context.WithCancel(ctx)
	played := make(chan error, 1)
	go func() { played <- stage.Play(ctx) }()
	err = a.tray(ctx, monitor.Options{Paths: stage.Paths, Home: home, Demo: true}, &state.View{Tab: state.TabOverview})
	stop()
	return errors.Join(err, <-played)
}
