package window

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// settingsTab draws whatever settings the monitor lists, so a new key needs no code here.
//
// The monitor's file is the truth. A change shows at once as an edit over it, which goes when the
// monitor has accepted it and stays, with the reason, when it is refused. Text is sent on Enter, on leaving
// its field, and as the window closes.
type settingsTab struct {
	w      *Window
	fields map[string]*kit.Field
	// edits are the changes that are on their way, or that were refused.
	edits map[string]*edit
	// unfolded holds the groups whose rare settings are shown.
	unfolded map[string]bool
	folders  foldersCard
	machines machinesCard
}

type edit struct {
	value, problem string
	// then is a press of the setting's button, which waits until the value is saved.
	then func()
}

func init() { registerTab(state.TabSettings, newSettingsTab) }

func newSettingsTab(w *Window) tab {
	return &settingsTab{
		w: w, fields: map[string]*kit.Field{}, edits: map[string]*edit{}, unfolded: map[string]bool{},
		folders: foldersCard{w: w}, machines: machinesCard{w: w},
	}
}

func (t *settingsTab) icon() kit.Icon { return kit.IconSettings }

func (t *settingsTab) figure() (string, kit.Tone) { return "", kit.Muted }

func (t *settingsTab) draw() kit.Node {
	w := t.w
	cards := kit.Each(w.snap.Problems, func(p state.Problem) kit.Node {
		return kit.If(p.Source == "settings" || p.Source == "folders", problemBanner(p))
	})
	cards = append(cards, w.connectionCard(), t.machines.draw())
	if !w.settings.loaded {
		return kit.Sections(append(cards, w.settings.pending("the settings"))...)
	}
	var narrow, wide []kit.Node
	for _, group := range state.SettingGroups {
		rows, fold := t.groupRows(group.ID)
		switch {
		case group.ID == state.GroupApp:
			rows = slices.Concat([]kit.Node{w.autostartRow(), t.pauseRow()}, rows)
			wide = append(wide, kit.Section(group.Title, kit.Rows(rows...), fold))
		case len(rows) == 0 && fold == nil:
		case group.ID == state.GroupGuards:
			wide = append(wide, kit.Section(group.Title, kit.Note(words.GuardIs).Wrap(), w.unprotectedNotice(), kit.Rows(rows...), fold))
		default:
			narrow = append(narrow, kit.Keyed(group.ID, kit.Section(group.Title, kit.Rows(rows...), fold)))
		}
	}
	path := w.settings.value.Path
	footer := kit.Row(kit.Grow(kit.Note("Changes apply at once, and are kept in "+words.Path(path)).Wrap()), w.copyButton("Copy path", path).Quiet())
	cards = append(cards, kit.If(len(narrow) > 0, kit.Grid(380, narrow...)))
	return kit.Sections(slices.Concat(cards, wide, []kit.Node{t.folders.draw(), footer})...)
}

// groupRows draws the settings of a group, and the link that folds the rare ones if it has any.
func (t *settingsTab) groupRows(group string) (rows []kit.Node, fold kit.Node) {
	var shown []state.Setting
	var rare, changed int
	for _, s := range t.applicable(group) {
		if s.Rare {
			rare++
		}
		if s.Rare && s.Value != s.Default {
			changed++
		}
		if !s.Rare || t.unfolded[group] || t.problem(s.Key) != "" {
			shown = append(shown, s)
		}
	}
	rows = t.rowsUnder("", shown)
	label := words.Plural(rare, "more setting") + words.When(changed > 0, ", "+strconv.Itoa(changed)+" changed")
	icon := kit.IconRight
	if t.unfolded[group] {
		label = "Fewer settings"
		icon = kit.IconUp
	}
	toggle := func() { t.unfolded[group] = !t.unfolded[group] }
	return rows, kit.If(rare > 0, kit.Keyed("fold "+group, kit.Flow(kit.Button(label, toggle).Icon(icon).Quiet())))
}

