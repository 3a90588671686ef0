package tray

import (
	"bytes"
	"context"
	"log/slog"
	"os"
	"runtime"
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
	// previousTrayWait is how long a new tray waits for one that is quitting.
	previousTrayWait = 500 * time.Millisecond
	// reclaimEvery is how often the tray sees that its lock and socket have not been deleted.
	reclaimEvery = time.Minute
)

// desktopTray is the desktop.Tray: the monitor's way to notify, to open the window and to end the tray.
type desktopTray struct {
	*notify.Notifier
	*window
	quit func()
}

func (s desktopTray) Quit() { s.quit() }

// served is the monitor as the socket offers it. Of all who call there, only the window that the tray
// has started acts for the user. So it does not matter how another process hides where it came from.
type served struct {
	state.Backend
	window *window
}

func (s served) ActsForUser(pid int) bool { return s.window.is(pid) }

// Run is a cli.Tray. It must be called on the main goroutine. With no desktop it shows nothing,
// and still serves commands. A demo ends with its window.
func Run(ctx context.Context, options monitor.Options, view *state.View) error {
	claim, err := ipc.NewClaim(ctx, options.Places(), previousTrayWait)
	if err != nil {
		logFailedStart(options.Paths, err)
		return err
	}
	defer claim.Release()
	stopLog := startLog(options.Paths)
	defer stopLog()
	slog.Info("started", "version", pitwall.App().Version, "pid", os.Getpid())
	defer slog.Info("stopped")

	ctx, quit := context.WithCancel(ctx)
	defer quit()
	s := desktopTray{Notifier: notify.New(), window: newWindow(claim.Address()), quit: quit}
	options.Watching = true
	options.Notifier = s
	options.Tray = s
	m := monitor.Start(options)
	defer m.Close()

	var parts sync.WaitGroup
	defer parts.Wait()
	defer quit() // Deferred calls run in reverse, so the parts are told to end before they are awaited.
	press := func(button state.Button) { go m.Desktop.Press(state.AsUser(ctx), button) }
	parts.Go(func() {
		undelivered := func(n state.Notice) { go m.Desktop.Undelivered(n) }
		s.Run(ctx, noticeIcon(options, runtime.GOOS), notify.Handlers{Pressed: press, Undelivered: undelivered})
	})
	parts.Go(func() {
		m.Desktop.Report(desktop.Probe(ctx))
		desktop.Follow(ctx, m.Desktop.Report)
	})
	// The socket outlasts the window, which would otherwise see the tray vanish before it is told to end.
	serving, stopServing := context.WithCancel(context.WithoutCancel(ctx))
	parts.Go(func() { claim.Serve(serving, served{m, s.window}, options.Scope(), time.Tick(reclaimEvery)) })
	parts.Go(func() {
		defer stopServing()
		s.supervise(ctx, func(err error) {
			if err != nil {
				m.Desktop.WindowFailed(err)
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

// noticeIcon is the icon of notifications. Windows remembers its path, and a demo's folder does not last.
func noticeIcon(options monitor.Options, goos string) string {
	if options.Demo && goos == "windows" {
		return ""
	}
	return iconFile(options.Paths)
}

// iconFile keeps the app's icon where a notification service can read it. It gives the file's
// path, or nothing if it cannot be written.
func iconFile(paths config.Paths) string {
	path := paths.File("icon.png")
	have, _ := os.ReadFile(path) // A file that cannot be read is written again.
	if bytes.Equal(have, assets.Icon) {
		return path
	}
	if err := config.WriteFile(path, assets.Icon); err != nil {
		return ""
	}
	return path
}
