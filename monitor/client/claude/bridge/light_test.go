package bridge

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// A desk is a config folder, Pitwall's folder and a program, all of them scratch.
type desk struct {
	Folder
	t                testing.TB
	account, program string
}

func newDesk(t testing.TB) *desk {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	d := &desk{Folder: Folder(filepath.Join(dir, "bridge")), t: t, account: filepath.Join(dir, "Zoë's claude"), program: filepath.Join(dir, "it's $HERE", "pitwall")}
	d.must(err)
	d.write(d.program, "")
	d.must(os.Mkdir(d.account, 0o700))
	return d
}

func (d *desk) must(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d *desk) write(path, text string) {
	d.t.Helper()
	d.must(overwrite(path, []byte(text)))
}

func (d *desk) settings() string {
	text, _ := os.ReadFile(settingsPath(d.account))
	return string(text)
}

func (d *desk) disconnect() {
	d.t.Helper()
	_, err := d.RemoveLight(d.account)
	d.must(err)
}

var settingsAsSaved = []string{
	"", " \n", "{}", "{ }\n", `{"a":1}`,
	"{\n  \"model\": \"opus\",\n  \"env\": {\"statusLine\": \"<é>\"}\n}\n",
	"\uFEFF{\r\n\t\"z\" : [ 1.0 ],\r\n\t\"a\" : null\r\n}\r\n",
	`{"statusLine":{"padding":0,"command":"echo \u00e9 \/ \"x\" && cat # hi","type":"command"},"b":2}`,
	"\uFEFF{\r\n \"statusLine\" : { \"type\": \"command\", \"command\" : \"\" }\r\n}",
}

func FuzzLightRoundTrip(f *testing.F) {
	for _, text := range settingsAsSaved {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		before := claudeSettings(text)
		connected, err := before.connect("/opt/it's/pitwall", true)
		if err != nil || before.program() != "" {
			return
		}
		if connected.check() != nil || connected.program() != "/opt/it's/pitwall" {
			t.Fatalf("%q became %q, want valid settings that run /opt/it's/pitwall", text, connected)
		}
		if after, keep := connected.disconnect(); after != before || !keep {
			t.Errorf("%q came back as %q, want it unchanged and kept", text, after)
		}
	})
}

// Setting up must not replace the user's status line, and undoing it must restore every byte.
func TestLightIsUndoneByteForByte(t *testing.T) {
	for _, text := range settingsAsSaved {
		d := newDesk(t)
		d.write(settingsPath(d.account), text)
		d.must(d.InstallLight(d.account, d.program))
		once := d.settings()
		d.must(d.InstallLight(d.account, d.program))
		if setup := d.Inspect(d.account, ""); d.settings() != once || setup != (Setup{Level: state.ConnectLight}) {
			t.Errorf("%q: connecting twice gave %q and %+v, want the same as connecting once", text, d.settings(), setup)
		}
		if d.disconnect(); d.settings() != text || d.Inspect(d.account, "") != (Setup{}) {
			t.Errorf("%q came back as %q, want it unchanged and disconnected", text, d.settings())
		}
	}
}

func TestLightKeepsLaterEditsAndLeavesNoFileOfItsOwn(t *testing.T) {
	d := newDesk(t)
	d.must(d.InstallLight(d.account, d.program))
	if d.disconnect(); exists(settingsPath(d.account)) {
		t.Errorf("a new file stays, with %q; want it deleted", d.settings())
	}

	// Claude Code writes the whole file anew when a setting changes.
	for _, own := range []string{`{"a": 1}`, `{"a": 1, "statusLine": {"command": "a <b >c && d"}}`} {
		d.write(settingsPath(d.account), own)
		d.must(d.InstallLight(d.account, d.program))
		var settings map[string]any
		d.must(json.Unmarshal([]byte(d.settings()), &settings))
		settings["model"] = "opus"
		rewritten, err := json.MarshalIndent(settings, "", "  ")
		d.must(err)
		d.write(settingsPath(d.account), string(rewritten))
		d.disconnect()
		if got := gjson.Parse(d.settings()); !gjson.Valid(d.settings()) || got.Get("model").Str != "opus" || got.Get("a").Int() != 1 ||
			got.Get("statusLine.command").Str != gjson.Get(own, "statusLine.command").Str {
			t.Errorf("%s came back as %s, want the user's command and their later edits kept", own, d.settings())
		}
	}
}

