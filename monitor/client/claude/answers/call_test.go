package answers

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

type object = map[string]any

var madeUpKey = "ghp_" + strings.Repeat("aB3dE9", 6)

func called(t *testing.T, tool string, input object) *call {
	t.Helper()
	text, _ := json.Marshal(input)
	c, err := readCall(Request{Tool: tool, Input: text, Waits: true})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func question(text string, several bool, labels ...string) object {
	var options []object
	for _, label := range labels {
		options = append(options, object{"label": label, "description": "About " + label})
	}
	return object{"question": text, "multiSelect": several, "options": options}
}

func asking(questions ...object) object { return object{"questions": questions} }

func TestOnlyARequestThatOneLineShowsExactlyIsWhole(t *testing.T) {
	for name, c := range map[string]struct {
		tool  string
		input object
		want  bool
	}{
		"a command":                  {"Bash", object{"command": "git push", "description": "Push", "timeout": 5}, true},
		"a switch that is off":       {"Bash", object{"command": "ls", "dangerouslyDisableSandbox": false}, true},
		"a file to read":             {"Read", object{"file_path": "/etc/hosts", "limit": 5}, true},
		"no sandbox":                 {"Bash", object{"command": "ls", "dangerouslyDisableSandbox": true}, false},
		"no sandbox, as text":        {"Bash", object{"command": "ls", "dangerouslyDisableSandbox": "true"}, false},
		"the background":             {"Bash", object{"command": "ls", "run_in_background": true}, false},
		"an unknown argument":        {"Bash", object{"command": "ls", "user": "root"}, false},
		"a name in another case":     {"Bash", object{"command": "rm x", "Command": "ls"}, false},
		"no command":                 {"Bash", object{"description": "ls"}, false},
		"a line break":               {"Bash", object{"command": "ls\nrm x"}, false},
		"a line break at the end":    {"Bash", object{"command": "ls\n"}, false},
		"a carriage return":          {"Bash", object{"command": "rm x\rls"}, false},
		"a tab":                      {"Bash", object{"command": "ls\tx"}, false},
		"two spaces":                 {"Bash", object{"command": "rm 'a  b'"}, false},
		"an escape":                  {"Bash", object{"command": "ls \x1b[8m; rm x"}, false},
		"a mark of direction":        {"Bash", object{"command": "ls \u202ex"}, false},
		"a space of no width":        {"Bash", object{"command": "l\u200bs"}, false},
		"a letter that passes for o": {"Bash", object{"command": "curl g\u043eogle.com"}, false},
		"a secret":                   {"Bash", object{"command": "gh auth " + madeUpKey}, false},
		"a long command":             {"Bash", object{"command": strings.Repeat("a", lineLength)}, false},
		"an edit":                    {"Edit", object{"file_path": "/a", "old_string": "a", "new_string": "b"}, false},
		"an empty file":              {"Write", object{"file_path": "/a", "content": ""}, false},
		"a server's tool":            {"mcp__db__drop", object{}, false},
		"a plan":                     {"ExitPlanMode", object{}, false},
		"a question":                 {questionTool, asking(question("Which — café or bar?", false, "Café", "Bar")), true},
		"two questions":              {questionTool, asking(question("A?", false, "a", "b"), question("B?", false, "a", "b")), false},
		"several answers":            {questionTool, asking(question("A?", true, "a", "b")), false},
		"a hidden part of an option": {questionTool, asking(question("A?", false, "a\u2060b", "b")), false},
	} {
		brief := called(t, c.tool, c.input).brief()
		if brief.Whole != c.want {
			t.Errorf("%s: got whole %t for %q, want %t", name, brief.Whole, brief.Line, c.want)
		}
		if strings.Contains(brief.Line, madeUpKey) {
			t.Errorf("%s: got %q, want the secret masked", name, brief.Line)
		}
	}
}

func TestTheDetailHasEveryArgument(t *testing.T) {
	dir := t.TempDir()
	existing := filepath.Join(dir, "old.txt")
	if err := os.WriteFile(existing, []byte("a\nb\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		tool  string
		input object
		want  []string
	}{
		"a command": {
			"Bash", object{"command": "ls\u202e\r\nrm x", "dangerouslyDisableSandbox": true, "new": 12345678901234567},
			[]string{"Command", "ls‹U+202E›‹U+000D›\nrm x", "Other arguments", "{\n  \"dangerouslyDisableSandbox\": true,\n  \"new\": 12345678901234567\n}"},
		},
		"an edit":         {"Edit", object{"file_path": "/a", "old_string": "a\nb", "new_string": "a\nc\n"}, []string{"File", "/a", "Change", " a\n-b\n+c\n+"}},
		"a file replaced": {"Write", object{"file_path": existing, "content": "a\nc\n"}, []string{"File", existing, "Change", " a\n-b\n+c"}},
		"a new file":      {"Write", object{"file_path": existing + "2", "content": "a\n"}, []string{"File", existing + "2", "New file", "+a"}},
		"no file":         {"Write", object{"file_path": dir, "content": "a"}, []string{"File", dir, "New content", "+a"}},
		"a server's tool": {"mcp__db__run", object{"sql": "a < b"}, []string{"Arguments", "{\n  \"sql\": \"a < b\"\n}"}},
	} {
		var got []string
		for _, part := range called(t, c.tool, c.input).detail(false).Parts {
			got = append(got, part.Name, part.Text)
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestADiffHoldsBothTextsWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := rapid.OneOf(rapid.SampledFrom([]string{"", "+a", "-b", "@@ -1", `\ x`}), rapid.StringMatching(`[a-z]{2}`))
		shared := rapid.SliceOfN(line, 0, 20)
		middle, end := shared.Draw(t, "middle"), shared.Draw(t, "end")
		text := func() string {
			few := rapid.SliceOfN(line, 0, 3)
			return strings.Join(slices.Concat(few.Draw(t, "first"), middle, few.Draw(t, "second"), end), "\n")
		}
		before, after := text(), text()
		diff := wholeDiff(before, after)
		for without, want := range map[string]string{"+": before, "-": after} {
			var kept []string
			for _, line := range lines(diff) {
				if !strings.HasPrefix(line, without) {
					kept = append(kept, line[1:])
				}
			}
			if got := strings.Join(kept, "\n"); got != want && got+"\n" != want {
				t.Fatalf("without %s got %q, want %q, from:\n%s", without, got, want, diff)
			}
		}
	})
}

func TestAllowIsOnlyForWhatRunsOneCall(t *testing.T) {
	for tool, want := range map[string]bool{
		"Bash": true, "Edit": true, "mcp__db__run": true, "mcp__computer-use__request_access": false,
		"ExitPlanMode": false, "EnterPlanMode": false, "Skill": false, "Agent": false, questionTool: false, "NewTool": false,
	} {
		c := called(t, tool, object{})
		_, err := c.reply(state.Answer{Allow: true}, true)
		if got, offered := err == nil, c.detail(true).TerminalOnly == ""; got != want || offered != want {
			t.Errorf("%s: got allowed %t and offered %t, want %t", tool, got, offered, want)
		}
		if reply, err := c.reply(state.Answer{}, false); reply.Behavior != Deny {
			t.Errorf("%s: got %+v and %v, want it denied", tool, reply, err)
		}
	}
}

func TestPicksBecomeAnswers(t *testing.T) {
	c := called(t, questionTool, asking(question("One?", false, "a", "b"), question("Any?", true, "c", "d")))
	for name, test := range map[string]struct {
		picks []state.Pick
		want  []string
	}{
		"options":         {[]state.Pick{{Options: []int{1}}, {Options: []int{0, 1}}}, []string{"b", "c, d"}},
		"own words":       {[]state.Pick{{Text: " mine "}, {Options: []int{0}, Text: "e"}}, []string{"mine", "c, e"}},
		"too few":         {[]state.Pick{{Options: []int{1}}}, nil},
		"an empty one":    {[]state.Pick{{Options: []int{1}}, {Text: " "}}, nil},
		"two for one":     {[]state.Pick{{Options: []int{0, 1}}, {Text: "e"}}, nil},
		"an unknown pick": {[]state.Pick{{Options: []int{2}}, {Text: "e"}}, nil},
	} {
		reply, err := c.reply(state.Answer{Picks: test.picks}, false)
		if !cmp.Equal(reply.Answers, test.want) || (err == nil) != (test.want != nil) {
			t.Errorf("%s: got %q and %v, want %q", name, reply.Answers, err, test.want)
		}
	}
	if reply, err := called(t, "Bash", object{"command": "ls"}).reply(state.Answer{Picks: []state.Pick{{Text: "yes"}}}, true); err == nil {
		t.Errorf("got %+v for a pick on a command, want an error", reply)
	}
}
