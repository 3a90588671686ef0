package window

import (
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestASessionWithNoModHasNoCountdownAndNoButtonsThatNeedOne(t *testing.T) {
	r, snap := furnished(t, state.TabSession), sampleSnapshot()
	traits := state.Traits{NoMod: true, UntimedCache: true}
	snap.Accounts = append(snap.Accounts, state.Account{Dir: "/codex", Name: "Codex", Client: state.Codex, Traits: traits})
	s := &snap.Sessions[0]
	s.Client, s.Traits, s.Account, s.Version, s.Model = state.Codex, traits, "/codex", "0.177.4", new("gpt-6.3-astra")
	s.Link, s.WhenIdle, s.OwnCostUSD, s.Shells = state.Link{}, state.WhenIdle{}, nil, nil
	s.Cache = state.Cache{Phase: state.CacheNone, HitRatio: new(0.81)}
	s.Need = state.Need{Attention: state.Asks, Unsure: true, AttentionAt: minutesAgo(1), Says: "shell: git push"}
	r.show(snap)
	r.open(state.View{Tab: state.TabSession, Session: s.ID})
	r.sees("Codex 0.177.4", "May need you", "Handoff…", "Hit ratio 81%", "no countdown")
	r.lacks("Model…", "Explain…", "No cache yet", "How to connect", "Connect with the mod")
	r.shoot("codex-session")

	r.open(state.View{Tab: state.TabOverview})
	r.click("May need you")
	r.sees("Codex", "Cache hits 81%")
	r.lacks("No cache yet")
	r.shoot("codex-board")

	r.open(state.View{Tab: state.TabSettings})
	r.lacks("/codex")
}