func TestLightKeepsWhatTheUserAddsToItsCommand(t *testing.T) {
	const wrapped = `{"statusLine": {"command": "mine # hi"}}`
	for _, c := range []struct{ settings, before, after, want string }{
		{"", "", "; echo extra", "echo extra"},
		{"{}", "", "\necho extra", "echo extra"},
		{"{}", "", " && echo extra", "echo extra"},
		{"{}", "", " | tr a b", "true | tr a b"},
		{"{}", "printf 'it: '; ", "", "printf 'it: '; true"},
		{wrapped, "", " | tr a b", "(:\nmine # hi\n) | tr a b"},
		{wrapped, "export A='b'; ", "; (date)", "export A='b'; (:\nmine # hi\n); (date)"},
	} {
		d := newDesk(t)
		d.write(settingsPath(d.account), c.settings)
		d.must(d.InstallLight(d.account, d.program))
		edited, err := sjson.Set(d.settings(), "statusLine.command", c.before+gjson.Get(d.settings(), "statusLine.command").Str+c.after)
		d.must(err)
		d.write(settingsPath(d.account), edited)

		d.must(d.InstallLight(d.account, d.program+"2"))
		if got := claudeSettings(d.settings()).program(); got != filepath.ToSlash(d.program+"2") {
			t.Errorf("%+v: after a move the program is %q, want the new path", c, got)
		}
		d.disconnect()
		if got := gjson.Get(d.settings(), "statusLine.command").Str; got != c.want {
			t.Errorf("%+v: the command is %q, want %q", c, got, c.want)
		}
	}
}

func TestLightRefusesWhatItCannotParse(t *testing.T) {
	for text, why := range map[string]string{
		"{\n\"a\": 1,\n}":                     "line 3",
		"// mine\n{}":                         "line 1",
		"[]":                                  "JSON object",
		"null":                                "JSON object",
		`{"statusLine": null}`:                "no command",
		`{"statusLine": {}, "statusLine": 1}`: "twice",
	} {
		d := newDesk(t)
		d.write(settingsPath(d.account), text)
		if err := d.InstallLight(d.account, d.program); err == nil || !strings.Contains(err.Error(), why) || d.settings() != text {
			t.Errorf("%q: %v, leaving %q; want an error with %q, and the file unchanged", text, err, d.settings(), why)
		}
	}
}

func TestLightWritesThroughASymlink(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("symlinks need a privilege")
	}
	d := newDesk(t)
	dotfile := filepath.Join(t.TempDir(), "settings.json")
	d.must(os.Symlink(dotfile, settingsPath(d.account)))
	if d.InstallLight(d.account, d.program) == nil {
		t.Error("a link that leads nowhere was replaced, want an error")
	}
	d.write(dotfile, "{}")
	d.must(os.Chmod(dotfile, 0o640))
	d.must(d.InstallLight(d.account, d.program))
	info, err := os.Stat(dotfile)
	d.must(err)
	if target, _ := os.Readlink(settingsPath(d.account)); target != dotfile || info.Size() < 20 || info.Mode().Perm() != 0o640 {
		t.Errorf("the link leads to %q, and the file is %v with %d bytes; want the link kept, and its file written with the mode 0640", target, info.Mode(), info.Size())
	}
}

// Another tool may take the slot. Pitwall says so, and does not fight for it.
func TestLightNoticesBeingDisplacedOrMoved(t *testing.T) {
	d := newDesk(t)
	d.must(d.InstallLight(d.account, d.program))
	d.must(os.Rename(d.program, d.program+"2"))
	if trouble := d.Inspect(d.account, "").Trouble; trouble != programMoved {
		t.Errorf("with the program moved, the trouble is %q; want %q", trouble, programMoved)
	}
	d.must(d.UpdateLight(d.account, d.program+"2"))
	if setup := d.Inspect(d.account, ""); setup != (Setup{Level: state.ConnectLight}) {
		t.Errorf("after the update: %+v, want it connected with no trouble", setup)
	}

	theirs, err := sjson.Set(d.settings(), "statusLine.command", "other-tool")
	d.must(err)
	d.write(settingsPath(d.account), theirs)
	d.must(d.UpdateLight(d.account, d.program+"2"))
	if trouble := d.Inspect(d.account, "").Trouble; trouble != displaced {
		t.Errorf("the trouble is %q, want %q", trouble, displaced)
	}
	if d.disconnect(); d.settings() != theirs || d.Inspect(d.account, "") != (Setup{}) {
		t.Errorf("their settings became %s, want them unchanged", d.settings())
	}
}
