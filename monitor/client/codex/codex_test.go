package codex_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/zstd"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/client/codex"
	"github.com/pitwall-tray/pitwall/monitor/client/codex/scribe"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/tail"
)

var morning = time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newThread(t testing.TB, version string) *scribe.Thread {
	thread := scribe.New(t.TempDir(), "/home/dev/shop", "cart", morning)
	thread.Version = version
	thread.Limits = []scribe.Window{{Minutes: 300, Used: 20, ResetsAt: morning.Add(time.Hour)}, {Minutes: 10080, Used: 41, ResetsAt: morning.Add(50 * time.Hour)}}
	return thread
}

// busyFork has most kinds of line, and in the older format begins with copies.
func busyFork(t testing.TB, version string) *scribe.Thread {
	parent := newThread(t, version)
	parent.Prompt("Say hello")
	parent.Say("Hello.")
	fork := parent.Fork("fork")
	fork.Tier = "priority"
	fork.Prompt("Mend the test")
	fork.Run("go test ./...", "FAIL", 1)
	fork.Edit("cart.go", "a - b", "a + b")
	fork.Agent("reader", "gpt-6-luna").Say("It adds.")
	fork.Interrupt()
	fork.Compact(4000, "the history")
	fork.Model = "gpt-6-sol"
	fork.Limits[0].Used = 100
	fork.Prompt("Go on")
	fork.Fail("usage_limit_exceeded", "You have hit your limit.")
	must(t, parent.Flush())
	return fork
}

// describe has all that a Record says, with its calls decoded.
func describe(r *client.Record) string {
	plain := *r
	plain.Call, plain.Response, plain.Limit, plain.Uses, plain.Results = nil, nil, nil, nil, nil
	text := fmt.Sprintf("%+v %+v %+v %+v", plain, r.Call, r.Response, r.Limit)
	for _, use := range r.Uses {
		text += fmt.Sprintf(" %s %+v %+v %v", use.ID, use.Tool, use.Input(), use.PromptsAfter)
	}
	for _, result := range r.Results {
		text += fmt.Sprintf(" %s %t %q %+v", result.UseID, result.IsError, result.Text(), result.Outcome())
	}
	return text
}

var readers = map[string]func(take func(*client.Record)) tail.Follower{
	"records": new(codex.Client).Records,
	"bills":   func(take func(*client.Record)) tail.Follower { return new(codex.Client).Bills(nil, take) },
	"said": func(take func(*client.Record)) tail.Follower {
		return new(codex.Client).Said(func([]byte) bool { return true }, take)
	},
}

// read follows a file to its end. In steps, it starts afresh from the cursor after each line that gives a Record.
func read(t testing.TB, path, reader string, inSteps bool) (records []*client.Record) {
	for cursor := (tail.Cursor{Unfinished: true}); cursor.Unfinished; {
		before := len(records)
		follower := readers[reader](func(r *client.Record) { records = append(records, new(*r)) })
		follower.Full = func() bool { return inSteps && len(records) > before }
		var err error
		cursor, err = follower.Follow(t.Context(), path, cursor)
		must(t, err)
	}
	return records
}

func describeAll(records []*client.Record) (lines []string) {
	for _, r := range records {
		lines = append(lines, describe(r))
	}
	return lines
}

func TestARolloutReadsTheSameInStepsAndCompressed(t *testing.T) {
	for _, version := range []string{codex.Newest, scribe.Legacy} {
		path := busyFork(t, version).Path
		text, err := os.ReadFile(path)
		must(t, err)
		must(t, os.WriteFile(path+".zst", zstd.EncodeTo(nil, text), 0o600))
		for reader := range readers {
			want := describeAll(read(t, path, reader, false))
			if len(want) < 4 {
				t.Fatalf("%s of %s: got only %q", reader, version, want)
			}
			for _, other := range []string{path, path + ".zst"} {
				if diff := cmp.Diff(want, describeAll(read(t, other, reader, true))); diff != "" {
					t.Errorf("%s of %s, %s in steps (-want +got):\n%s", reader, version, filepath.Ext(other), diff)
				}
			}
		}
	}
}

