package window

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

const (
	// turnFiles and turnCalls are how many of each show at first.
	turnFiles, turnCalls = 8, 100
	// turnDiffs is the most diffs that all start open.
	turnDiffs = 6
)

// turnDialog shows the files, calls and diffs of one turn.
type turnDialog struct {
	w     *Window
	ref   state.TurnRef
	turn  *state.TurnReview
	calls query[state.TurnRef, []state.TurnCall]

	filesShown, callsShown int
	// toggled holds the calls that the user has opened or closed.
	toggled map[int]bool
}

func (w *Window) openTurn(session string, turn *state.TurnReview) {
	d := &turnDialog{
		w: w, ref: state.TurnRef{Session: state.SessionRef{Name: session}, Number: turn.Number}, turn: turn,
		filesShown: turnFiles, callsShown: turnCalls, toggled: map[int]bool{},
	}
	w.Open(func(dismiss func()) kit.Dialog {
		summary := []kit.Node{kit.Text(words.TurnPrompt(turn)).Wrap(), kit.Note(words.Capital(words.Join(words.TurnTests(turn), words.UnknownChanges(turn))))}
		summary = append(summary, kit.Each(turn.Flags, flagLine)...)
		return kit.Dialog{
			Title: words.Join("Turn "+strconv.Itoa(turn.Number), words.TurnVerdict(turn)), Width: 720, Buttons: []kit.Node{kit.Button("Close", dismiss)},
			Body: kit.Column(
				kit.Column(summary...).Gap(3),
				d.files(), d.callList(),
			).Gap(16),
		}
	})
}

func (d *turnDialog) files() kit.Node {
	changes := d.turn.Changes
	rows := kit.Each(changes[:min(len(changes), d.filesShown)], func(change state.FileChange) kit.Node {
		return kit.Row(kit.Mark(kit.IconFile, kit.Muted), kit.Grow(kit.Text(change.Name)), kit.Note(changeCounts(change)))
	})
	return kit.If(len(rows) > 0, kit.Column(
		kit.Heading(words.ChangeTotal(changes)),
		kit.Column(rows...).Gap(4),
		turnMore(len(changes), &d.filesShown),
	))
}

func turnMore(all int, shown *int) kit.Node {
	return kit.If(all > *shown, kit.Row(kit.Button(words.Count(all-*shown)+" more", func() { *shown += turnCalls }).Quiet().Icon(kit.IconDown)))
}

func (d *turnDialog) callList() kit.Node {
	if !d.calls.get(d.w, state.TurnCalls, d.ref, nil) {
		return d.calls.pending("the calls")
	}
	calls := d.calls.value
	if len(calls) == 0 {
		return kit.Note(words.NoCalls)
	}
	diffs := 0
	for _, call := range calls {
		if call.Diff != "" {
			diffs++
		}
	}
	rows := make([]kit.Node, min(len(calls), d.callsShown))
	for i := range rows {
		worthShowing := diffs <= turnDiffs || d.flagged(calls[i])
		startsOpen := calls[i].Diff != "" && worthShowing
		open := startsOpen != d.toggled[i]
		rows[i] = kit.Keyed(strconv.Itoa(i), d.call(i, calls[i], open))
	}
	return kit.Column(kit.Heading(words.Plural(len(calls), "call")), kit.Column(rows...).Gap(6), turnMore(len(calls), &d.callsShown))
}

func (d *turnDialog) flagged(call state.TurnCall) bool {
	return slices.ContainsFunc(d.turn.Flags, func(flag state.Flag) bool {
		return slices.ContainsFunc(flag.Paths, func(path string) bool { return strings.HasSuffix(path, call.Summary) })
	})
}

func (d *turnDialog) call(i int, call state.TurnCall, open bool) kit.Node {
	tone := kit.Muted
	arrow := kit.IconRight
	if call.Failed {
		tone = kit.Bad
	}
	if open {
		arrow = kit.IconDown
	}
	opens := call.Diff != "" || call.Output != ""
	row := kit.Row(
		kit.Width(16, kit.Row(kit.If(opens, kit.Mark(arrow, kit.Muted)))),
		kit.Grow(kit.Text(words.Call(call.ToolCall))),
		kit.Note(words.CallNote(call)).Tone(tone),
	)
	if !opens {
		return row
	}
	var content kit.Node
	switch {
	case open && call.Diff != "":
		content = kit.Fill(kit.Page, 6, kit.Pad(10, 8, kit.Column(kit.Each(strings.Split(call.Diff, "\n"), diffLine)...).Gap(0)))
	case open:
		content = kit.Code(call.Output)
	}
	return kit.Column(kit.Tap(func() { d.toggled[i] = !d.toggled[i] }, row), content).Gap(6)
}

func diffLine(line string) kit.Node {
	tone := kit.Muted
	if strings.HasPrefix(line, "+") {
		tone = kit.Good
	} else if strings.HasPrefix(line, "-") {
		tone = kit.Bad
	}
	return kit.Text(strings.ReplaceAll(line, "\t", "    ")).Mono().Tone(tone).Wrap()
}

// changeCounts is "+5 −1", "new +12", "deleted" or "by a command".
func changeCounts(change state.FileChange) string {
	switch {
	case change.Deleted:
		return "deleted"
	case change.Added == nil || change.Removed == nil:
		return "by a command"
	case change.Created:
		return "new +" + words.Count(*change.Added)
	default:
		return words.LineCounts(*change.Added, *change.Removed)
	}
}
