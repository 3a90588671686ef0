package tray

import (
	"errors"
	"log/slog"
	"os"
	"runtime/debug"

	"gopkg.in/natefinch/lumberjack.v2"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/desktop"
	"github.com/pitwall-tray/pitwall/monitor/ipc"
	"github.com/pitwall-tray/pitwall/monitor/redact"
)

// longestValue bounds each message and value in the log.
const longestValue = 2000

// startLog sends slog's default logger to a file of at most a megabyte, with one older file kept,
// and the trace of a crash to a file beside it.
func startLog(paths config.Paths) (stop func()) {
	file := &lumberjack.Logger{Filename: paths.File(desktop.LogFile), MaxSize: 1, MaxBackups: 1}
	slog.SetDefault(slog.New(slog.NewTextHandler(file, &slog.HandlerOptions{
		ReplaceAttr: func(_ []string, attr slog.Attr) slog.Attr {
			if kind := attr.Value.Kind(); kind == slog.KindString || kind == slog.KindAny {
				attr.Value = slog.StringValue(redact.Line(attr.Value.String(), longestValue))
			}
			return attr
		},
	})))
	// Each run writes from the start of the file, so the last crash stays until the next.
	if crashes, err := os.OpenFile(paths.File(desktop.CrashFile), os.O_WRONLY|os.O_CREATE, 0o600); err == nil {
		_ = debug.SetCrashOutput(crashes, debug.CrashOptions{}) // It keeps a descriptor of its own.
		_ = crashes.Close()
	}
	return func() {
		_ = debug.SetCrashOutput(nil, debug.CrashOptions{})
		slog.SetDefault(slog.New(slog.DiscardHandler))
		_ = file.Close()
	}
}

// logFailedStart keeps the reason, since a tray that starts at login has no terminal to give it in.
// The log of a tray that runs already is that one's alone.
func logFailedStart(paths config.Paths, err error) {
	if errors.Is(err, ipc.ErrRunning) {
		return
	}
	stopLog := startLog(paths)
	defer stopLog()
	slog.Error("cannot start", "error", err)
}
