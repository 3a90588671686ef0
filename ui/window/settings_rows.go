package window

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

const childIndent = 16

// inSentence reports whether a setting's value is short enough to stand among the words of its label.
func inSentence(s state.Setting) bool {
	return s.Kind == state.SettingNumber || s.Kind == state.SettingNumbers || s.Kind == state.SettingDuration
}

// rowsUnder draws the settings that have that parent, each over its own children.
func (t *settingsTab) rowsUnder(parent string, all []state.Setting) (rows []kit.Node) {
	rest := slices.DeleteFunc(slices.Clone(all), func(s state.Setting) bool { return s.Parent != parent })
	if parent == "" {
		// The switches lead their group, and unfolding it adds rows only at its end.
		slices.SortStableFunc(rest, func(a, b state.Setting) int { return rank(a) - rank(b) })
	}
	for len(rest) > 0 {
		first := rest[0]
		count := 1
		for count < len(rest) && inSentence(first) && carriesOn(rest[count]) {
			count++
		}
		var row kit.Node
		if inSentence(first) {
			row = t.sentence(rest[:count])
		} else {
			row = t.row(first)
		}
		if children := t.rowsUnder(first.Key, all); len(children) > 0 {
			row = kit.Column(row, kit.Inset(0, 0, 0, childIndent, kit.Column(children...))).Gap(4)
		}
		rows = append(rows, kit.Keyed(first.Key, row))
		rest = rest[count:]
	}
	return rows
}

func rank(s state.Setting) int {
	switch {
	case s.Rare:
		return 2
	case s.Kind != state.SettingSwitch:
		return 1
	default:
		return 0
	}
}

func carriesOn(s state.Setting) bool { return inSentence(s) && s.Label != words.Capital(s.Label) }

// sentence draws settings whose labels make one sentence, with each value in its place.
func (t *settingsTab) sentence(settings []state.Setting) kit.Node {
	var parts, notes []kit.Node
	for _, s := range settings {
		before, after, _ := strings.Cut(s.Label, "{}")
		tone := kit.Plain
		if s.Parent != "" {
			tone = kit.Muted
		}
		text := func(text string) kit.Node { return kit.Text(strings.TrimSpace(text)).Tone(tone) }
		value := kit.Row(kit.Width(fieldWidth(s), t.field(s, 1)), text(s.Unit))
		if s.Unit == "$" {
			value = kit.Row(text(s.Unit), kit.Width(fieldWidth(s), t.field(s, 1)))
		}
		reset := kit.Button("Reset", func() { t.set(s.Key, s.Default) }).Quiet().Tip("Back to " + s.ShownDefault)
		phrase := kit.Row(text(before), value.Gap(4)).Gap(6)
		parts = append(parts, phrase, text(after), kit.Keyed(s.Key, kit.Row(kit.If(s.Value != s.Default, reset), t.button(s))))
		notes = append(notes, kit.Note(s.Help).Wrap(), kit.Note(t.problem(s.Key)).Tone(kit.Bad).Wrap())
	}
	return kit.Column(kit.Flow(parts...), kit.Column(notes...).Gap(2)).Gap(2)
}

// fieldWidth leaves room for the longest value that is usual.
func fieldWidth(s state.Setting) float32 {
	if s.Kind == state.SettingNumber && s.Unit != "tokens" {
		return 60
	}
	return 96
}

// row draws a setting that has a control at its right, or a field under it.
func (t *settingsTab) row(s state.Setting) kit.Node {
	set := func(value string) { t.set(s.Key, value) }
	var control, below kit.Node
	switch s.Kind {
	case state.SettingSwitch:
		control = kit.Switch(s.Value == "true", func(on bool) { set(strconv.FormatBool(on)) })
	case state.SettingChoice:
		control = kit.Segments(s.Choices, s.Value, func(choice string) string { return words.Capital(strings.ReplaceAll(choice, "-", " ")) }, set)
	case state.SettingLine:
		below = kit.Row(kit.Grow(t.field(s, 1)), t.button(s))
	default:
		below = kit.Row(kit.Grow(t.field(s, 2)), t.button(s)).Top()
	}
	// Messages and `pitwall guard` call a guard by its name.
	name, isGuard := strings.CutPrefix(s.Key, "guards.")
	guard := kit.If(isGuard && slices.Contains(state.Guards, name), kit.Note(name+" guard"))
	head := settingRow(s.Label, s.Help, guard, kit.If(below == nil, t.button(s)), kit.Keyed("control", control))
	return kit.Column(head, below, kit.Note(t.problem(s.Key)).Tone(kit.Bad).Wrap()).Gap(4)
}

func (t *settingsTab) button(s state.Setting) kit.Node {
	return kit.If(s.Button != "", kit.Button(s.Button, func() { t.pressButton(s) }))
}

func (t *settingsTab) field(s state.Setting, lines int) kit.Node {
	field := t.fields[s.Key]
	if field == nil {
		field = kit.NewField(lines, "", func(value string) { t.set(s.Key, value) })
		t.fields[s.Key] = field
	}
	field.Show(cmp.Or(s.Shown, s.Value))
	return field
}
