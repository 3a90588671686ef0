//go:build linux

package demo

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestDemoAnswersActionsAndConnectsNothingOutside(t *testing.T) {
	ctx, outside := t.Context(), t.TempDir()
	home, err := filepath.EvalSymlinks(t.TempDir()) // As MoveHome does. On a Mac it is behind a link.
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", home)
	stage, err := Set(ctx, home, []string{"sh", "-c", "read line"}, time.Now())
	t.Cleanup(stage.Close)
	if err != nil {
		t.Fatal(err)
	}
	m := monitor.Start(monitor.Options{Paths: stage.Paths, Home: home, Demo: true})
	defer m.Close()

	recap, err := state.Explain.Call(ctx, m, state.ExplainOrder{Session: state.SessionRef{Name: stage.Shop.Session}})
	if err != nil || len(recap.Sections) != 4 || !strings.Contains(recap.Sections[1].Text, "rounded once") {
		t.Errorf("explain gives %+v, %v; want four sections, the second with “rounded once”", recap, err)
	}

	report, err := state.IdleStatus.Call(ctx, m, state.None{})
	if err != nil || report.Outcome.Resumed != 4 || report.Outcome.NetUSD() <= 0 || len(report.Misses) > 0 {
		t.Errorf("the savings are %+v, %v; want four rewrites avoided, a net saving and no miss", report, err)
	}
	said, err := state.Warm.Call(ctx, m, state.SessionRef{Name: stage.API.Session})
	if err != nil || !strings.Contains(said, "stays warm until") {
		t.Errorf("warm gives %q, %v; want the new deadline", said, err)
	}

	// The demo's Settings can add a real folder.
	if _, err := state.Set.Call(ctx, m, state.Change{Key: "general.folders", Value: outside}); err != nil {
		t.Fatal(err)
	}
	for _, level := range []state.ConnectLevel{state.ConnectMod, state.ConnectLight} {
		_, err := state.Connect.Call(ctx, m, state.ConnectOrder{Level: level})
		if entries, _ := os.ReadDir(outside); err != nil || len(entries) > 0 {
			t.Errorf("connecting (%s) gives %v, and leaves %v outside; want no error and nothing there", level, err, entries)
		}
	}
}
