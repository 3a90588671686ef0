package machine

import (
	"bufio"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/alert"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/glance"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

var addFields = flag.Bool("update", false, "add the new fields to the protocol's list")

// fieldsOf lists the fields of each struct that a type holds, as JSON names them.
func fieldsOf(kind reflect.Type, fields map[string]bool) {
	for kind.Kind() == reflect.Pointer || kind.Kind() == reflect.Slice {
		kind = kind.Elem()
	}
	if kind.Kind() != reflect.Struct {
		return
	}
	for field := range kind.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" {
			name = field.Name
		}
		line := fmt.Sprint(kind.Name(), ".", name, " ", field.Type.Kind())
		if field.IsExported() && name != "-" && !fields[line] {
			fields[line] = true
			fieldsOf(field.Type, fields)
		}
	}
}

// The two ends are not upgraded together, so what one protocol has carried must keep its name.
func TestNoFieldOfTheProtocolIsRenamedOrRemoved(t *testing.T) {
	fields := map[string]bool{}
	for _, value := range []any{greeting{}, request{}, frame{}, state.Session{}, state.Repo{}, state.EndedDoubts{}, state.Problem{}, state.HistoryPage{}, state.Terminal{}} {
		fieldsOf(reflect.TypeOf(value), fields)
	}
	for _, op := range servedOps() {
		fields["op "+op] = true
	}
	for _, route := range routes() {
		for _, kind := range route.carries {
			fieldsOf(kind, fields)
		}
	}
	path := fmt.Sprintf("testdata/protocol-%d.txt", protocol)
	text, _ := os.ReadFile(path)
	listed := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range listed {
		if !fields[line] {
			t.Errorf("protocol %d has lost %q; want it kept, or the protocol raised", protocol, line)
		}
	}
	if !*addFields {
		if len(listed) == 0 {
			t.Errorf("got no list in %s, want one; -update writes it", path)
		}
		return
	}
	for line := range fields {
		listed = append(listed, line)
	}
	slices.Sort(listed)
	if err := os.WriteFile(path, []byte(strings.Join(slices.Compact(listed), "\n")+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestEndsWithNoProtocolInCommonSayWhichToUpgrade(t *testing.T) {
	for line, want := range map[string]string{
		`{"protocol":0,"oldest":0,"version":"0.1"}`: "Upgrade Pitwall there.",
		`{"protocol":99,"oldest":98,"version":"7"}`: "Upgrade Pitwall here.",
	} {
		if _, err := readGreeting([]byte(line)); err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", line, err, want)
		}
	}
}

func TestALineIsQuotedAsWindowsShellsNeed(t *testing.T) {
	for line, want := range map[string]string{
		"cd /w && go": `"cd /w && go"`, "tmux attach -t %3": `"tmux attach -t %3"`,
		`a" & calc`: "", "$(calc)": "", "%COMSPEC%": "", "a`calc`": "",
	} {
		if got := inert(line, "windows"); got != want {
			t.Errorf("%q gave %q, want %q", line, got, want)
		}
	}
}

func TestManyPartsThatEachFitCannotGrowAViewWithoutBound(t *testing.T) {
	part := json.RawMessage(`{"agents":[{}` + strings.Repeat(",{}", maxValues*2/3) + `]}`)
	first, err := view{}.after(&update{Parts: parts{"novelty": part}}, origin{name: "box"})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := first.after(&update{Parts: parts{sessionPart + "a": part}}, origin{name: "box"}); !errors.Is(err, errTooLarge) {
		t.Errorf("got %v, want %v", err, errTooLarge)
	}
}

func TestWhatAFarEndNamesCannotMeanSomethingHere(t *testing.T) {
	handoff, err := adopt[state.HandoffText](json.RawMessage(`{"session":"api"}`), origin{name: "box"})
	if err != nil || handoff.Session != "box:api" {
		t.Errorf("got a handoff for %q (%v), want one for box:api", handoff.Session, err)
	}
	pr, err := adopt[state.Check](json.RawMessage(`{"url":"https://github.com@elsewhere.example/"}`), origin{name: "box"})
	if err != nil || pr.URL != "" {
		t.Errorf("got the link %q (%v), want none", pr.URL, err)
	}
}

func TestNoSpellingOfTheFlagForwardsTheAgent(t *testing.T) {
	for _, flag := range []string{"-A", "-CA", "-Av"} {
		if _, err := dial(t.Context(), prefix{filepath.Join(t.TempDir(), "ssh"), flag, "box"}, false); err == nil || !strings.Contains(err.Error(), "never forwards") {
			t.Errorf("%s gave %v, want a refusal", flag, err)
		}
	}
}

func TestACommandToPasteRunsOnlyThere(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("its shells take other quotes")
	}
	for _, c := range []struct {
		prefix     prefix
		line, want string
	}{
		{prefix{"ssh", "-p", "2222", "box"}, "tmux attach -t %3", "ssh -t -p 2222 box 'tmux attach -t %3'"},
		{prefix{"docker", "exec", "-i", "box"}, "cd /w && go", "docker exec -it box sh -c 'cd /w && go'"},
		{prefix{"ssh", "box"}, "a'; rm x; '", ""},
		{prefix{"ssh", "box"}, "a’; rm x", ""},
		{prefix{"ssh", "box"}, "a\nrm x", ""},
		{prefix{"ssh", "box"}, "-oProxyCommand=evil", ""},
	} {
		if got := c.prefix.inTerminal(c.line); got != c.want {
			t.Errorf("%q through %s gave %q, want %q", c.line, c.prefix, got, c.want)
		}
	}
}

func TestAnUnchangedSnapshotSendsNothing(t *testing.T) {
	snap := state.Snapshot{Sessions: []state.Session{{ID: "a"}, {ID: "b"}}}
	before := partsOf(&snap)
	snap.System.RAM.Used++
	snap.Limits = []state.Limit{{UsedPercent: 1}}
	if got := before.changesTo(partsOf(&snap)); got != nil {
		t.Errorf("with only RAM and pace moved, got %+v, want nothing", got)
	}
	snap.Sessions = []state.Session{{ID: "b", Title: "new"}}
	if got := before.changesTo(partsOf(&snap)); len(got.Parts) != 1 || got.Parts["session/b"] == nil || !slices.Equal(got.Gone, []string{"session/a"}) {
		t.Errorf("got %+v, want b changed and a gone", got)
	}
}

func TestAnyNewRevisionOfTheHistoryIsSeen(t *testing.T) {
	var before view
	for _, revision := range []int{-7, -6, 0, 1} {
		after, err := before.after(&update{Parts: partsOf(&state.Snapshot{HistoryRevision: revision})}, origin{name: "box"})
		if err != nil || after.history == before.history {
			t.Errorf("the revision %d gave %q and %v, want it to differ from the last", revision, after.history, err)
		}
		before = after
	}
}

// Whatever a far end sends, all that draws a Snapshot can take it, and none of it is an escape or a process here.
func FuzzUpdates(f *testing.F) {
	const id = "0a0a0a0a-0a0a-0a0a-0a0a-0a0a0a0a0a0a"
	now := time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)
	seed, _ := json.Marshal(frame{ID: 1, Update: &update{Parts: partsOf(&state.Snapshot{
		Sessions: []state.Session{{
			ID: id, State: state.Waiting, Need: state.Need{Attention: state.Asks}, Agents: []state.Agent{{ID: "a", State: state.AgentRunning}},
			Cache: state.Cache{Phase: state.CacheExpiring, ExpiresAt: now, WorthAlert: true}, Git: state.SessionGit{Tree: state.Tree{Root: "/r"}},
			Review: state.SessionReview{Doubts: []state.TurnVerdict{{Flags: []state.Flag{{}}}}},
		}},
		Repos:       []state.Repo{{Root: "/r", PR: &state.PullRequest{}, Checks: []state.Check{{}}, News: []state.CINews{{Kind: state.NewsReply}, {Kind: state.NewsFailed}}}},
		Memory:      []state.MemorySummary{{Dir: "/m", Sessions: []string{id}, Level: state.Critical}},
		EndedDoubts: []state.EndedDoubts{{Doubts: []state.TurnVerdict{{}}}},
		System:      state.System{Leaks: []state.Leak{{Processes: []state.ProcessID{{PID: 1}}}}},
	})}})
	f.Add(string(seed) + "\n")
	f.Fuzz(func(t *testing.T, text string) {
		var sent frame
		if readValue(bufio.NewReader(strings.NewReader(text)), &sent) != nil || sent.Update == nil {
			return
		}
		v, err := view{}.after(sent.Update, origin{name: "box", prefix: prefix{"ssh", "box"}, ahead: time.Hour})
		if err != nil {
			return
		}
		snap := &state.Snapshot{EndedDoubts: v.doubts, Problems: v.problems, System: state.System{Leaks: v.leaks}}
		var joined []string
		for _, session := range v.oldestFirst() {
			if join(snap, session) {
				joined = append(joined, session.ID)
			}
		}
		mergeFolders(snap, v, joined)
		shown, err := json.Marshal([]any{snap, glance.Menu(snap, now), glance.Line(snap, now), alert.Holding(snap, config.Default(), now)})
		if err != nil || strings.Contains(strings.ReplaceAll(string(shown), `\\`, ""), `\u001b`) {
			t.Fatalf("got %s and %v, want JSON with no escape", shown, err)
		}
		snap.Machines = []state.OtherMachine{{Name: "box"}}
		if here := snap.Here(); len(here.Sessions)+len(here.Repos)+len(here.Memory)+len(here.System.Leaks)+len(here.Problems)+len(here.EndedDoubts) > 0 {
			t.Fatalf("got %+v as this machine's, want nothing", here)
		}
	})
}
