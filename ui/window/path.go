package window

import (
	"errors"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

func (w *Window) addFolderButton() *kit.ButtonNode {
	return kit.Button("Add folder…", w.askForFolder).Icon(kit.IconPlus)
}

// askForFolder asks for a config folder until one has been added. Its path can be typed as well as
// chosen, since choosers hide the folders whose names start with a dot.
func (w *Window) askForFolder() {
	const help = "The folder where Claude Code keeps its settings and its transcripts, such as ~/.claude-work."
	var problem string
	field := kit.NewField(1, "~/", func(string) {})
	w.Open(func(dismiss func()) kit.Dialog {
		submit := func() {
			w.addFolder(strings.TrimSpace(field.Value()), func(err error) {
				if err == nil {
					dismiss()
				} else {
					problem = words.Capital(err.Error()) + "."
				}
			})
		}
		field.OnEnter(submit)
		browse := kit.Button("Browse…", func() {
			w.chooseFolder(func(path string) {
				w.native.Canvas().Unfocus() // A Field is not overwritten while it is being typed in.
				field.Show(path)
				submit()
			})
		}).Icon(kit.IconFolder)
		return kit.Dialog{
			Title: "Add a config folder", Width: 520,
			Body:    kit.Column(kit.Text(help).Wrap(), kit.Row(kit.Grow(field), browse), kit.Phrase(problem).Size(12).Tone(kit.Bad).Wrap()),
			Buttons: []kit.Node{kit.Button("Cancel", dismiss), kit.Button("Add", submit).Primary()},
		}
	})
	w.native.Canvas().FocusNext()
}

// addFolder puts a folder on the list of those to watch, if it is one of Claude Code's.
func (w *Window) addFolder(path string, done func(error)) {
	const key = "general.folders"
	if path == "" {
		done(errors.New("type a path"))
		return
	}
	call(w, state.CheckFolder, path, func(_ state.None, err error) {
		switch {
		case err != nil:
			done(err)
		case !w.settings.loaded: // The new list would lack the folders added before.
			done(errors.New("the settings could not be read"))
		default:
			folders := strings.TrimSpace(w.setting(key) + "\n" + path)
			call(w, state.Set, state.Change{Key: key, Value: folders}, func(_ state.None, err error) { done(err) })
		}
	})
}
