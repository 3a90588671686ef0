package window

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// flip presses the switch in the row with that label, of a card that reaches the page's right edge.
func (r *rig) flip(label string) {
	test.TapCanvas(r.w.native.Canvas(), fyne.NewPos(usual.Width-pageMargin-30, r.find(label).Y+4))
	r.settle()
}

// withSettings opens the tab with those settings, in a window that has room for all.
func withSettings(t *testing.T, all []state.Setting) *rig {
	r, snap := furnished(t, state.TabSettings), sampleSnapshot()
	reply(r, state.Settings, state.SettingsFile{Path: "/p/config.toml", Settings: all})
	reply(r, state.Set, state.None{})
	snap.SettingsRevision++
	r.show(snap)
	return r
}

func TestEverySettingHasARow(t *testing.T) {
	all := config.Default().Settings()
	for i, setting := range all {
		if setting.Kind == state.SettingSwitch {
			all[i].Value = "true"
		}
	}
	r := withSettings(t, all)
	r.w.native.Resize(fyne.NewSize(usual.Width, 9000))
	tab, _ := r.w.tabs[state.TabSettings].(*settingsTab)
	for _, group := range state.SettingGroups {
		tab.unfolded[group.ID] = true
	}
	r.pass(time.Second)
	for _, setting := range all {
		before, after, _ := strings.Cut(setting.Label, "{}")
		if setting.Parent == "" || setting.ParentValue == "true" {
			r.sees(strings.TrimSpace(before), strings.TrimSpace(after))
		}
	}
	r.shoot("settings-unfolded")
}

func TestDefaultSettingsReadAsSentencesOnFewScreens(t *testing.T) {
	r := withSettings(t, config.Default().Settings())
	r.sees("once it has cost $ 2", "or has read 2,000,000 tokens", "each time it passes 75, 90 %", "and has waited 10 seconds", words.GuardIs, words.ModIs)
	if got, want := r.find("Copy path").Y, 3*usual.Height; got > want {
		t.Errorf("the page is %v tall, want at most %v", got, want)
	}
	r.shoot("settings-defaults")
}

func TestChildrenFollowTheirSwitchAndRareSettingsAreFolded(t *testing.T) {
	r := withSettings(t, []state.Setting{
		{Key: "a.on", Group: "away", Label: "Call me", Kind: state.SettingSwitch, Value: "true"},
		{Key: "a.after", Group: "away", Label: "after {}", Kind: state.SettingDuration, Value: "2m", Shown: "2 minutes", Parent: "a.on", ParentValue: "true"},
		{Key: "a.tone", Group: "away", Label: "Ring tone", Kind: state.SettingLine, Value: "bell", Rare: true},
	})
	r.sees("after 2 minutes")
	r.lacks("Ring tone")
	r.press("1 more setting, 1 changed")
	r.sees("Ring tone")

	file := r.w.settings.value
	file.Settings[0].Value = "false"
	reply(r, state.Settings, file)
	r.flip("Call me")
	askedOnly(r, state.Set, state.Change{Key: "a.on", Value: "false"})
	r.lacks("2 minutes")
}

func TestASettingsButtonActsOnWhatWasTyped(t *testing.T) {
	const try state.Op[string, string] = "try"
	r := withSettings(t, []state.Setting{{Key: "a.url", Group: "away", Label: "Address", Kind: state.SettingLine, Value: "old", Button: "Test", ButtonOp: try}})
	answer(r, try, func(_ context.Context, key string) (string, error) {
		return fmt.Sprintf("Tried %s after %v.", key, asked(r, state.Set)), nil
	})
	r.tabTo("old")
	test.Type(r.w.native.Canvas().Focused(), "b")
	r.press("Test")
	r.sees("Tried a.url after [{a.url bold}")
}

