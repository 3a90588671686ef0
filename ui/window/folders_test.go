package window

import (
	"context"
	"errors"
	"testing"

	"fyne.io/fyne/v2"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

var sampleFolders = []state.HistoryFolder{
	{
		Dir: "/home/dev/.claude", OtherPaths: []string{"/mnt/old/.claude"}, Exists: true, Watched: true,
		Requests: 30_010, SharedRequests: 12, Readings: 840, FirstAt: noon.AddDate(0, -5, 0), LastAt: noon,
	},
	{Dir: "/home/dev/.claude-trial", Requests: 412, SharedRequests: 12, Readings: 3, FirstAt: noon.AddDate(0, 0, -40), LastAt: noon.AddDate(0, 0, -31)},
}

func withFolders(t *testing.T, folders []state.HistoryFolder) *rig {
	r := furnished(t, state.TabOverview)
	reply(r, state.HistoryFolders, folders)
	r.open(state.View{Tab: state.TabSettings})
	return r
}

func TestAFolderIsForgottenOnlyAfterAQuestion(t *testing.T) {
	r := withFolders(t, sampleFolders)
	reply(r, state.Forget, state.None{})
	r.sees("30,010 requests", "also known as /mnt/old/.claude", "Watched", "412 requests", "Gone")
	r.shoot("settings-history")

	r.press("Forget…")
	r.sees("Forget the history of /home/dev/.claude-trial?", "removes 400 requests", "3 readings", "12 requests that another folder also holds")
	r.key(fyne.KeyEscape)
	askedOnly(r, state.Forget)

	r.press("Forget…")
	reply(r, state.HistoryFolders, sampleFolders[:1])
	r.press("Forget")
	askedOnly(r, state.Forget, "/home/dev/.claude-trial")
	r.sees("Forgot the history of")
	r.lacks("412 requests")
}

func TestTheQuestionSaysThatAWatchedFolderIsCountedAgain(t *testing.T) {
	r := withFolders(t, sampleFolders[:1])
	answer(r, state.Forget, func(context.Context, string) (state.None, error) {
		return state.None{}, errors.New("the disk is full")
	})
	r.press("Forget…")
	r.sees("still watches this folder")
	r.shoot("settings-forget")
	r.press("Forget")
	r.sees("The disk is full", "30,010 requests")
}
