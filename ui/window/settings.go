package window

import (
	"cmp"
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
// monitor accepts it and stays, with the reason, when it is refused. Text is sent on Enter, on leaving
// its field, and as the window closes.
type settingsTab struct {
	w      *Window
	fields map[string]*kit.Field
	// edits are the changes that are on their way, or that were refused.
	edits map[string]*edit
	// group is the only one shown, unless it is empty.
	group   string
	folders foldersCard
}

type edit struct {
	value, problem string
}

func init() { registerTab(state.TabSettings, newSettingsTab) }

func newSettingsTab(w *Window) tab {
	return &settingsTab{w: w, fields: map[string]*kit.Field{}, edits: map[string]*edit{}, folders: foldersCard{w: w}}
}

func (t *settingsTab) icon() kit.Icon { return kit.IconSettings }

func (t *settingsTab) figure() (string, kit.Tone) { return "", kit.Muted }

func (t *settingsTab) groups() (groups []string) {
	for _, setting := range t.w.settings.value.Settings {
		if !slices.Contains(groups, setting.Group) {
			groups = append(groups, setting.Group)
		}
	}
	return groups
}

func (t *settingsTab) toolbar() kit.Node {
	const all = "All settings"
	return kit.Button(cmp.Or(t.group, all), func() {
		t.w.Menu(220, func() (items []kit.Item) {
			for _, group := range append([]string{""}, t.groups()...) {
				items = append(items, kit.Item{Label: cmp.Or(group, all), Chosen: group == t.group, Pick: func() { t.group = group }})
			}
			return items
		})
	}).Icon(kit.IconDown)
}

func (t *settingsTab) draw() kit.Node {
	w := t.w
	cards := kit.Each(w.snap.Problems, func(p state.Problem) kit.Node {
		return kit.If(p.Source == "settings" || p.Source == "folders", problemBanner(p))
	})
	if t.group == "" {
		cards = append(cards, w.connectionCard(), t.folders.draw(), kit.Section("Tray", kit.Rows(w.autostartRow(), t.pauseRow())))
	}
	if !w.settings.loaded {
		return kit.Sections(append(cards, w.settings.pending("the settings"))...)
	}
	file := w.settings.value
	for _, group := range t.groups() {
		if t.group == "" || t.group == group {
			cards = append(cards, t.section(group))
		}
	}
	return kit.Sections(append(cards, kit.Row(
		kit.Grow(kit.Note("Changes apply at once, and are kept in "+words.Path(file.Path)).Wrap()), w.copyButton("Copy path", file.Path).Quiet(),
	))...)
}

// section draws a group of settings. That of the guards starts with the sessions that they miss.
func (t *settingsTab) section(group string) kit.Node {
	var rows []kit.Node
	var notice kit.Node
	hasGuards := false
	for _, setting := range t.w.settings.value.Settings {
		if setting.Group == group {
			rows = append(rows, kit.Keyed(setting.Key, t.row(setting)))
			hasGuards = hasGuards || strings.HasPrefix(setting.Key, "guards.")
		}
	}
	if hasGuards {
		notice = t.w.unprotectedNotice()
	}
	return kit.Section(group, notice, kit.Rows(rows...))
}

// unprotectedNotice names the sessions in which the guards do not hold.
func (w *Window) unprotectedNotice() kit.Node {
	lines := words.UnprotectedSessions(w.snap)
	title := "The guards do not hold in " + words.Plural(len(lines), "session")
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
		return settingRow("Pause alerts", "Paused until "+words.Clock(w.snap.PausedUntil, w.now)+".", w.pauseButton("Resume", state.Resume))
	}
	return settingRow("Pause alerts", "", w.pauseButton("For an hour", state.PauseHour), w.pauseButton("Until tomorrow", state.PauseTomorrow))
}

func (t *settingsTab) row(s state.Setting) kit.Node {
	var problem string
	if e := t.edits[s.Key]; e != nil {
		// A switch or a choice that was refused goes back; typed text stays, to be corrected.
		problem = e.problem
		typed := t.fields[s.Key] != nil
		if problem == "" || typed {
			s.Value = e.value
		}
	}
	set := func(value string) { t.set(s.Key, value) }
	var control, below, reset kit.Node
	switch s.Kind {
	case state.SettingSwitch:
		control = kit.Switch(s.Value == "true", func(on bool) { set(strconv.FormatBool(on)) })
	case state.SettingChoice:
		control = kit.Segments(s.Choices, s.Value, words.Capital, set)
	case state.SettingNumber, state.SettingDuration:
		control = kit.Row(kit.Note(s.Unit), kit.Width(104, t.field(s, 1)))
		if s.Value != s.Default {
			reset = kit.Button("Reset", func() { set(s.Default) }).Quiet().Tip("Back to " + s.Default)
		}
	case state.SettingText:
		below = t.field(s, 2)
	default:
		control = kit.Note(words.Join(s.Unit, "one to a line"))
		below = t.field(s, 2)
	}
	return kit.Column(settingRow(s.Label, s.Help, reset, kit.Keyed("control", control)), below, kit.Note(problem).Tone(kit.Bad).Wrap()).Gap(4)
}

func (t *settingsTab) field(s state.Setting, lines int) kit.Node {
	field := t.fields[s.Key]
	if field == nil {
		field = kit.NewField(lines, "", func(value string) { t.set(s.Key, value) })
		t.fields[s.Key] = field
	}
	field.Show(s.Value)
	return field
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
			}
			w.settings.reload()
		}
	})
}
