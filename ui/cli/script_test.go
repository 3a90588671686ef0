package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/pitwall-tray/pitwall/monitor"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"pitwall": func() {
		os.Exit(Main(func(context.Context, monitor.Options, *state.View) error { return errors.New("no tray in this test") }))
	}})
}

// TestScripts runs each file of testdata in a scratch home. $SAMPLES is a config folder of real sessions.
func TestScripts(t *testing.T) {
	samples, err := filepath.Abs("../../testdata/claude-home")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		env.Vars = append(env.Vars, "HOME="+env.WorkDir, "USERPROFILE="+env.WorkDir, "TZ=UTC", "SAMPLES="+samples,
			"XDG_CONFIG_HOME="+filepath.Join(env.WorkDir, "config"), "XDG_DATA_HOME="+filepath.Join(env.WorkDir, "data"))
		env.Setenv("CLAUDE_CODE_GIT_BASH_PATH", os.Getenv("CLAUDE_CODE_GIT_BASH_PATH")) // On Windows the status line needs it.
		return nil
	}})
}