func TestSettingsAreSavedAsTheyChange(t *testing.T) {
	r := furnished(t, state.TabSettings)
	reply(r, state.Set, state.None{})
	reply(r, state.SetAutostart, state.None{})
	reply(r, state.Pause, noon)
	r.shoot("settings")
	r.press("Dark")
	r.press("Reset")
	askedOnly(r, state.Set, state.Change{Key: "general.theme", Value: "dark"}, state.Change{Key: "alerts.runaway_usd", Value: "2"})
	r.flip("Start at login")
	askedOnly(r, state.SetAutostart, true)
	r.press("Until tomorrow")
	askedOnly(r, state.Pause, state.PauseTomorrow)
}

func TestFieldsTakeAThemeThatChangedWhileTheyWereHidden(t *testing.T) {
	r := furnished(t, state.TabSettings)
	r.w.native.Resize(usual)
	r.open(state.View{Tab: state.TabOverview})
	fyne.CurrentApp().Settings().SetTheme(kit.Theme("dark"))
	r.open(state.View{Tab: state.TabSettings})
	at := r.find("/old")
	if red, _, _, _ := r.w.native.Canvas().Capture().At(600, int(at.Y)).RGBA(); red > 0x8000 {
		t.Errorf("the field's red: got %#x, want a dark 0x8000 or less", red)
	}
}

func TestTypingSurvivesRedrawsAndARefusal(t *testing.T) {
	r := furnished(t, state.TabSettings)
	answer(r, state.Set, func(context.Context, state.Change) (state.None, error) {
		return state.None{}, errors.New("not a length of time")
	})
	r.tabTo("6s")
	r.key(fyne.KeyEnd)
	test.Type(r.w.native.Canvas().Focused(), "1")
	r.pass(time.Second)
	r.sees("6s1")
	askedOnly(r, state.Set)
	r.key(fyne.KeyTab)
	askedOnly(r, state.Set, state.Change{Key: "actions.arm_for", Value: "6s1"})
	r.sees("6s1 Reset Not saved: not a length of time")
}

func TestEscapeTakesBackTyping(t *testing.T) {
	r := furnished(t, state.TabSettings)
	r.tabTo("6s")
	test.Type(r.w.native.Canvas().Focused(), "9")
	r.key(fyne.KeyEscape)
	r.lacks("96s", "6s9")
	askedOnly(r, state.Set)
}

func TestTypingIsSavedWhenTheWindowCloses(t *testing.T) {
	r := furnished(t, state.TabSettings)
	reply(r, state.Set, state.None{})
	r.tabTo("6s")
	test.Type(r.w.native.Canvas().Focused(), "1")
	r.w.finish()
	askedOnly(r, state.Set, state.Change{Key: "actions.arm_for", Value: "16s"})
}

func TestTheWheelScrollsThePageOverAField(t *testing.T) {
	r := furnished(t, state.TabSettings)
	r.w.native.Resize(smallest)
	was := r.find("/old")
	test.Scroll(r.w.native.Canvas(), was, 0, -50)
	if at := r.find("/old"); at.Y != was.Y-50 {
		t.Errorf("the field's y after scrolling: got %v, want %v", at.Y, was.Y-50)
	}
}

func TestUnprotectedSessionsAreNamedBesideTheGuards(t *testing.T) {
	const notice = "Your guards do not apply in 1 session"
	guard := state.Setting{Key: "guards.secrets", Group: state.GroupGuards, Label: "Hide secrets from Claude", Kind: state.SettingSwitch, Value: "true"}
	file := sampleSettings
	file.Settings = append(slices.Clone(file.Settings), guard)
	snap := sampleSnapshot()
	snap.SettingsRevision++
	snap.Sessions[1].Link.Unprotected = state.UntilTurnEnds
	r := furnished(t, state.TabSettings)
	reply(r, state.Settings, file)
	r.show(snap)
	r.sees(words.GuardIs+" "+notice, "is unprotected until its turn ends", guard.Label+" secrets guard")
	r.shoot("settings-guards")
}
