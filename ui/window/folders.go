package window

import (
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// foldersCard is the Settings card that lists the config folders with history, and forgets one.
type foldersCard struct {
	w       *Window
	folders query[state.None, []state.HistoryFolder]
	// forgetting is the folder that is being forgotten, if any.
	forgetting string
}

func (c *foldersCard) draw() kit.Node {
	const title = "History"
	w := c.w
	note := kit.Note("A folder's usage is kept after Claude Code deletes its transcripts, and after the folder is gone.").Wrap()
	if !c.folders.get(w, state.HistoryFolders, state.None{}, []any{len(w.snap.Accounts), w.snap.SettingsRevision}) {
		// One line, about as tall as a folder's, so that the settings below it hardly move.
		status := "Reading the history…"
		if c.folders.err != nil {
			status = words.Capital(c.folders.err.Error())
		}
		return kit.Section(title, kit.Pad(0, 8, kit.Phrase(status).Tone(kit.Muted).Wrap()), note)
	}
	if len(c.folders.value) == 0 {
		return nil
	}
	return kit.Section(title,
		kit.Rows(kit.Each(c.folders.value, func(f state.HistoryFolder) kit.Node { return kit.Keyed(f.Dir, c.row(f)) })...),
		note,
	)
}

func (c *foldersCard) row(f state.HistoryFolder) kit.Node {
	tone := kit.Muted
	if f.Watched {
		tone = kit.Good
	}
	label := "Forget…"
	if c.forgetting == f.Dir {
		label = "Forgetting…"
	}
	holds := words.Join(words.Plural(f.Requests, "request"), words.FolderDays(f), words.FolderAliases(f))
	return kit.Row(
		kit.Mark(kit.IconFolder, kit.Muted),
		kit.Grow(kit.Column(kit.Text(words.Path(f.Dir)), kit.Note(holds).Wrap()).Gap(0)),
		kit.Chip(words.Capital(words.FolderState(f)), tone),
		kit.Button(label, func() { c.ask(f) }).Enabled(c.forgetting == ""),
	)
}

// ask asks with the figures of this moment, since a watched folder may have grown under the card.
func (c *foldersCard) ask(shown state.HistoryFolder) {
	w := c.w
	call(w, state.HistoryFolders, state.None{}, func(folders []state.HistoryFolder, err error) {
		w.tell(nil, err)
		c.folders.reload()
		for _, f := range folders {
			if f.Dir == shown.Dir {
				c.confirm(f)
			}
		}
	})
}

// confirm puts the safe answer first, for the keyboard.
func (c *foldersCard) confirm(f state.HistoryFolder) {
	removed, left := words.ForgetEffects(f)
	notes := kit.Each(left, func(text string) kit.Node { return kit.Text(text).Tone(kit.Muted).Wrap() })
	c.w.Open(func(dismiss func()) kit.Dialog {
		forget := func() {
			dismiss()
			c.forget(f)
		}
		return kit.Dialog{
			Title: words.ForgetQuestion(f), Width: 500,
			Body:    kit.Column(kit.Text(removed).Wrap(), kit.Column(notes...)),
			Buttons: []kit.Node{kit.Button("Cancel", dismiss), kit.Button("Forget", forget).Danger()},
		}
	})
}

func (c *foldersCard) forget(f state.HistoryFolder) {
	c.forgetting = f.Dir
	call(c.w, state.Forget, f.Dir, func(_ state.None, err error) {
		c.forgetting = ""
		c.w.tell(words.Forgotten(f), err)
		c.folders.reload()
	})
}
