// Package tray is the resident program: it runs the monitor, serves it on the socket, draws the
// icon and the menu, and starts the window.
package tray

import (
	"bytes"
	"context"
	"log/slog"
	"os"
	"sync"
	"time"

	"github.com/pitwall-tray/pitwall"
	"github.com/pitwall-tray/pitwall/assets"
	"github.com/pitwall-tray/pitwall/monitor"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/desktop"
	"github.com/pitwall-tray/pitwall/monitor/ipc"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/ui/notify"
)

const (
	// handover is how long a new tray waits for one that is quitting.
	handover = 500 * time.Millisecond
	// reclaimEvery is how often the tray sees that its lock and socket have not been deleted.
	reclaimEvery = time.Minute
)

// shell is the monitor.Shell.
type shell struct {
	*notify.Notifier
	*window
	quit func()
}

func (s shell) Quit() { s.quit() }

// Run is a cli.Tray. It must be called on the main goroutine. With no desktop it shows nothing,
// and still serves commands. A demo ends with its window.
func Run(ctx context.Context, options monitor.Options, view *state.View) error {
	claim, err := ipc.NewClaim(ctx, options.Places(), handover)
	if err != nil {
		return err
	}
	defer claim.Release()
	defer startLog(options.Paths)()
	slog.Info("started", "version", pitwall.App().Version, "pid", os.Getpid())
	defer slog.Info("stopped")

	ctx, quit := context.WithCancel(ctx)
	defer quit()
	s := shell{Notifier: notify.New(), window: newWindow(claim.Address()), quit: quit}
	options.Shell = s
	m := monitor.Start(options)
	defer m.Close()

	var parts sync.WaitGroup
	defer parts.Wait()
	defer quit()
	press := func(button state.Button) { go m.Press(ctx, button) }
	parts.Go(func() {
		s.Run(ctx, iconFile(options.Paths), notify.Handlers{Pressed: press, Undelivered: func(n state.Notice) { go m.Undelivered(n) }})
	})
	parts.Go(func() {
		m.ReportDesktop(desktop.Probe(ctx))
		desktop.Follow(ctx, m.ReportDesktop)
	})
	// The socket outlasts the window, which would otherwise see the tray vanish before it is told to end.
	serving, stopServing := context.WithCancel(context.WithoutCancel(ctx))
	parts.Go(func() { claim.Serve(serving, m, options.Scope(), time.Tick(reclaimEvery)) })
	parts.Go(func() {
		defer stopServing()
		s.attend(ctx, func(err error) {
			if err != nil {
				m.WindowFailed(err)
			}
			if options.Demo {
				quit()
			}
		})
	})
	if view != nil {
		if err := s.Open(*view); err != nil {
			return err
		}
	}
	showIcon(ctx, m, press)
	return nil
}

// iconFile keeps the app's icon where a notification service can read it.
func iconFile(paths config.Paths) string {
	path := paths.File("icon.png")
	if have, _ := os.ReadFile(path); !bytes.Equal(have, assets.Icon) && config.WriteFile(path, assets.Icon) != nil {
		return ""
	}
	return path
}
