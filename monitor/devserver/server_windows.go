package devserver

import (
	"context"
	"os/exec"

	"github.com/pitwall-tray/pitwall/monitor/programs"
)

// shell prepares the command. It is passed whole, since cmd.exe does not read Go's quoting.
func (p Project) shell() *exec.Cmd {
	cmd := programs.Command(context.Background(), "cmd.exe")
	cmd.SysProcAttr.CmdLine = `cmd.exe /d /s /c "` + p.command + `"`
	// Otherwise an npm.cmd in the project's folder would run in place of npm.
	cmd.Env = append(cmd.Env, "NoDefaultCurrentDirectoryInExePath=1")
	return cmd
}

// Windows has no process groups that can be found or ended.

func groupLives(int) bool { return false }
func endGroup(int) error  { return nil }
