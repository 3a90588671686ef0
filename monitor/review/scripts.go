package review

import (
	"path"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/bash"
)

// maxScripts bounds the scripts whose writes are remembered until they run.
const maxScripts = 32

// saveScript remembers a script that the thread has written, if it changes files.
func (t *thread) saveScript(file string, e *edit) {
	if e.role != source || !slices.Contains([]string{".py", ".js", ".mjs", ".cjs", ".rb"}, path.Ext(file)) {
		return
	}
	delete(t.scripts, path.Base(file))
	text := strings.Join(e.addedLines, "\n")
	if len(t.scripts) >= maxScripts || !strings.Contains(text, "write") {
		return
	}
	if acts := bash.Rewrites(text, bash.Slashed(t.Dir)); len(acts) > 0 {
		if t.scripts == nil {
			t.scripts = map[string][]bash.Act{}
		}
		t.scripts[path.Base(file)] = acts
	}
}

// savedScriptEffects gives the writes of the saved script that a command runs, by itself or through an interpreter.
func (t *thread) savedScriptEffects(command string) (effects []effect) {
	if len(t.scripts) == 0 {
		return nil
	}
	words := strings.Fields(command)
	for _, word := range words[:min(len(words), 2)] {
		for _, act := range t.scripts[path.Base(word)] {
			effects = append(effects, t.shellChange(act))
		}
	}
	return effects
}
