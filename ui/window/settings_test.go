package window

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// flip presses the switch in the row with that label.
func (r *rig) flip(label string) {
	test.TapCanvas(r.w.native.Canvas(), fyne.NewPos(usual.Width-pageMargin-30, r.find(label).Y+4))
	r.settle()
}

func TestEverySettingHasARow(t *testing.T) {
	r, all := furnished(t, state.TabOverview), config.Default().Settings()
	reply(r, state.Settings, state.SettingsFile{Settings: all})
	r.w.native.Resize(fyne.NewSize(usual.Width, 9000))
	r.show(&state.Snapshot{SettingsRevision: 1})
	r.open(state.View{Tab: state.TabSettings})
	for _, setting := range all {
		r.sees(setting.Group, setting.Label)
	}
}

func TestSettingsAreSavedAsTheyChange(t *testing.T) {
	r := furnished(t, state.TabSettings)
	reply(r, state.Set, state.None{})
	reply(r, state.SetAutostart, state.None{})
	reply(r, state.Pause, noon)
	r.shoot("settings")
	r.flip("A session needs you")
	r.press("Dark")
	r.press("Reset")
	askedOnly(r, state.Set, state.Change{Key: "alerts.waiting", Value: "false"}, state.Change{Key: "general.theme", Value: "dark"}, state.Change{Key: "alerts.runaway_usd", Value: "2"})
	r.flip("Start at login")
	askedOnly(r, state.SetAutostart, true)
	r.press("Until tomorrow")
	askedOnly(r, state.Pause, state.PauseTomorrow)
}

func TestOneGroupCanBeShownAlone(t *testing.T) {
	r := furnished(t, state.TabSettings)
	r.press("All settings")
	r.press("Actions")
	r.sees("Compact stays armed for")
	r.lacks("Theme", "Start at login")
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
	r.sees("6s1 Not saved: not a length of time")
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
	const notice = "The guards do not hold in 1 session"
	guard := state.Setting{Key: "guards.secrets", Group: "Guards", Label: "Hide secrets from Claude", Kind: state.SettingSwitch, Value: "true"}
	file := sampleSettings
	file.Settings = append(slices.Clone(file.Settings), guard)
	snap := sampleSnapshot()
	snap.SettingsRevision++
	snap.Sessions[1].Link.Unprotected = state.UntilTurnEnds
	showOnly := func(group string) *rig {
		r := furnished(t, state.TabSettings)
		reply(r, state.Settings, file)
		r.show(snap)
		r.sees("Guards "+notice, "is unprotected until its turn ends")
		r.press("All settings")
		r.press(group)
		return r
	}
	showOnly("Alerts").lacks(notice)

	r := showOnly("Guards")
	r.sees(notice, guard.Label)
	r.shoot("settings-guards")
}
