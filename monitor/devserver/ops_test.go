//go:build unix

package devserver

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/engine"
	"github.com/pitwall-tray/pitwall/monitor/git/gittest"
	"github.com/pitwall-tray/pitwall/monitor/settings"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestACommandThatChangedSinceItWasShownIsNotRun(t *testing.T) {
	home := gittest.Scratch(t)
	t.Setenv("npm_config_update_notifier", "false")
	dir := gittest.NewRepository(t, home, "shop")
	paths := config.PathsUnder(filepath.Join(home, "pitwall"))
	e := engine.New(engine.Options{Now: time.Now})
	noGuards := func([]string) []string { return nil }
	current := engine.Add(e, "settings", settings.NewSource, settings.Needs{Paths: paths, Home: home, GuardsOn: noGuards})
	source := engine.Add(e, "dev", NewSource, Needs{Settings: current, Paths: paths, Home: home})
	source.folder(dir).hasSession = true
	e.Start()
	defer e.Close()
	show := func(script string) state.DevOrder {
		gittest.Write(t, dir, "package.json", `{"scripts": {"dev": "`+script+`"}}`)
		return state.DevOrder{Dir: dir, Approval: FindProject(dir, home, config.CI{}).Approval}
	}

	outdated := show("true")
	fresh := show("touch ran")
	for name, order := range map[string]state.DevOrder{"the old approval": outdated, "no approval": {Dir: dir}} {
		if _, err := state.StartDev.Call(t.Context(), e, order); err == nil || !strings.Contains(err.Error(), "has changed") {
			t.Fatalf("with %s got %v, want a refusal because the command has changed", name, err)
		}
	}
	if known, _, err := source.look(dir); err != nil || known.server != nil {
		t.Fatalf("after the refusals got the server %v and the error %v, want neither", known.server, err)
	}

	_, err := state.StartDev.Call(t.Context(), e, fresh)
	gittest.Must(t, err)
	gittest.Eventually(t, "the newly approved command to run", func() bool {
		_, err := os.Stat(filepath.Join(dir, "ran"))
		return err == nil
	})
}
