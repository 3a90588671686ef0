package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/pitwall-tray/pitwall/monitor/clock"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// redrawEvery is how often a live view looks at the clock and at the terminal's size.
const redrawEvery = time.Second

// A view writes a Snapshot as text that ends in a line break.
type view func(snap *state.Snapshot, now time.Time) string

// watchStatus prints the view each time that it changes, until the command is interrupted.
func (a *app) watchStatus(cmd *cobra.Command, draw view) error {
	a.options.Watching = true
	ctx, stop := context.WithCancel(cmd.Context())
	snapshots := make(chan *state.Snapshot)
	ended := make(chan error, 1)
	go func() { ended <- a.follow(ctx, snapshots) }()

	tick := time.Tick(redrawEvery)
	var snap *state.Snapshot
	var printed string
	for {
		select {
		case snap = <-snapshots:
		case <-tick:
		case err := <-ended:
			stop()
			return err
		}
		if snap == nil {
			continue
		}
		text := draw(snap, clock.Now())
		if text == printed {
			continue
		}
		printed = text
		if _, err := io.WriteString(cmd.OutOrStdout(), text); err != nil {
			stop()
			return errors.Join(err, <-ended)
		}
	}
}

// follow passes on Snapshots until ctx ends. If the tray quits, a Monitor of our own takes over.
func (a *app) follow(ctx context.Context, snapshots chan<- *state.Snapshot) error {
	for {
		backend := a.backend(ctx)
		// A Monitor that has just started would at first show no sessions. If this fails, so does Watch.
		_, _ = state.Status.Call(ctx, backend, state.None{})
		err := backend.Watch(ctx, func(snap *state.Snapshot) {
			select {
			case snapshots <- snap:
			case <-ctx.Done():
			}
		})
		if ctx.Err() != nil {
			return nil
		}
		if a.own != nil {
			return err
		}
		time.Sleep(redrawEvery) // A tray that is being replaced is back by then.
	}
}

// watchBoard shows the board on a screen of its own. Where the output is no terminal, it prints one board after another.
func (a *app) watchBoard(cmd *cobra.Command) error {
	terminal := int(os.Stdout.Fd())
	if !term.IsTerminal(terminal) {
		return a.watchStatus(cmd, func(snap *state.Snapshot, now time.Time) string {
			return strings.Join(textBoard{width: pipedWidth}.lines(snap, now), "\n") + "\n\n"
		})
	}
	enableEscapes(os.Stdout)
	fmt.Fprint(cmd.OutOrStdout(), ansi.SetModeAltScreenSaveCursor+ansi.HideCursor)
	defer fmt.Fprint(cmd.OutOrStdout(), ansi.ShowCursor+ansi.ResetModeAltScreenSaveCursor)
	return a.watchStatus(cmd, func(snap *state.Snapshot, now time.Time) string {
		width, height, err := term.GetSize(terminal)
		if err != nil || width == 0 {
			width = pipedWidth
		}
		lines := textBoard{width: width - 1, height: height, coloured: os.Getenv("NO_COLOR") == ""}.lines(snap, now)
		return ansi.CursorHomePosition + strings.Join(lines, ansi.EraseLineRight+"\r\n") + ansi.EraseScreenBelow
	})
}
