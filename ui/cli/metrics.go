package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/pitwall-tray/pitwall/monitor/ipc"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/ui/cli/public"
	"github.com/pitwall-tray/pitwall/ui/metrics"
)

func (a *app) metricsCommand() *cobra.Command {
	var address string
	var names []string
	cmd := withJSON(&cobra.Command{
		Use: "metrics", Short: "Print or serve usage, limits and sessions for Prometheus", GroupID: groupLook, Args: cobra.NoArgs,
		Example: "  pitwall metrics\n  pitwall metrics --listen 9464",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("listen") {
				return a.serveMetrics(cmd, address, names)
			}
			if len(names) > 0 {
				return errors.New("--allow-host goes with --listen")
			}
			return a.printMetrics(cmd)
		},
	})
	cmd.Flags().StringVar(&address, "listen", "", "serve /metrics at `ADDRESS`: a port on loopback, or HOST:PORT")
	cmd.Flags().StringSliceVar(&names, "allow-host", nil, "a DNS `NAME` that the scraper reaches this machine by")
	return cmd
}

func (a *app) printMetrics(cmd *cobra.Command) error {
	all, err := ask(a, cmd, state.Metrics, state.None{})
	if err != nil {
		return err
	}
	var unwritten error
	err = show(cmd, public.Metrics(all), func(w io.Writer) { unwritten = metrics.Write(w, all) })
	return errors.Join(err, unwritten)
}

func (a *app) serveMetrics(cmd *cobra.Command, address string, names []string) error {
	ctx := cmd.Context()
	if own, err := os.Hostname(); err == nil {
		names = append(names, own)
	}
	server, err := metrics.Listen(ctx, address, names)
	if err != nil {
		return err
	}
	a.options.Watching = true
	a.backend(ctx) // With no tray, the history is being read before the first scrape.

	said := "Serving " + server.URL()
	if !server.IsPrivate() {
		said += " to anyone who can reach it, with no login"
	}
	if err := show(cmd, public.Result(said), func(w io.Writer) { fmt.Fprintln(w, said) }); err != nil {
		return err
	}
	return server.Serve(ctx, a.scrape)
}

// scrape asks the tray if one runs by now, and otherwise a Monitor of our own.
func (a *app) scrape(ctx context.Context) ([]state.Metric, error) {
	if a.own != nil {
		if _, found := a.matchingTray(ctx); found {
			a.own.Close()
			a.own = nil
		}
	}
	all, err := state.Metrics.Call(ctx, a.backend(ctx), state.None{})
	if errors.Is(err, ipc.ErrNoTray) { // It has quit while it was being asked.
		return state.Metrics.Call(ctx, a.backend(ctx), state.None{})
	}
	return all, err
}