func TestCopiedLinesGiveNoPromptsAndNoReadings(t *testing.T) {
	path := busyFork(t, scribe.Legacy).Path
	var prompts []string
	for _, r := range read(t, path, "records", false) {
		if r.Kind == client.Prompt {
			prompts = append(prompts, r.Text)
		}
	}
	if want := []string{"Mend the test", "Go on"}; !slices.Equal(prompts, want) {
		t.Errorf("got the prompts %q, want %q", prompts, want)
	}
	var readings []string
	for _, r := range read(t, path, "bills", false) {
		for _, reading := range r.Readings {
			readings = append(readings, fmt.Sprint(reading.Window, " ", reading.UsedPercent, " after ", reading.At.Sub(morning)))
		}
	}
	if want := []string{"five_hour 20 after 6s", "seven_day 41 after 6s", "five_hour 100 after 14s"}; !slices.Equal(readings, want) {
		t.Errorf("got the readings %q, want %q", readings, want)
	}
}

func TestAWindowIsNamedByItsLength(t *testing.T) {
	for _, c := range []struct {
		limit   string
		minutes int
		want    state.PlanWindow
	}{
		{"codex", 10080, state.SevenDay}, {"codex", 299, state.FiveHour}, {"codex_spark", 300, "five_hour_spark"},
		{"", 43200, "30_day"}, {"codex", 60, "1_hour"}, {"codex", 90, "90_minute"}, {"codex", 0, ""},
	} {
		thread := newThread(t, codex.Newest)
		slot := scribe.Fields{"used_percent", 7, "window_minutes", c.minutes, "resets_at", nil}
		thread.Line("event_msg", scribe.Fields{"type", "token_count", "info", nil, "rate_limits", scribe.Fields{"limit_id", c.limit, "primary", slot, "secondary", nil}})
		must(t, thread.Flush())
		var got state.PlanWindow
		for _, r := range read(t, thread.Path, "bills", false) {
			for _, reading := range r.Readings {
				got += reading.Window
			}
		}
		if got != c.want {
			t.Errorf("%d minutes of %q: got %q, want %q", c.minutes, c.limit, got, c.want)
		}
	}
}

func TestOldVersionsCommandsHaveTheirStatusAndOutput(t *testing.T) {
	for _, c := range []struct{ tool, arguments, told, command string }{
		{"exec_command", `{"cmd":"make","workdir":"/home/dev/shop/api"}`, "Chunk ID: 1\nProcess exited with code 2\nOutput:\nbroken", "cd /home/dev/shop/api\nmake"},
		{"shell_command", `{"command":"make"}`, "Exit code: 2\nWall time: 1 seconds\nOutput:\nbroken", "make"},
		{"shell", `{"command":["bash","-lc","make"]}`, `{"output":"broken","metadata":{"exit_code":2}}`, "make"},
		{"shell", `{"command":["python3","-c","exit(2)"]}`, `{"output":"broken","metadata":{"exit_code":2}}`, "python3 -c 'exit(2)'"},
	} {
		thread := newThread(t, scribe.Legacy)
		thread.Line("response_item", scribe.Fields{"type", "function_call", "name", c.tool, "arguments", c.arguments, "call_id", "1"})
		thread.Line("response_item", scribe.Fields{"type", "function_call_output", "call_id", "1", "output", c.told})
		must(t, thread.Flush())
		records := read(t, thread.Path, "records", false)
		use, result := records[1].Uses[0], records[2].Results[0]
		if use.Kind != client.RunsShell || use.Input().Command != c.command || result.Text() != "broken" || result.Outcome().ExitCode != 2 {
			t.Errorf("%s: got %s and %s, want %q to print “broken” and exit with 2", c.tool, describe(records[1]), describe(records[2]), c.command)
		}
	}
}

