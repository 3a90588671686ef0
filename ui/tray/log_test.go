package tray

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/desktop"
)

func TestTheLogIsMaskedPrivateAndBounded(t *testing.T) {
	paths := config.PathsUnder(t.TempDir())
	defer startLog(paths)()
	for range 2000 {
		slog.Info("filler", "text", strings.Repeat("word ", 1000))
	}
	secret := "ghp_" + strings.Repeat("aB3", 12)
	slog.Warn("last \x1b[31m"+secret, "error", errors.New("refused "+secret))

	text, err := os.ReadFile(paths.File(desktop.LogFile))
	if last := string(text[max(len(text)-200, 0):]); err != nil || !strings.Contains(last, "refused") || strings.Contains(last, secret) || strings.Contains(last, "[31m") {
		t.Errorf("%v: the log ends in %q, want the error with no secret and no colour code", err, last)
	}
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) { // Old files go in the background.
		files, _ := filepath.Glob(paths.File("pitwall*.log"))
		if len(files) == 2 {
			for _, file := range files {
				if info, err := os.Stat(file); err != nil || info.Size() > 1<<20 || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
					t.Errorf("%s: got %+v and the error %v, want a private file of at most a megabyte", file, info, err)
				}
			}
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("the log takes %q, want two files", files)
		}
	}
}
