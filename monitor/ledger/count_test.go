package ledger

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

type object = scribe.Object

func TestSampleTotals(t *testing.T) {
	r := newRig(t)
	r.account = samples
	report := r.report(state.BySession)
	want := state.Tokens{Input: 1320, Output: 2894, CacheRead: 662250, CacheWrite5m: 57292, CacheWrite1h: 97783}
	if report.Total.Requests != 41 || report.Total.Tokens != want || math.Abs(*report.Total.CostUSD-1.257824875) > 1e-12 {
		t.Errorf("total %+v at $%v", report.Total, *report.Total.CostUSD)
	}
	// Session 2 includes its subagents, and the fork, 4, only its own turn.
	costs := map[byte]float64{'1': 0.1366544, '2': 0.176770375, '3': 0.1489104, '4': 0.003705, '5': 0.2590676, '6': 0.4616, '7': 0.0711171}
	for _, row := range report.Rows {
		if math.Abs(*row.CostUSD-costs[row.Key[0]]) > 1e-12 {
			t.Errorf("%s costs $%v, want $%v", row.Key, *row.CostUSD, costs[row.Key[0]])
		}
	}
	for _, by := range state.Groupings {
		if total := r.report(by).Total; total.Tokens != want {
			t.Errorf("by %s: %+v", by, total)
		}
	}
}

func TestEachResponseCountsOnceInAnyOrder(t *testing.T) {
	type piece struct {
		file string
		text []byte
	}
	later := noon.Add(time.Hour)
	for name, c := range map[string]struct {
		pieces []piece
		want   string
	}{
		"lines of one reply keep the largest count": {
			[]piece{{"p/s.jsonl", reply("a", 5, 1, nil)}, {"p/s.jsonl", reply("a", 5, 427, nil)}, {"p/s.jsonl", reply("a", 5, 3, nil)}},
			"map[s:427]",
		},
		"a copy belongs to the session that it names": {
			[]piece{{"p/f.jsonl", reply("a", 5, 7, object{"sessionId": "f", "requestSessionId": "gone"})}, {"p/s.jsonl", reply("a", 5, 7, nil)}},
			"map[gone:7]",
		},
		"or else to the oldest file's": {
			[]piece{
				{"p/a.jsonl", slices.Concat(reply("b", 5, 7, object{"sessionId": "a", "timestamp": later}), reply("c", 5, 100, object{"sessionId": "a", "timestamp": later}))},
				{"p/s.jsonl", slices.Concat(reply("a", 5, 1, nil), reply("b", 5, 7, object{"timestamp": later}))},
			},
			"map[a:100 s:8]",
		},
		"a zeroed copy is skipped": {
			[]piece{{"p/f.jsonl", reply("a", 0, 0, object{"sessionId": "f"})}, {"p/s.jsonl", reply("b", 5, 7, nil)}},
			"map[s:7]",
		},
		"a sidechain's replay yields to its parent": {
			[]piece{{"p/s/subagents/agent-x.jsonl", reply("a", 50_000, 9, object{"isSidechain": true, "requestId": "new"})}, {"p/s.jsonl", reply("a", 5, 7, nil)}},
			"map[s:7]",
		},
		"a gateway's reused id is told apart by its input": {
			[]piece{
				{"p/s.jsonl", reply("a", 5, 1, object{"requestId": nil})},
				{"p/s.jsonl", reply("a", 5, 7, object{"requestId": nil})},
				{"p/s.jsonl", reply("a", 90, 20, object{"requestId": nil})},
			},
			"map[s:27]",
		},
		"agents at any depth add to their session": {
			[]piece{{"p/s/subagents/workflows/w/agent-x.jsonl", reply("a", 5, 1, nil)}, {"p/agent-old.jsonl", reply("b", 5, 10, nil)}},
			"map[s:11]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			for range 2 {
				r := newRig(t)
				for _, p := range c.pieces {
					r.add(p.file, p.text)
					r.report(state.ByDay)
				}
				if got := outputs(r.report(state.BySession)); got != c.want {
					t.Errorf("got %s, want %s", got, c.want)
				}
				slices.Reverse(c.pieces)
			}
		})
	}
}

