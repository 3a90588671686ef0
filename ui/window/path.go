package window

import (
	"errors"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

func (w *Window) addFolderButton() *kit.ButtonNode {
	const key = "general.folders"
	const hint = "The folder where Claude Code keeps its settings and its projects folder, such as ~/.claude-work."
	return kit.Button("Add folder…", func() {
		w.askForPath("Add a config folder", hint, "Add", "", func(path string, done func(error)) {
			if !w.settings.loaded { // The new list would lack the folders added before.
				done(errors.New("the settings could not be read"))
				return
			}
			folders := strings.TrimSpace(w.setting(key) + "\n" + path)
			call(w, state.Set, state.Change{Key: key, Value: folders}, func(_ state.None, err error) { done(err) })
		})
	}).Icon(kit.IconPlus)
}

// askForPath asks for a path until use is done with it without an error. The path can be typed as
// well as chosen, since choosers hide the folders whose names start with a dot.
func (w *Window) askForPath(title, help, action, suggested string, use func(path string, done func(error))) {
	var problem string
	var submit func()
	field := kit.NewField(1, "~/", func(string) {})
	field.Show(suggested)
	field.OnEnter(func() { submit() })
	w.Open(func(dismiss func()) kit.Dialog {
		submit = func() {
			path := strings.TrimSpace(field.Value())
			if path == "" {
				problem = "Type a path."
				return
			}
			use(path, func(err error) {
				if err == nil {
					dismiss()
				} else {
					problem = words.Capital(err.Error())
				}
			})
		}
		browse := kit.Button("Browse…", func() {
			w.chooseFolder(func(path string) {
				w.native.Canvas().Unfocus() // A Field is not overwritten while it is being typed in.
				field.Show(path)
				submit()
			})
		}).Icon(kit.IconFolder)
		return kit.Dialog{
			Title: title, Width: 520,
			Body:    kit.Column(kit.Text(help).Wrap(), kit.Row(kit.Grow(field), browse), kit.Phrase(problem).Size(12).Tone(kit.Bad).Wrap()),
			Buttons: []kit.Node{kit.Button("Cancel", dismiss), kit.Button(action, submit).Primary()},
		}
	})
	w.native.Canvas().FocusNext()
}
