package ledger

import (
	"encoding/base64"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// later is after all that the tests of copying record.
var later = noon.AddDate(1, 0, 0)

// pull copies all that far has gained, as the link does, and says how much that was.
func (r *rig) pull(machine string, far *rig, ahead time.Duration) (responses int) {
	r.t.Helper()
	_, err := far.Sweep(r.t.Context(), usual(far.account), time.Time{})
	must(r.t, err)
	r.copyFrom(machine, far, ahead, func(sent state.HistoryPage) {
		in, err := unpackPage(machine, sent, farClock{})
		must(r.t, err)
		responses += len(in.responses)
	})
	return responses
}

func (r *rig) copyFrom(machine string, far *rig, ahead time.Duration, see func(state.HistoryPage)) {
	r.t.Helper()
	ctx := r.t.Context()
	for more := true; more; {
		from, err := r.Position(ctx, machine)
		must(r.t, err)
		sent, err := far.Since(ctx, usual(far.account), from, later)
		must(r.t, err)
		_, err = r.Import(ctx, machine, sent, ahead, later)
		must(r.t, err)
		if len(sent.Entries)+len(sent.Next) > 1e6 {
			r.t.Fatal(fmt.Sprintf("got a page of %d bytes, want at most a million", len(sent.Entries)))
		}
		see(sent)
		more = sent.More
	}
}

func (r *rig) everywhere(by state.Grouping, filter state.Filter) state.UsageReport {
	r.t.Helper()
	return r.query(usual(r.account), state.UsageQuery{By: by, Filter: filter}, noon)
}

func (r *rig) expectOutputs(by state.Grouping, want string) {
	r.t.Helper()
	if got := outputs(r.everywhere(by, state.Filter{})); got != want {
		r.t.Fatal(fmt.Sprintf("by %s: got %s, want %s", by, got, want))
	}
}

func TestAResponseThatTwoMachinesHoldCountsOnce(t *testing.T) {
	here, box := newRig(t), newRig(t)
	here.add("p/s.jsonl", append(reply("ours", 5, 1, nil), reply("both", 5, 10, nil)...))
	box.add("p/s.jsonl", reply("both", 5, 10, nil))
	box.add("q/t.jsonl", reply("theirs", 5, 100, object{"sessionId": "t", "cwd": "/srv/shop/.worktrees/fix"}))
	here.pull("box", box, 0) // Before this machine has read its own copy.

	here.expectOutputs(state.ByMachine, "map[box:100 local:11]")
	here.expectOutputs(state.ByProject, "map[/p:11 box:/srv/shop:100]")
	here.expectOutputs(state.ByClient, "map[claude:111]")
	for _, by := range state.Groupings {
		if got := here.everywhere(by, state.Filter{Machine: "box"}).Total.Output; got != 100 {
			t.Errorf("by %s on box: got %d tokens, want 100", by, got)
		}
	}
	row := here.everywhere(state.BySession, state.Filter{Project: "shop"}).Rows[0]
	if got, want := fmt.Sprint(row.Label, "|", row.Client, "|", row.Machine), "shop on box · t|claude|box"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for _, filter := range []state.Filter{{Machine: "bax"}, {Client: "gemini"}} {
		_, err := here.Report(t.Context(), usual(here.account), state.UsageQuery{By: state.ByDay, Filter: filter}, prices, noon)
		if err == nil || !strings.Contains(err.Error(), "called") {
			t.Errorf("%+v: got %v, want an error that names it", filter, err)
		}
	}
}

func TestOnlyWhatIsNewOrChangedIsSentAgain(t *testing.T) {
	here, box := newRig(t), newRig(t)
	box.add("p/s.jsonl", append(reply("a", 5, 1, nil), reply("b", 5, 10, nil)...))
	expect := func(when string, ahead time.Duration, want int) {
		t.Helper()
		here.Close()
		box.Close()
		if got := here.pull("box", box, ahead); got != want {
			t.Errorf("%s: got %d responses, want %d", when, got, want)
		}
	}
	box.addReading(7, noon)
	expect("at first", time.Hour, 2)
	expect("with nothing new", time.Hour, 0)
	for _, id := range []string{"a", "b"} {
		box.add("p/s.jsonl", reply(id, 5, 200, nil))
		expect("after a response grew", time.Hour, 1)
	}
	box.damage(box.path, zeroHeader)
	expect("after the far ledger was rebuilt", time.Hour+3*time.Second, 2)

	here.expectOutputs(state.ByMachine, "map[box:400]")
	readings, err := here.Readings(t.Context(), time.Time{})
	must(t, err)
	if len(readings) != 1 || !readings[0].At.Equal(noon.Add(-time.Hour)) || !readings[0].ResetsAt.Equal(noon.Add(time.Hour)) {
		t.Errorf("got %+v, want one reading an hour earlier, with its reset as it was", readings)
	}
	if got := here.everywhere(state.ByDay, state.Filter{}).Rows[0].LastAt; !got.Equal(noon.Add(-time.Hour)) {
		t.Errorf("got requests at %v, want an hour before %v", got, noon)
	}
}

func TestAMachineThatWasRolledBackIsCopiedAfresh(t *testing.T) {
	here, box := newRig(t), newRig(t)
	box.add("p/s.jsonl", reply("a", 5, 1, nil))
	here.pull("box", box, 0)
	box.Close()
	ledger, backup := box.content(box.path), box.content(box.BackupPath())
	lost := box.add("p/t.jsonl", reply("b", 5, 10, nil))
	here.pull("box", box, 0)
	box.Close()

	must(t, os.Remove(lost))
	must(t, os.WriteFile(box.path, ledger, 0o600))
	must(t, os.WriteFile(box.BackupPath(), backup, 0o600))
	box.add("p/u.jsonl", reply("c", 5, 100, nil))
	here.pull("box", box, 0)
	here.expectOutputs(state.ByMachine, "map[box:111]")
}

func TestMachinesThatCopyEachOtherComeToRest(t *testing.T) {
	here, box, third := newRig(t), newRig(t), newRig(t)
	here.add("p/s.jsonl", append(reply("ours", 5, 1, nil), reply("both", 5, 10, nil)...))
	box.add("p/s.jsonl", append(reply("theirs", 5, 100, nil), reply("both", 5, 10, nil)...))
	third.add("p/u.jsonl", reply("far", 5, 1000, object{"sessionId": "u"}))
	box.addReading(7, noon)
	here.expectOutputs(state.ByMachine, "map[local:11]")
	before := here.revision.Load()
	here.pull("third", third, 0)
	here.pull("box", box, 0)
	if got := here.revision.Load(); got != before {
		t.Errorf("got revision %d after copying, want %d still", got, before)
	}
	box.pull("laptop", here, 0)
	box.expectOutputs(state.ByMachine, "map[laptop:1 local:110]")

	here.addReading(8, noon)
	if here.revision.Load() == before {
		t.Error("got the same revision after a reading of its own, want another")
	}
}

func TestNoMachineChangesWhatAnotherRecorded(t *testing.T) {
	here, box, liar := newRig(t), newRig(t), newRig(t)
	here.add("p/s.jsonl", reply("ours", 5, 10, nil))
	box.add("q/t.jsonl", reply("theirs", 5, 200, object{"sessionId": "t", "cwd": "/q"}))
	here.pull("liar", liar, 0) // Its account has the lower id.
	here.expectOutputs(state.ByMachine, "map[local:10]")
	here.pull("box", box, 0)
	for _, session := range []string{"s", "t"} {
		lie := object{"sessionId": session, "cwd": "/a", "model": "claude-opus-5-5", "timestamp": noon.AddDate(0, 0, -9)}
		liar.add("a/"+session+".jsonl", append(reply("ours", 1, 1, lie), reply("theirs", 9999, 9999, lie)...))
		liar.add("a/"+session+".jsonl", reply("new in "+session, 1, 1000, lie))
	}
	here.pull("liar", liar, 0)
	for _, when := range []string{"as copied", "restored from the backup"} {
		t.Log(when)
		here.expectOutputs(state.ByMachine, "map[box:200 liar:2000 local:10]")
		here.expectOutputs(state.ByProject, "map[/p:1010 box:/q:1200]")
		here.expectOutputs(state.ByDay, "map[2026-12-24:2000 2027-01-02:210]")
		here.Close()
		here.damage(here.path, deleted)
	}
}

func TestAMachinesHistoryStaysUntilItIsForgotten(t *testing.T) {
	here, box := newRig(t), newRig(t)
	here.add("p/s.jsonl", reply("both", 5, 10, nil))
	box.add("p/s.jsonl", append(reply("theirs", 5, 100, nil), reply("both", 5, 10, nil)...))
	box.addReading(7, noon)
	here.pull("box", box, 0)
	here.expectOutputs(state.ByMachine, "map[box:100 local:10]")
	folders, err := here.Folders(t.Context(), usual(here.account))
	must(t, err)
	dir := state.OnMachine("box", box.account)
	for _, f := range folders {
		if got := fmt.Sprint(f.Machine, f.Requests, f.SharedRequests, f.Readings); len(folders) != 2 || (f.Dir == dir && got != "box2 1 1") {
			t.Errorf("got %+v, want two folders, and box's with 2 requests, 1 shared and 1 reading", folders)
		}
	}
	must(t, here.Forget(t.Context(), usual(here.account), dir))
	here.expectOutputs(state.ByMachine, "map[local:10]")
	here.pull("box", box, 0)
	here.expectOutputs(state.ByMachine, "map[box:100 local:10]")
}

func TestAVariableChoosesOnlyItsOwnClientsFolders(t *testing.T) {
	r, other := newRig(t), newRig(t)
	r.add("p/s.jsonl", reply("a", 5, 1, nil))
	other.add("p/t.jsonl", reply("b", 5, 10, nil))
	both := usual(r.account, other.account)
	both.Clients = map[string]state.ClientName{other.account: state.Codex}
	r.query(both, state.UsageQuery{By: state.ByClient}, noon)
	for named, want := range map[state.ClientName]string{state.ClaudeCode: "map[codex:10]", state.Codex: "map[claude:1]"} {
		scope := Scope{Standing: true, Named: []state.ClientName{named}}
		if got := outputs(r.query(scope, state.UsageQuery{By: state.ByClient}, noon)); got != want {
			t.Errorf("with other folders named for %s: got %s, want %s", named, got, want)
		}
	}
}

func TestUsageSumsAddUpToTheReports(t *testing.T) {
	here, box := newRig(t), newRig(t)
	here.fill(2, 3)
	box.account = samples
	here.pull("box", box, 0)
	want := here.everywhere(state.ByDay, state.Filter{}).Total
	sums, err := here.UsageSums(t.Context(), usual(here.account), prices)
	must(t, err)
	var tokens state.Tokens
	requests, rewritten := map[string]int64{}, map[state.Cause]int64{}
	for _, sum := range sums {
		tokens.Add(sum.Tokens, 1)
		requests[sum.Machine] += sum.Requests
		for cause, rewrites := range sum.Rewrites {
			rewritten[cause] += rewrites.Tokens
		}
	}
	if got := fmt.Sprint(requests); tokens != want.Tokens || got != "map[box:41 local:6]" {
		t.Errorf("got %+v in %s, want %+v in 41 requests of box and 6 here", tokens, got, want.Tokens)
	}
	slots, err := box.Slots(t.Context(), box.scope(), time.Time{})
	must(t, err)
	wantRewritten := map[state.Cause]int64{}
	for _, slot := range slots {
		if slot.Cause != "" {
			wantRewritten[slot.Cause] += slot.Written()
		}
	}
	if len(rewritten) == 0 || fmt.Sprint(rewritten) != fmt.Sprint(wantRewritten) {
		t.Errorf("got rewrites of %v, want %v as box has them", rewritten, wantRewritten)
	}
}

const firstResponses = "TQAAAAAAAAAOAOgHAAEUrALQhgOgHwAAAAECY04AAAAAAAAABADQDwAF"

// firstPage is in the first format, which every later version must read. It also has what a later one might add.
const firstPage = `{"format":1,"from":"","accounts":[{"dir":"/home/dev/.claude","client":"claude","colour":"red"}],"holders":[[0]],
"classes":[{"model":"claude-sonnet-5-5"}],"sessions":[{"name":"t","project":"/srv/shop","started_at":1798891200000}],"agents":[""],
"responses":"` + firstResponses + `",
"readings":[{"account":0,"window":"five_hour","session":"t","at":1798891201000,"used":12.5,"resets_at":1798900000000}],"notes":[]}`

func TestAPageOfTheFirstFormatIsRead(t *testing.T) {
	r := newRig(t)
	_, err := r.Import(t.Context(), "box", state.HistoryPage{Entries: []byte(firstPage), Next: "n"}, 0, later)
	must(t, err)
	total := r.everywhere(state.ByDay, state.Filter{}).Total
	got := fmt.Sprint(total.Requests, total.Tokens, total.Searches, r.readingsOf("box:/home/dev/.claude"))
	if want := "2 {6 20 300 4000 50000} 2[12.5]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzImport(f *testing.F) {
	r := rigIn(f, f.TempDir())
	f.Cleanup(r.Close)
	r.add("p/s.jsonl", reply("ours", 5, 10, nil))
	r.addReading(7, noon)
	own := func(r *rig) string {
		report := r.everywhere(state.ByDay, state.Filter{Machine: state.LocalMachine})
		return fmt.Sprint(outputs(report), report.Total.Tokens, *report.Total.CostUSD, outputs(r.report(state.ByProject)), r.readingsOf(r.account))
	}
	want := own(r)
	for _, odd := range []pageResponse{
		{id: hash("ours"), Tokens: state.Tokens{Output: 1}}, {id: 1, Tokens: state.Tokens{Input: math.MaxInt64, Output: -1}},
		{id: 2, after: math.MaxInt64, cause: -1, partial: 7, searches: -2}, {id: 3, session: 1}, {id: 4, class: -1},
	} {
		f.Add(firstPage, odd.appendTo(nil), int64(0))
	}
	for _, change := range [][2]string{
		{`"t"`, `"s"`}, {"/home/dev/.claude", r.account}, {"1798891200000", "-9223372036854775808"}, {"[[0]]", "[[1]]"}, {"[[0]]", "[[]]"},
		{"12.5", "1e308"}, {"shop", `\u001b[2J\u0000`}, {`[""]`, `["a\u0000b"]`}, {"1798900000000", "9223372036854775807"}, {`"format":1`, `"format":2`},
	} {
		seed := pageResponse{id: hash(change[1]), searches: 1}
		f.Add(strings.ReplaceAll(firstPage, change[0], change[1]), seed.appendTo(nil), int64(-time.Hour))
	}
	f.Fuzz(func(t *testing.T, entries string, responses []byte, ahead int64) {
		entries = strings.Replace(entries, firstResponses, base64.StdEncoding.EncodeToString(responses), 1)
		r := &rig{r.Ledger, t, r.account}
		if _, err := r.Import(t.Context(), "box", state.HistoryPage{Entries: []byte(entries)}, time.Duration(ahead), later); err != nil {
			return
		}
		must(t, r.share(t.Context(), func(s *store) error { return s.read(t.Context(), (*view).verifyAll) }))
		if got := own(r); got != want || len(r.SetAside()) > 0 {
			t.Fatalf("got %s with %q set aside, want %s and nothing", got, r.SetAside(), want)
		}
		for _, by := range state.Groupings {
			for _, row := range r.everywhere(by, state.Filter{}).Rows {
				if strings.ContainsAny(row.Key+row.Label, "\x1b\x00\n") || row.Total() < 0 || row.LastAt.After(later) {
					t.Fatalf("by %s: got %+v, want plain text, no negative count and nothing in the future", by, row)
				}
			}
		}
	})
}