func TestWholeCopyBelongsToTheOlderFile(t *testing.T) {
	r := newRig(t)
	r.add("p/a.jsonl", reply("a", 5, 7, object{"sessionId": "a"}))
	r.report(state.ByDay)
	old := time.Now().Add(-time.Hour)
	must(t, os.Chtimes(r.add("p/s.jsonl", reply("a", 5, 7, nil)), old, old))
	if got := outputs(r.report(state.BySession)); got != "map[s:7]" {
		t.Fatal(got)
	}
}

func TestProjectIsTheFirstFolder(t *testing.T) {
	r := newRig(t)
	r.add("p/s/subagents/agent-x.jsonl", reply("a", 5, 1, object{"cwd": "/p/elsewhere", "timestamp": noon.Add(-time.Hour)}))
	r.report(state.ByDay)
	r.add("p/s.jsonl", slices.Concat([]byte(`{"type":"user","sessionId":"s","cwd":"/start","timestamp":"2027-01-02T12:00:00Z"}`+"\n"), reply("b", 5, 2, nil)))
	if got := outputs(r.report(state.ByProject)); got != "map[/start:3]" {
		t.Fatal(got)
	}
}

func TestUnknownModelIsNamedAndNeverFree(t *testing.T) {
	r := newRig(t)
	r.add("p/s.jsonl", slices.Concat(reply("a", 5, 7, object{"model": "claude-new-9"}), reply("b", 1_000_000, 0, nil), reply("c", 9, 9, object{"model": "<synthetic>"})))
	report := r.report(state.ByModel)
	if !slices.Equal(report.Unpriced, []string{"claude-new-9"}) || len(report.Rows) != 2 || report.Rows[1].CostUSD != nil || *report.Total.CostUSD != 2 {
		t.Fatalf("got %+v, want $2 and claude-new-9 unpriced", report)
	}
}

func TestResponseWithNoFinalCountIsALowerBound(t *testing.T) {
	r := newRig(t)
	for _, c := range []struct {
		stop    any
		partial int64
	}{{nil, 1}, {"end_turn", 0}} {
		r.add("p/s.jsonl", reply("a", 5, 1, object{"stop": c.stop}))
		r.report(state.ByDay)
		sums, err := r.Agents(t.Context(), r.scope(), "s")
		must(t, err)
		if got := Total(sums, prices); got.Partial != c.partial || got.Requests != 1 {
			t.Errorf("stop %v: %+v", c.stop, got)
		}
	}
}

