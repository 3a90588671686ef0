package claude

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/config"
)

func TestWindowCap(t *testing.T) {
	for _, c := range []struct {
		user, project string
		process       map[string]string
		want          int64
	}{
		{want: 0},
		{user: "\ufeff{\r\n \"autoCompactWindow\" : 400000\r\n}", want: 400_000},
		{user: `{"autoCompactWindow": 400000}`, project: `{"autoCompactWindow": 300000}`, want: 300_000},
		{user: `{"autoCompactWindow": 400000}`, project: `{"autoCompactWindow": 3`, want: 400_000},
		{user: `{"autoCompactWindow": 5}`, want: 0},
		{user: `{"autoCompactWindow": 400000}`, process: map[string]string{compactWindowVariable: "250000"}, want: 250_000},
		{process: map[string]string{noLargeWindowVariable: "1"}, want: 200_000},
		{process: map[string]string{noLargeWindowVariable: "0"}, want: 0},
		{user: `{"autoCompactWindow": 400000, "env": {"CLAUDE_CODE_DISABLE_1M_CONTEXT": "true"}}`, want: 200_000},
	} {
		account, cwd := t.TempDir(), t.TempDir()
		err := errors.Join(
			config.WriteFile(filepath.Join(account, "settings.json"), []byte(c.user)),
			config.WriteFile(filepath.Join(cwd, ".claude", "settings.json"), []byte(c.project)),
		)
		got := new(Client).WindowCap(account, cwd, func(...string) map[string]string { return c.process })
		if err != nil || got != c.want {
			t.Errorf("%+v: got %d, %v", c, got, err)
		}
	}
}
