package window

import (
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestEachConfigFolderHasItsOwnButtons(t *testing.T) {
	r, snap := furnished(t, state.TabSettings), sampleSnapshot()
	reply(r, state.Connect, "Connected.")
	reply(r, state.Disconnect, "Disconnected.")
	const work = "/home/dev/.claude-work"
	snap.Accounts = append(snap.Accounts, state.Account{Dir: work, Name: "work"})
	snap.Copies = []state.FolderCopy{{Dir: "/home/dev/.claude-backup", Of: work}}
	r.show(snap)
	r.sees("History only", "A copy of "+work)
	r.shoot("settings-connections")

	r.press("Disconnect")
	askedOnly(r, state.Disconnect, []string{snap.Accounts[0].Dir})
	r.press("Connect…")
	r.press("Connect light")
	askedOnly(r, state.Connect, state.ConnectOrder{Level: state.ConnectLight, Dirs: []string{work}})
}

func TestConnectingLeavesTheOfferToStartAtLogin(t *testing.T) {
	r := withSettings(t, []state.Setting{{Key: "general.welcome", Value: "true"}})
	reply(r, state.SetAutostart, state.None{})
	r.open(state.View{Tab: state.TabOverview})
	r.shoot("welcome-connected")
	r.press("Start at login")
	askedOnly(r, state.SetAutostart, true)
	askedOnly(r, state.Set, state.Change{Key: "general.welcome", Value: "false"})
	r.lacks("Start at login")
}
