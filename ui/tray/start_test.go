package tray

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/desktop"
	"github.com/pitwall-tray/pitwall/monitor/ipc"
)

func TestATrayThatCannotListenLogsWhy(t *testing.T) {
	paths := config.PathsUnder(t.TempDir())
	address := ipc.Address(paths.Data)
	if err := os.MkdirAll(filepath.Join(address, "in the way"), 0o700); err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(filepath.Dir(address))
	err := Run(t.Context(), monitor.Options{Paths: paths}, nil)
	log, _ := os.ReadFile(paths.File(desktop.LogFile))
	if err == nil || !strings.Contains(string(log), "cannot start") || !strings.Contains(string(log), filepath.Base(address)) {
		t.Errorf("got the error %v and the log %q, want both to name the socket", err, log)
	}
}

func TestADemoGivesWindowsNoIconToRemember(t *testing.T) {
	options := monitor.Options{Paths: config.PathsUnder(t.TempDir())}
	if got, want := noticeIcon(options, "windows"), options.Paths.File("icon.png"); got != want {
		t.Errorf("the tray's icon: got %q, want %q", got, want)
	}
	options.Demo = true
	if got := noticeIcon(options, "windows"); got != "" {
		t.Errorf("the demo's icon: got %q, want none", got)
	}
}
