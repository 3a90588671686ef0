//go:build unix

package demo

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/audit"
	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/review"
	"github.com/pitwall-tray/pitwall/monitor/session"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestTheDemoHasEveryFlagAndEveryFinding(t *testing.T) {
	home, prices := t.TempDir(), price.NewList(nil, nil)
	s := &Stage{Home: home, Account: filepath.Join(home, ".claude"), Now: time.Now()}
	s.Shop, s.API = &Live{Thread: s.thread("shop", "shop", time.Hour)}, &Live{Thread: s.thread("api", "api", 3*time.Hour)}
	s.shop(s.Shop)
	s.api(s.API)
	if err := s.review(t.Context()); err != nil {
		t.Fatal(err)
	}
	if err := s.flush(); err != nil {
		t.Fatal(err)
	}

	var shown []string
	files, _ := new(claude.Client).Sessions(t.Context(), s.Account)
	for _, file := range files {
		reader := review.New(home)
		if _, err := session.NewFold(file, reader).ReadOn(t.Context()); err != nil {
			t.Fatal(err)
		}
		for _, turn := range reader.Turns(review.Over()) {
			for _, flag := range turn.Flags {
				shown = append(shown, string(flag.Kind))
			}
		}
		if file.Session == s.API.Session && reader.Drift(prices) == nil {
			t.Error("the API session has no change of topic, want one")
		}
	}
	report, err := audit.Run(t.Context(), files, prices, config.Default().Cache, s.Now)
	if err != nil {
		t.Fatal(err)
	}
	for _, kind := range state.FindingKinds {
		if !slices.ContainsFunc(report.Findings, func(f state.Finding) bool { return f.Kind == kind }) {
			t.Errorf("got no finding of the kind %s, want one", kind)
		}
	}
	for _, kind := range []any{
		state.TestsEdited, state.TestsSkipped, state.FalseGreen, state.OutsideProject, state.Deleted, state.HooksSkipped, state.ForcePush, state.HardReset,
	} {
		if !slices.Contains(shown, fmt.Sprint(kind)) {
			t.Errorf("got the flags %v, want %s among them", shown, kind)
		}
	}
}
