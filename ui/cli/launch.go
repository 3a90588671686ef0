package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/pitwall-tray/pitwall"
	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/client/codex"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/desktop"
	"github.com/pitwall-tray/pitwall/monitor/ipc"
	"github.com/pitwall-tray/pitwall/monitor/programs"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// trayPatience is how long a tray gets to start or to stop.
const trayPatience = 15 * time.Second

var errFrozen = errors.New("the tray runs but does not answer: end the `pitwall tray` process yourself")

// launch is the command with no name.
func (a *app) launch(cmd *cobra.Command, _ []string) error {
	ctx := cmd.Context()
	if !desktop.HasDisplay() {
		cmd.PrintErrln(words.Capital(words.NoDisplay) + ", so this is `pitwall status`.")
		return a.printStatus(cmd)
	}
	desktop.ShareFocus()
	if desktop.OpenedAsApp() {
		err := a.launchAsApp(ctx)
		if err != nil {
			desktop.ShowFailure(ctx, err)
		}
		return err
	}
	started, err := a.ensureTray(ctx)
	if err != nil {
		return err
	}
	if !started {
		_, err := state.Open.Call(ctx, a.client(ctx), state.View{})
		return err
	}
	opened, err := state.Welcome.Call(ctx, a.client(ctx), state.None{})
	if err == nil && !opened {
		fmt.Fprintln(cmd.OutOrStdout(), "Pitwall is in your tray. Run `pitwall` again for its window.")
	}
	return err
}

// launchAsApp is a start from the Finder. This process becomes the tray itself, since macOS sends
// clicks, permissions and a second opening to the process that it started.
func (a *app) launchAsApp(ctx context.Context) error {
	desktop.AdoptShellVariables(ctx, a.options.Paths, claude.ConfigDirVariable, codex.HomeVariable)
	a.options.Paths = config.UserPaths()
	a.options.ConfigDirs = os.Getenv(claude.ConfigDirVariable)
	a.options.CodexHome = os.Getenv(codex.HomeVariable)

	if hello, err := a.client(ctx).Hello(ctx); err == nil {
		if hello.Version == pitwall.App().Version {
			_, err := state.Open.Call(ctx, a.client(ctx), state.View{})
			return err
		}
		if _, err := a.stopTray(ctx); err != nil {
			return err
		}
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		// The window opens each time, because the menu bar may have no room for the icon.
		err := a.awaitTray(ctx, nil)
		if err == nil {
			_, err = state.Open.Call(ctx, a.client(ctx), state.View{})
		}
		if err != nil {
			desktop.ShowFailure(ctx, err)
		}
	}()
	return a.tray(ctx, a.options, nil)
}

func (a *app) open(cmd *cobra.Command, view state.View) error {
	ctx := cmd.Context()
	if desktop.HasDisplay() {
		if _, err := a.ensureTray(ctx); err != nil {
			return err
		}
	}
	desktop.ShareFocus()
	// A tray on the desktop can open its window for a shell that has no display.
	_, err := state.Open.Call(ctx, a.client(ctx), view)
	if errors.Is(err, ipc.ErrNoTray) && !desktop.HasDisplay() {
		return errors.New(words.NoDisplay + "; try `pitwall status`")
	}
	return err
}

// ensureTray starts a tray unless one runs. It replaces one of another version, which could not
// serve the window that is installed now.
func (a *app) ensureTray(ctx context.Context) (started bool, err error) {
	hello, err := a.client(ctx).Hello(ctx)
	switch {
	case err != nil:
		return true, a.startTray(ctx)
	case hello.Version == pitwall.App().Version:
		return false, nil
	}
	if _, err := a.stopTray(ctx); err != nil {
		return false, err
	}
	return false, a.startTray(ctx)
}

// startTray runs `pitwall tray` apart from this terminal, and waits until a tray answers.
func (a *app) startTray(ctx context.Context) error {
	self, err := desktop.Program()
	if err != nil {
		return err
	}
	tray := programs.Command(context.WithoutCancel(ctx), self, append([]string{"tray"}, a.options.Flags()...)...)
	desktop.Detach(tray)
	tray.Dir = a.options.Home // The tray keeps no other folder in use.
	output, err := tray.StderrPipe()
	if err == nil {
		err = tray.Start()
	}
	if err != nil {
		return fmt.Errorf("cannot start the tray: %w", err)
	}
	ended := make(chan string, 1)
	go func() {
		text, _ := io.ReadAll(output)
		ended <- cmp.Or(strings.TrimPrefix(strings.TrimSpace(string(text)), "pitwall: "), fmt.Sprint("the tray ended: ", tray.Wait()))
	}()
	return a.awaitTray(ctx, ended)
}

// awaitTray waits until a tray answers, or until ended says why the one that was started will not.
func (a *app) awaitTray(ctx context.Context, ended <-chan string) error {
	ctx, cancel := context.WithTimeout(ctx, trayPatience)
	defer cancel()
	var failure string
	for {
		if _, err := a.client(ctx).Hello(ctx); err == nil { // It may be one that started at the same moment.
			return nil
		} else if failure != "" {
			if strings.HasPrefix(failure, ipc.ErrRunning.Error()) {
				return errFrozen
			}
			return errors.New(failure)
		}
		select {
		case failure = <-ended:
		case <-time.After(5 * time.Millisecond):
		case <-ctx.Done():
			return fmt.Errorf("the tray does not answer; its log is %s", a.options.Paths.File(desktop.LogFile))
		}
	}
}

// stopTray tells the tray to quit and waits until it has.
func (a *app) stopTray(ctx context.Context) (ran bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, trayPatience)
	defer cancel()
	_, err = state.Quit.Call(ctx, a.client(ctx), state.None{})
	if errors.Is(err, ipc.ErrNoTray) {
		return false, nil
	}
	if err == nil {
		err = ipc.AwaitRelease(ctx, a.options.Places())
	}
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, ipc.ErrRunning) {
		err = errFrozen
	}
	return true, err
}