func TestAMigratedRolloutKeepsItsCommands(t *testing.T) {
	thread := newThread(t, scribe.Legacy)
	thread.Prompt("Build it")
	thread.Run("make", "broken", 2)
	must(t, thread.Flush())
	text, err := os.ReadFile(thread.Path)
	must(t, err)
	must(t, os.WriteFile(thread.Path, bytes.ReplaceAll(text, []byte(`Z","type":`), []byte(`Z","ordinal":1,"type":`)), 0o600))
	records := read(t, thread.Path, "records", false)
	call := records[slices.IndexFunc(records, func(r *client.Record) bool { return len(r.Uses) > 0 })]
	fromTheCall, err := tail.At(thread.Path, call.Offset)
	must(t, err)
	for _, from := range []tail.Cursor{{}, fromTheCall} {
		var got string
		_, err := new(codex.Client).Records(func(r *client.Record) {
			for _, use := range r.Uses {
				got += fmt.Sprint(use.Kind == client.RunsShell, " ", use.Input().Command)
			}
			for _, result := range r.Results {
				got += fmt.Sprint(" ", result.Text(), " ", result.Outcome().ExitCode)
			}
		}).Follow(t.Context(), thread.Path, from)
		if want := "true make broken 2"; err != nil || got != want {
			t.Errorf("from %d: got %q, %v; want %q", from.Offset, got, err, want)
		}
	}
}

func TestALineThatACrashCutShortIsCountedAsSkipped(t *testing.T) {
	thread := newThread(t, codex.Newest)
	thread.Prompt("Say hello")
	thread.Say("Hello.")
	must(t, thread.Flush())
	text, err := os.ReadFile(thread.Path)
	must(t, err)
	before, after, _ := strings.Cut(string(text), `"output_tokens":`)
	_, next, _ := strings.Cut(after, "\n")
	must(t, os.WriteFile(thread.Path, []byte(before+next), 0o600))
	replies := 0
	cursor, err := readers["bills"](func(r *client.Record) {
		if r.Kind == client.Reply {
			replies++
		}
	}).Follow(t.Context(), thread.Path, tail.Cursor{})
	if err != nil || cursor.Skipped != 1 || replies != 0 {
		t.Errorf("got %d replies, %d skipped lines and %v; want none, one and no error", replies, cursor.Skipped, err)
	}
}

func TestAHugeLineCostsNoOtherLine(t *testing.T) {
	thread := newThread(t, codex.Newest)
	huge := strings.Repeat("a", 5<<20)
	picture := []scribe.Fields{{"type", "text", "text", "What is this?"}, {"type", "image", "image_url", huge}}
	thread.Line("event_msg", scribe.Fields{"type", "item_completed", "item", scribe.Fields{"type", "UserMessage", "content", picture}})
	thread.Compact(4000, huge)
	thread.Say("A cart.")
	must(t, thread.Flush())
	text, err := os.ReadFile(thread.Path)
	must(t, err)
	must(t, os.WriteFile(thread.Path+".zst", zstd.EncodeTo(nil, text), 0o600))
	for _, path := range []string{thread.Path, thread.Path + ".zst"} {
		var said string
		var billed state.Tokens
		for _, r := range read(t, path, "records", false) {
			said += r.Text
			if r.Kind == client.Reply {
				billed.Add(r.Response.Tokens, 1)
			}
		}
		if want := "What is this?/compactA cart."; said != want || billed != thread.Billed {
			t.Errorf("%s: got %.60q and %+v, want %q and %+v", filepath.Ext(path), said, billed, want, thread.Billed)
		}
	}
}

