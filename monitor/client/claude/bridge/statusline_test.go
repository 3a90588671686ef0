package bridge

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/sjson"

	"github.com/pitwall-tray/pitwall/monitor/config"
)

// sampleRequest is when the sample's last request was made.
var sampleRequest = time.Unix(1798869438, 0).Add(-time.Hour)

// input is the real sample for a session, with pairs of a path and a value changed. Nil deletes.
func (d *desk) input(session string, changes ...any) []byte {
	text, err := os.ReadFile("../../../../testdata/statusline.json")
	d.must(err)
	changes = append(changes, "session_id", session, "transcript_path", filepath.Join(d.account, "projects", "p", session+".jsonl"))
	for i := 0; i < len(changes); i += 2 {
		path, _ := changes[i].(string)
		if changes[i+1] == nil {
			text, err = sjson.DeleteBytes(text, path)
		} else {
			text, err = sjson.SetBytes(text, path, changes[i+1])
		}
		d.must(err)
	}
	return text
}

func (d *desk) line(after time.Duration, input []byte) string {
	d.t.Helper()
	status, err := d.Record(input, sampleRequest.Add(after))
	d.must(err)
	return status.Line(config.Default(), sampleRequest.Add(after))
}

// reply is the input after a response to a request made that long after the sample's.
func (d *desk) reply(session string, after time.Duration, percent float64) []byte {
	return d.input(session, "prompt_id", after.String(), "cost.total_api_duration_ms", int(after.Seconds()),
		"prompt_cache.expires_at", sampleRequest.Add(after+time.Hour).Unix(), "rate_limits.five_hour.used_percentage", percent)
}

func TestStatusLineText(t *testing.T) {
	for after, want := range map[time.Duration]string{
		19 * time.Minute: "● cache warm 41m │ ctx 15k │ rewrite ≈ $0.06 │ 5h 25% · wk 41% │ session $0.14",
		57 * time.Minute: "◐ cache expiring 3m │ ctx 15k │ rewrite ≈ $0.06 │ 5h 25% · wk 41% │ session $0.14",
		4 * time.Hour:    "○ cache cold │ ctx 15k │ rewrite ≈ $0.06 │ wk 41% │ session $0.14",
	} {
		if d := newDesk(t); d.line(after, d.input("a")) != want {
			t.Errorf("after %v:\n got %s\nwant %s", after, d.line(after, d.input("a")), want)
		}
	}
}

// An idle session that redraws must not overwrite a newer reading with its old one.
func TestIdleRedrawIsNoReading(t *testing.T) {
	d := newDesk(t)
	d.line(time.Minute, d.input("idle"))
	d.line(10*time.Minute, d.reply("busy", 10*time.Minute, 40))
	path := d.path("reports", "idle"+lightSuffix)
	long := time.Now().Add(-time.Hour).Truncate(time.Second)
	d.must(os.Chtimes(path, long, long))

	line := d.line(20*time.Minute, d.input("idle"))
	reports := d.Reports(nil)
	if newest := reports.Newest(d.account); newest.Session != "busy" || !strings.Contains(line, "5h 40%") || !reports["idle"+lightSuffix].WrittenAt.Equal(long) {
		t.Errorf("the newest is %+v, and the idle session shows %q; want the busy session's 40%%, and the idle one's report unwritten", newest, line)
	}
	// Its next turn is measured from the newer reading, not from its own.
	if line := d.line(30*time.Minute, d.reply("idle", 30*time.Minute, 43)); !strings.Contains(line, "5h 43% (+3%)") {
		t.Errorf("after its turn it shows %q, want 5h 43%% (+3%%)", line)
	}
}

func TestOnlyAFreshReplyWithoutLimitsMeansAnAPIKey(t *testing.T) {
	d := newDesk(t)
	d.line(0, d.input("a", "rate_limits", nil, "prompt_cache", nil, "cost.total_api_duration_ms", 0))
	d.line(time.Minute, d.input("a", "rate_limits", nil, "prompt_cache", nil)) // Resumed.
	if newest := d.Reports(nil).Newest(d.account); newest != nil {
		t.Errorf("a resumed session counts as a reply: %+v, want none", newest)
	}
	d.line(time.Minute, d.input("a", "rate_limits", nil, "cost.total_api_duration_ms", 9000))
	if newest := d.Reports(nil).Newest(d.account); newest == nil || len(newest.Limits) > 0 {
		t.Errorf("the reply gives %+v, want a report with no limits", newest)
	}
}

func FuzzStatusLine(f *testing.F) {
	d := newDesk(f)
	f.Add(d.input("../../escape", "model.id", "\x1b]0;x\a", "rate_limits.seven_day.resets_at", 1e30))
	f.Add([]byte(`{"rate_limits": [1], "prompt_cache": {"ttl": "-1h", "expires_at": 1}}`))
	f.Add([]byte("not JSON"))
	f.Fuzz(func(t *testing.T, input []byte) {
		status, err := d.Record(input, sampleRequest)
		if status == nil && err == nil || status != nil && status.Line(config.Default(), sampleRequest) == "" {
			t.Error("neither a line nor an error, want one of them")
		}
		if beside, _ := os.ReadDir(filepath.Dir(string(d.Folder))); len(beside) > 3 {
			t.Errorf("it wrote outside its folder: %v, want nothing new there", beside)
		}
	})
}

func BenchmarkStatusLine(b *testing.B) {
	d := newDesk(b)
	inputs := [][]byte{d.reply("a", time.Minute, 30), d.reply("a", 2*time.Minute, 31)}
	for i := 0; b.Loop(); i++ {
		d.line(2*time.Minute+time.Duration(i), inputs[i%2])
	}
}

func TestLineFollowsNewResponsesAfterTheClockIsSetBack(t *testing.T) {
	d := newDesk(t)
	d.line(2*time.Hour, d.reply("a", 2*time.Hour, 10))
	if got := d.line(time.Hour, d.reply("b", time.Hour, 92)); !strings.Contains(got, "5h 92%") {
		t.Errorf("the line is %q, want 92%%", got)
	}
}

func TestASessionsFirstLineDeletesReportsThatAreTooOldToTellAnything(t *testing.T) {
	d := newDesk(t)
	for name, age := range map[string]time.Duration{"old": 9 * 24 * time.Hour, "young": 6 * 24 * time.Hour} {
		d.write(d.path("reports", name+lightSuffix), "{}")
		d.must(os.Chtimes(d.path("reports", name+lightSuffix), sampleRequest, sampleRequest.Add(-age)))
	}
	d.line(0, d.input("a"))
	if old, young := exists(d.path("reports", "old"+lightSuffix)), exists(d.path("reports", "young"+lightSuffix)); old || !young {
		t.Errorf("the old report stays: %t, and the young one: %t; want only the young", old, young)
	}
}
