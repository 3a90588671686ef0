package window

import (
	"strings"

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
	if !c.folders.get(w, state.HistoryFolders, state.None{}, []any{len(w.snap.Accounts), w.snap.SettingsRevision}) {
		return kit.Section(title, c.folders.pending("the history"))
	}
	if len(c.folders.value) == 0 {
		return nil
	}
	return kit.Section(title,
		kit.Rows(kit.Each(c.folders.value, func(f state.HistoryFolder) kit.Node { return kit.Keyed(f.Dir, c.row(f)) })...),
		kit.Note("A folder's usage is kept after Claude Code deletes its transcripts, and after the folder is gone.").Wrap(),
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
				w.Confirm(words.ForgetQuestion(f), strings.Join(words.ForgetEffects(f), "\n\n"), "Forget", func() { c.forget(f) })
			}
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
