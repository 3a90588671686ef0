//go:build unix

package programs

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/client/claude"
)

func TestCommandFindsProgramsBeyondPathAndDropsTheSessionsMarks(t *testing.T) {
	home := t.TempDir()
	bin := filepath.Join(home, ".local", "bin")
	if err := os.MkdirAll(bin, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("/bin/sh", filepath.Join(bin, "some-tool")); err != nil {
		t.Fatal(err)
	}
	for name, value := range map[string]string{"HOME": home, "PATH": "/nowhere", claude.SessionVariable: "s", claude.PIDVariable: "1", "CLAUDECODE": "1", "CLAUDE_CONFIG_DIR": "kept"} {
		t.Setenv(name, value)
	}
	out, err := Command(t.Context(), "some-tool", "-c", `some-tool -c 'echo $CLAUDECODE$CLAUDE_PID$CLAUDE_CODE_SESSION_ID$CLAUDE_CONFIG_DIR'`).Output()
	if string(out) != "kept\n" || err != nil {
		t.Errorf("printed %q, %v; want only the config folder", out, err)
	}
	if _, err := LookPath("no-such-tool"); err == nil {
		t.Error("found a program that does not exist")
	}
}