func TestASessionIsOverOnlyWithProof(t *testing.T) {
	for _, c := range []struct {
		name, version  string
		hasFile        bool
		lock           client.Lock
		listed, recent bool
	}{
		{"locked", codex.Newest, true, client.Lock{Held: true, PID: 7, Args: []string{"codex", "app-server"}}, true, false},
		{"locked by someone unknown", codex.Newest, true, client.Lock{Held: true}, true, false},
		{"unloaded", codex.Newest, false, client.Lock{}, false, false},
		{"killed", codex.Newest, true, client.Lock{Free: true}, false, false},
		{"on an OS that shows no locks", codex.Newest, true, client.Lock{}, false, true},
		{"of a version that makes none", scribe.Legacy, false, client.Lock{Free: true}, false, true},
	} {
		thread := newThread(t, c.version)
		thread.Prompt("Split the work")
		agent := thread.Agent("reader", "gpt-6-luna")
		must(t, thread.Flush())
		must(t, os.MkdirAll(filepath.Dir(codex.LockPath(thread.Account, "")), 0o700))
		for _, id := range []string{thread.ID, agent.ID} {
			if c.hasFile {
				must(t, os.WriteFile(codex.LockPath(thread.Account, id), nil, 0o600))
			}
		}
		under := &codex.Client{Locks: func(paths ...string) []client.Lock { return slices.Repeat([]client.Lock{c.lock}, len(paths)) }}
		registry, accounts := under.NewRegistry(), []string{thread.Account}
		entries, recent := registry.Entries(accounts), registry.Unregistered(t.Context(), accounts, time.Time{}, true)
		main, _ := under.Find(thread.Account, thread.ID)
		if (len(entries) == 1) != c.listed || (len(recent) == 1) != c.recent || len(entries)+len(recent) > 1 || under.MayRun(main) != (c.listed || c.recent) {
			t.Errorf("%s: got the entries %+v, the recent %+v and MayRun %t; want listed %t and recent %t", c.name, entries, recent, under.MayRun(main), c.listed, c.recent)
		}
		if c.listed && (!entries[0].Exists() || entries[0].OwnPID() != 0) {
			t.Errorf("%s: got %+v, want a session with no process of its own", c.name, entries[0])
		}
		if dirs := registry.Dirs(accounts); slices.Contains(dirs, thread.Account) {
			t.Errorf("%s: got %q to watch, want none that holds the credentials", c.name, dirs)
		}
	}
}

func TestOnlyCodexsOwnFolderIsAnAccount(t *testing.T) {
	home := t.TempDir()
	must(t, os.MkdirAll(filepath.Join(home, ".codex", "sessions"), 0o700))
	must(t, os.WriteFile(filepath.Join(home, ".codex", "sessions", "4021.json"), nil, 0o600))
	if got := (&codex.Client{Home: home}).FindAccounts(t.Context(), nil); !cmp.Equal(got, client.Accounts{}) {
		t.Errorf("with no thread got %+v, want nothing", got)
	}
	got := (&codex.Client{Home: home, Dir: "~/gone"}).FindAccounts(t.Context(), nil)
	if len(got.Found) != 0 || !got.Named || len(got.Problems) != 1 || !strings.Contains(got.Problems[0].Remedy, codex.HomeVariable) {
		t.Errorf("with a wrong variable got %+v, want only a problem that names it", got)
	}
}

// FuzzRollout checks that no line makes a reader panic, or give what the rest of Pitwall cannot take.
func FuzzRollout(f *testing.F) {
	for _, version := range []string{codex.Newest, scribe.Legacy} {
		text, err := os.ReadFile(busyFork(f, version).Path)
		must(f, err)
		first, _, _ := bytes.Cut(text, []byte{'\n'})
		for line := range bytes.Lines(text) {
			f.Add(first, line)
		}
	}
	f.Fuzz(func(t *testing.T, first, second []byte) {
		for name, reader := range readers {
			follower := reader(func(r *client.Record) {
				isBare := (r.Kind == client.Reply && r.Response == nil) || (r.Kind == client.Request && r.Call == nil)
				if isBare {
					t.Fatalf("%s: got %+v, want its response or its call", name, r)
				}
				if r.Response != nil {
					tokens := r.Response.Tokens
					if min(tokens.Input, tokens.Output, tokens.CacheRead, tokens.Written(), tokens.Total()) < 0 {
						t.Errorf("%s: got %+v, want no count below zero", name, tokens)
					}
				}
				describe(r)
			})
			follower.Resume(filepath.Join(os.DevNull, "a/b/c/d/rollout"), "")
			for _, line := range [][]byte{first, second, second} {
				if !follower.Skips(line) {
					_ = follower.Line(line, 0) // An error is a line that is counted as skipped.
				}
			}
			if memo := follower.Memo(); memo == "" {
				t.Errorf("%s: got no memo, want one to go on from", name)
			}
		}
	})
}

// BenchmarkBills reads the two lines that each response has for the ledger.
func BenchmarkBills(b *testing.B) {
	thread := newThread(b, codex.Newest)
	thread.Prompt("Tighten the checks")
	for range 1000 {
		thread.Run("go vet ./...", "", 0)
	}
	must(b, thread.Flush())
	for b.Loop() {
		_, err := readers["bills"](func(*client.Record) {}).Follow(b.Context(), thread.Path, tail.Cursor{})
		must(b, err)
	}
}
