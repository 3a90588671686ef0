package bridge

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

func (d *desk) report(session, account string) Report {
	return Report{Session: session, Transcript: filepath.Join(account, "projects", "p", session+".jsonl")}
}

func (d *desk) files() (names []string) {
	d.must(fs.WalkDir(os.DirFS(string(d.Folder)), ".", func(name string, _ fs.DirEntry, err error) error {
		if strings.Contains(name, "/") {
			names = append(names, name)
		}
		return err
	}))
	return names
}

func TestHalfWrittenReportKeepsTheLastOne(t *testing.T) {
	d := newDesk(t)
	report := d.report("a", d.account)
	report.Categories = []state.Category{{Name: "\x1b[31mMessages"}}
	d.must(d.Tell(report))
	known := d.Reports(nil)
	d.write(d.path("reports", "a.json"), `{"session": "a", "mod`)
	got := d.Reports(known).Of("a", time.Time{})
	if got == nil || got.Account != d.account || got.Categories[0].Name != "Messages" {
		t.Errorf("got %+v, want this account's report, with the category Messages", got)
	}
	if known.Of("a", time.Now().Add(time.Hour)) != nil {
		t.Error("a resumed session is taken to have its forerunner's mod, want no report")
	}
}

func TestFolderStaysFlat(t *testing.T) {
	d := newDesk(t)
	for _, report := range []Report{d.report("live", d.account), d.report("ended", d.account), d.report("foreign", t.TempDir())} {
		d.must(d.Tell(report))
	}
	for _, name := range []string{"reports/damaged.json", "inbox/ended/1.order", "inbox/ended/1.result", "recaps/ended.json"} {
		d.write(d.path(name), "{")
	}
	for _, step := range []struct {
		after time.Duration
		left  []string
	}{
		{time.Minute, d.files()},
		{2 * time.Hour, []string{"recaps/ended.json", "reports/damaged.json", "reports/foreign.json", "reports/live.json"}},
		{31 * 24 * time.Hour, []string{"reports/live.json"}},
	} {
		d.Sweep(time.Now().Add(step.after), d.Reports(nil), []string{d.account}, map[string]bool{"live": true})
		if !slices.Equal(d.files(), step.left) {
			t.Errorf("after %v it holds %q, want %q", step.after, d.files(), step.left)
		}
	}
}

func TestSideRequestStaysUntilItIsRecorded(t *testing.T) {
	d := newDesk(t)
	d.write(d.path("spent", "1.json"), `{"session": "a", "at": "`+time.Now().Format(time.RFC3339)+`", "tokens": {"output": 7}}`)
	d.write(d.path("spent", "2.json"), `{"session": "a", "at`)
	for _, step := range []struct {
		leaveRecent bool
		err         error
		left        int
	}{{true, nil, 2}, {false, errors.New("disk full"), 2}, {false, nil, 1}} {
		var got []client.SideRequest
		err := d.Spent(t.Context(), step.leaveRecent, func(_ context.Context, spent []client.SideRequest) error { got = spent; return step.err })
		if !errors.Is(err, step.err) || len(got) != 1 || got[0].ID != "1.json" || got[0].Tokens.Output != 7 || len(d.files()) != step.left {
			t.Errorf("%+v: %v, %+v, %q; want the step's error and files, and one request of 7 output tokens", step, err, got, d.files())
		}
	}
}

func TestCancelledOrderIsNeverRun(t *testing.T) {
	d := newDesk(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := d.Send(ctx, "a", Order{Kind: Compact}, func() bool { return true }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want %v", err, context.Canceled)
	}
	d.must(d.Answer("a", func(order Order) Result { t.Errorf("%+v was run", order); return Result{} }))
}

func TestRecapKeepsAllOfTheAnswer(t *testing.T) {
	recap := ParseRecap("Sure.\n**What you asked:** A cart.\n## 2. what was done\nWrote: it.\n\nTwice.\nIn one sentence: Fine.")
	want := []state.RecapSection{
		{Heading: "What you asked", Text: "A cart."},
		{Heading: "What was done", Text: "Sure.\nWrote: it.\n\nTwice."},
		{Heading: "In one sentence", Text: "Fine."},
	}
	if !slices.Equal(recap.Sections, want) {
		t.Errorf("got %q, want %q", recap.Sections, want)
	}
}

// A command reads every report that has come since the last sweep.
func BenchmarkThousandReports(b *testing.B) {
	d := newDesk(b)
	for i := range 1000 {
		d.write(d.path("reports", time.Duration(i).String()+".json"), `{"session": "a", "transcript": "/a/projects/p/a.jsonl", "responded_at": "2027-01-02T03:04:05Z",
			"limits": [{"window": "five_hour", "used_percent": 5}], "model": "claude-opus-5-5", "categories": [{"name": "System prompt"}, {"name": "Messages"}]}`)
	}
	for b.Loop() {
		d.Reports(nil)
	}
}