// applicable gives a group's settings with their edits, less those that a parent has switched off.
func (t *settingsTab) applicable(group string) (settings []state.Setting) {
	values := map[string]string{}
	for _, s := range t.w.settings.value.Settings {
		switchedOff := s.Parent != "" && values[s.Parent] != s.ParentValue
		if s.Group != group || switchedOff {
			continue
		}
		// A switch or a choice that was refused goes back; typed text stays, to be corrected.
		if e := t.edits[s.Key]; e != nil && (e.problem == "" || t.fields[s.Key] != nil) {
			s.Value = e.value
			s.Shown = e.value
		}
		values[s.Key] = s.Value
		settings = append(settings, s)
	}
	return settings
}

func (t *settingsTab) problem(key string) string {
	if e := t.edits[key]; e != nil {
		return e.problem
	}
	return ""
}

// unprotectedNotice names the sessions in which the guards do not hold.
func (w *Window) unprotectedNotice() kit.Node {
	lines := words.UnprotectedSessions(w.snap)
	title := "Your guards do not apply in " + words.Plural(len(lines), "session")
	return kit.If(len(lines) > 0, kit.Banner(kit.Warn, title, strings.Join(lines, "\n")))
}

func settingRow(label, help string, controls ...kit.Node) kit.Node {
	return kit.Row(kit.Grow(kit.Column(kit.Text(label).Wrap(), kit.Note(help).Wrap()).Gap(0)), kit.Space(28), kit.Row(controls...))
}

func (w *Window) paused() bool { return w.snap.PausedUntil.After(w.now) }

func (w *Window) pauseButton(label string, span state.PauseSpan) kit.Node {
	return kit.Button(label, func() { act(w, state.Pause, span) })
}

func (t *settingsTab) pauseRow() kit.Node {
	w := t.w
	if w.paused() {
		return settingRow("Pause all alerts", "Paused until "+words.Clock(w.snap.PausedUntil, w.now)+".", w.pauseButton("Resume", state.Resume))
	}
	return settingRow("Pause all alerts", "", w.pauseButton("For an hour", state.PauseHour), w.pauseButton("Until tomorrow", state.PauseTomorrow))
}

// flush saves, and waits for, the text that has not been committed.
func (t *settingsTab) flush() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	for key, field := range t.fields {
		if field.Edited() {
			_, _ = state.Set.Call(ctx, t.w.backend, state.Change{Key: key, Value: field.Value()}) // No window is left to show a refusal.
		}
	}
}

// set shows the new value at once, and keeps it beside the reason if it is refused.
func (t *settingsTab) set(key, value string) {
	w := t.w
	e := &edit{value: value}
	t.edits[key] = e
	call(w, state.Set, state.Change{Key: key, Value: value}, func(_ state.None, err error) {
		switch {
		case t.edits[key] != e: // A later edit has taken its place.
		case err != nil:
			e.problem = "Not saved: " + err.Error()
			if w.current != state.TabSettings {
				w.ToastError(e.problem)
			}
		default:
			delete(t.edits, key)
			if at := slices.IndexFunc(w.settings.value.Settings, func(s state.Setting) bool { return s.Key == key }); at >= 0 {
				w.settings.value.Settings[at].Value = value
				w.settings.value.Settings[at].Shown = value
			}
			w.settings.reload()
			if e.then != nil {
				e.then()
			}
		}
	})
}

// pressButton performs a setting's own action, once what was typed into it has been saved.
func (t *settingsTab) pressButton(s state.Setting) {
	press := func() { act(t.w, s.ButtonOp, s.Key) }
	if field := t.fields[s.Key]; field != nil && field.Edited() {
		t.set(s.Key, field.Value())
	}
	switch e := t.edits[s.Key]; {
	case e == nil:
		press()
	case e.problem == "":
		e.then = press
	default:
		t.w.ToastError(e.problem)
	}
}
