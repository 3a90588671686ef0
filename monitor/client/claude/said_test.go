package claude

import (
	"bytes"
	"path/filepath"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/tail"
)

// The scribe sorts its keys, so these lines are written out in Claude Code's own order.
func TestAReplyIsOfferedByWhatItSaysInAnyShape(t *testing.T) {
	const (
		text     = `{"type":"text","text":"a \"needle\" }] \\"}`
		hay      = `{"type":"text","text":"hay"}`
		thinking = `{"type":"thinking","thinking":"needle },{","signature":"x"}`
		quiet    = `{"type":"thinking","thinking":"needle","signature":"x"}`
		shell    = `{"type":"tool_use","id":"t","name":"Bash","input":{"command":"echo needle"}}`
		read     = `{"type":"tool_use","id":"t","name":"Read","input":{"file_path":"/needle"}}`
		edit     = `{"type":"tool_use","id":"t","name":"Edit","input":{"old_string":"file_path","file_path":"/needle"}}`
		content  = `{"type":"tool_use","id":"t","name":"Write","input":{"file_path":"/hay","content":"needle"}}`
		notebook = `{"type":"tool_use","id":"t","name":"NotebookEdit","input":{"notebook_path":"/needle"}}`
		reversed = `{"type":"tool_use","input":{"file_path":"/needle"},"name":"Write","id":"t"}`
		cited    = `{"type":"text","text":"needle","citations":null}`
	)
	message := func(blocks string) string {
		return `"message":{"model":"claude-opus-4-5","id":"m","role":"assistant","content":[` + blocks + `],"usage":{"input_tokens":1}}`
	}
	const rest = `"type":"assistant","timestamp":"2027-01-01T00:00:00Z"`
	expect := func(line string, want bool) {
		t.Helper()
		path := filepath.Join(t.TempDir(), "s.jsonl")
		plant(t, path, line+"\n")
		got := false
		mayMatter := func(said []byte) bool { return bytes.Contains(said, []byte("needle")) }
		follower := new(Client).Said(mayMatter, func(r *client.Record) { got = r.Kind == client.Reply })
		if _, err := follower.Follow(t.Context(), path, tail.Cursor{}); err != nil || got != want {
			t.Errorf("%s: got passed on %v (%v), want %v", line, got, err, want)
		}
	}
	for blocks, want := range map[string]bool{
		text: true, edit: true, notebook: true, reversed: true, cited: true,
		hay + "," + text: true, hay + "," + edit: true, quiet + "," + text: true, shell + "," + edit: true, shell + ", " + text: true,
		hay: false, thinking: false, quiet: false, shell: false, read: false, content: false,
	} {
		expect(`{"parentUuid":null,"gitBranch":"main",`+message(blocks)+`,`+rest+`}`, want)
	}
	expect(`{"parentUuid":null,"gitBranch":"needle",`+message(hay)+`,`+rest+`}`, true)
	expect(`{"parentUuid":null,`+message(hay)+`,`+rest+`,"gitBranch":"needle"}`, true)
	expect(`{"parentUuid":null,"type":"progress","data":{"message":{`+message(text)+`,`+rest+`}}}`, false)
}
