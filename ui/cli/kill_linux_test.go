package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestKillSignalsOnlyAfterAYes(t *testing.T) {
	for _, c := range []struct {
		name, input, flag string
		agreed            bool
	}{
		{name: "an empty answer", input: "\n"},
		{name: "the end of input", input: ""},
		{name: "n", input: "n\n"},
		{name: "n with --force", input: "n\n", flag: "--force"},
		{name: "y", input: "y\n", agreed: true},
		{name: "--yes", flag: "--yes", agreed: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			target := exec.CommandContext(t.Context(), "sleep", "300")
			if err := target.Start(); err != nil {
				t.Fatal(err)
			}
			out, err := runKill(t, c.input, strings.Fields(strconv.Itoa(target.Process.Pid)+" "+c.flag))
			if !strings.Contains(out, "Kill sleep") || (err == nil) != c.agreed {
				t.Errorf("got %v and\n%swant the question, and success %t", err, out, c.agreed)
			}

			// The first fatal signal decides how a process ends, so ours shows only if none came before.
			_ = target.Process.Signal(syscall.SIGUSR1)
			_ = target.Wait()
			want := syscall.SIGUSR1
			if c.agreed {
				want = syscall.SIGTERM
			}
			if status, _ := target.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != want {
				t.Errorf("the process ended with %q, want %q", status.Signal(), want)
			}
		})
	}
}

// runKill runs `pitwall kill` in a scratch home. TestMain has put this program on PATH under that name.
func runKill(t *testing.T, input string, args []string) (string, error) {
	home := t.TempDir()
	cmd := exec.CommandContext(t.Context(), "pitwall", append([]string{"kill"}, args...)...)
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "TMPDIR=" + home,
		"XDG_CONFIG_HOME=" + filepath.Join(home, "config"), "XDG_DATA_HOME=" + filepath.Join(home, "data"),
	}
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func TestEachKillFlagAnswersOneStepAndNoneASupervisor(t *testing.T) {
	for flags, answered := range map[killFlags]state.KillStep{{yes: true}: state.KillStepTerm, {force: true}: state.KillStepForce} {
		for _, step := range []state.KillStep{state.KillStepTerm, state.KillStepForce, state.KillStepSupervisor} {
			if got, want := flags.answer(step), step == answered; got != want {
				t.Errorf("%+v answers the step %q: got %t, want %t", flags, step, got, want)
			}
		}
	}
}