func TestDaysAreLocalAcrossAChangeOfTheClocks(t *testing.T) {
	r := newRig(t)
	zone, err := time.LoadLocation("America/New_York")
	must(t, err)
	for i, at := range []string{"2026-11-01T03:59:59Z", "2026-11-01T04:00:00Z", "2026-11-02T04:59:59Z", "2026-11-02T05:00:00Z"} {
		r.add("p/s.jsonl", reply(at, 5, int(math.Pow10(i)), object{"timestamp": at}))
	}
	now, day := noon.In(zone), func(d int) time.Time { return time.Date(2026, 11, d, 0, 0, 0, 0, zone) }
	for want, query := range map[string]state.UsageQuery{
		"map[2026-10-31:1 2026-11-01:110 2026-11-02:1000]": {By: state.ByDay},
		"map[2026-10-26:111 2026-11-02:1000]":              {By: state.ByWeek},
		"map[2026-10:1 2026-11:1110 2026-12:0 2027-01:0]":  {By: state.ByMonth, Fill: true},
		"map[s:110]": {By: state.BySession, Filter: state.Filter{Since: day(1), Until: day(2)}},
	} {
		if got := outputs(r.query(r.scope(), query, now)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestHistoryOutlivesItsFilesAndHoldsNoText(t *testing.T) {
	r := newRig(t)
	must(t, os.CopyFS(r.account, os.DirFS(samples)))
	before := r.report(state.BySession)
	must(t, os.RemoveAll(filepath.Join(r.account, "projects")))
	r.Close()
	if diff := cmp.Diff(before, r.report(state.BySession)); diff != "" {
		t.Error(diff)
	}
	r.Close()
	stored, err := os.ReadFile(r.path)
	must(t, err)
	for _, text := range []string{"cart tests", "All tests pass", "cart tax fix", "Map the modules"} {
		if bytes.Contains(stored, []byte(text)) {
			t.Errorf("the ledger holds %q", text)
		}
	}
}

func TestAnswersCoverOnlyTheFoldersInScope(t *testing.T) {
	r := newRig(t)
	first := r.account
	r.add("p/s.jsonl", slices.Concat(reply("shared", 5, 1, nil), reply("a", 5, 10, nil)))
	r.account += "-copy"
	r.add("p/s.jsonl", slices.Concat(reply("shared", 5, 1, nil), reply("b", 5, 100, nil)))
	for _, c := range []struct {
		scope Scope
		want  int64
	}{
		{Scope{Accounts: []string{first}, Standing: true}, 11},
		{Scope{Accounts: []string{r.account}}, 101},
		{Scope{Accounts: []string{first, r.account}}, 111},
		{Scope{Standing: true}, 11}, // The usual folder has gone, and the other was only ever named.
	} {
		if got := r.query(c.scope, state.UsageQuery{By: state.ByDay}, noon).Total.Output; got != c.want {
			t.Errorf("%+v: %d, want %d", c.scope, got, c.want)
		}
	}
}

func TestColdRewritesAndTheirCauses(t *testing.T) {
	r := newRig(t)
	s := scribe.New(r.account, "/p", "s", noon)
	s.Context = 100_000
	for _, step := range []func(){func() {}, func() { s.Wait(59 * time.Minute) }, func() { s.Wait(61 * time.Minute) }, func() { s.Model = "claude-opus-5-5" }, func() { s.Compact(3000) }, func() {}} {
		step()
		s.Say("ok")
		must(t, s.Flush())
		r.report(state.ByDay)
	}
	rewrites, err := r.Rewrites(t.Context(), r.scope(), s.Session)
	must(t, err)
	var got []state.Cause
	for _, rewrite := range rewrites {
		got = append(got, rewrite.Cause)
	}
	if want := []state.Cause{state.CausePause, state.CauseModel, state.CauseCompaction}; !slices.Equal(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func TestSideRequestCountsOnce(t *testing.T) {
	r := newRig(t)
	r.add("p/s.jsonl", reply("a", 5, 7, nil))
	side := client.SideRequest{ID: "1", Account: r.account, Session: "s", Model: "claude-opus-5-5", At: noon, Tokens: state.Tokens{Output: 40}}
	for range 2 {
		must(t, r.AddSide(t.Context(), []client.SideRequest{side}))
	}
	if got := outputs(r.report(state.ByProject)); got != "map[/p:47]" {
		t.Fatal(got)
	}
}

func TestAnyCutIntoAppendsAndRestartsGivesTheSameLedger(t *testing.T) {
	whole := newRig(t)
	whole.account = samples
	slots := func(r *rig) []Sum {
		r.report(state.ByDay)
		sums, err := r.Slots(t.Context(), r.scope(), time.Time{})
		must(r.t, err)
		slices.SortStableFunc(sums, func(a, b Sum) int {
			return strings.Compare(a.Session+a.Agent+a.Class.Model, b.Session+b.Agent+b.Class.Model)
		})
		return sums
	}
	want := slots(whole)
	files, _ := new(claude.Client).List(t.Context(), samples)
	slices.SortFunc(files, func(a, b client.File) int { return strings.Compare(a.Path, b.Path) })

	rapid.Check(t, func(rt *rapid.T) {
		r := rigIn(rt, t.TempDir())
		defer r.Close()
		left := map[string][]byte{}
		var names []string
		for _, file := range files {
			name, _ := filepath.Rel(claude.ProjectsDir(samples), file.Path)
			text, err := os.ReadFile(file.Path)
			must(rt, err)
			left[name], names = text, append(names, name)
		}
		for range rapid.IntRange(1, 12).Draw(rt, "appends") {
			name := rapid.SampledFrom(names).Draw(rt, "file")
			cut := len(left[name]) * rapid.IntRange(0, 1000).Draw(rt, "thousandths") / 1000
			r.add(name, left[name][:cut])
			left[name] = left[name][cut:]
			if r.report(state.ByDay); rapid.IntRange(0, 3).Draw(rt, "restart") == 3 {
				r.Close()
			}
		}
		for name, rest := range left {
			r.add(name, rest)
		}
		if diff := cmp.Diff(want, slots(r)); diff != "" {
			rt.Fatal(diff)
		}
	})
}
