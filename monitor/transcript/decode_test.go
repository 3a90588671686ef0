package transcript

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestKinds(t *testing.T) {
	user := func(content string) string { return `{"type":"user","message":{"content":` + content + `}}` }
	for _, c := range []struct {
		line string
		kind Kind
		text string
	}{
		{user(`"Fix it"`), Prompt, "Fix it"},
		{user(`[{"type":"image"},{"type":"text","text":"<b>Look</b>"}]`), Prompt, "<b>Look</b>"},
		{user(`"half a pair \ud83d"`), Prompt, "half a pair \ufffd"},
		{`{"type":"user","isMeta":true,"message":{"content":"Caveat"}}`, Other, ""},
		{`{"type":"user","isCompactSummary":true,"message":{"content":"Summary"}}`, Other, ""},
		{user(`"<command-name>/model</command-name>\n<command-args>opus</command-args>"`), Command, "/model opus"},
		{user(`"<local-command-stdout>Set model to \u001b[1mOpus 5.5 (default)\u001b[22m</local-command-stdout>"`), ModelSet, "claude-opus-5-5"},
		{user(`"<local-command-stdout>Compacted</local-command-stdout>"`), CommandOutput, "Compacted"},
		{user(`[{"type":"text","text":"[Request interrupted by user for tool use]"}]`), Interrupt, ""},
		{`{"type":"custom-title","customTitle":"tax"}`, Title, "tax"},
		{`{ "message" : { "content" : [ { "text" : "spaced", "type" : "text" } ] } , "type" : "user" }`, Prompt, "spaced"},
		{`{"type":"from-the-future","message":7,"id":[1],"cwd":{}}`, Other, ""},
		{`{"type":"progress","data":{"message":{"type":"assistant","message":{"usage":{"input_tokens":5}}}}}`, Other, ""},
	} {
		r, err := Decode([]byte(c.line))
		if err != nil || r.Kind != c.kind || r.Text != c.text {
			t.Errorf("%s: got %+v, %v; want kind %d and %q", c.line, r, err, c.kind, c.text)
		}
	}
}

func TestLinesThatWouldMiscountAreErrors(t *testing.T) {
	for _, line := range []string{
		`{"type":"assistant","message":{"usage":{"input_tokens":-5}}}`,
		`{"type":"assistant","message":{"usage":{"input_tokens":9000000000000000000}}}`,
		`{"type":"assistant","message":{"usage":{"input_tokens":"5"}}}`,
		`{"type":"assistant","message":{"usage":{"input_tokens":5}}`,
		`{"type":"assistant","message":{"usage":{"input_tokens":5}}}{"type":"user"}`,
		`{"type":"assistant","a":` + strings.Repeat("[", 1<<20) + `,"message":{"usage":{"input_tokens":5}}}`,
	} {
		for _, decode := range []func([]byte) (*Record, error){Decode, DecodeBilled} {
			if r, err := decode([]byte(line)); err == nil {
				t.Errorf("%.80s: got %+v", line, r)
			}
		}
	}
}

func TestCacheWritesWithNoSplitAreFiveMinuteOnes(t *testing.T) {
	r, err := Decode([]byte(`{"type":"assistant","message":{"usage":{"cache_creation_input_tokens":70}}}`))
	if err != nil || r.Response.Tokens != (state.Tokens{CacheWrite5m: 70}) || r.Response.Lifetime != 5*time.Minute {
		t.Fatalf("got %+v, %v", r.Response, err)
	}
}

// agree checks that the ledger's prefilter and reader see what the full reader sees.
func agree(t *testing.T, line []byte) {
	full, err := Decode(line)
	billed, billedErr := DecodeBilled(line)
	if err != nil || full.Kind != Reply || full.Response.Tokens.Total() == 0 {
		return
	}
	for _, use := range full.Uses {
		use.Input()
	}
	if full.Response.Effort = ""; billedErr != nil || !reflect.DeepEqual(full.Response, billed.Response) {
		t.Fatalf("%s: the ledger reads %+v, %v; want %+v", line, billed, billedErr, full.Response)
	}
}

func sampleLines(t testing.TB) (lines [][]byte) {
	files, _ := List(t.Context(), []string{"../../testdata/claude-home"})
	for _, file := range files {
		text, err := os.ReadFile(file.Path)
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, bytes.Split(bytes.TrimSpace(text), []byte("\n"))...)
	}
	return lines
}

func TestPrefilterKeepsAllThatIsBilled(t *testing.T) {
	replies := 0
	for _, line := range sampleLines(t) {
		r, err := Decode(line)
		if err != nil {
			t.Fatal(err)
		}
		if (r.Kind == Reply || r.Kind == Request || r.Kind == Compaction || r.Kind == Failure) && (!MayBill(line) || NeverBills(line)) || r.Kind != Other && Bulky(line) {
			t.Errorf("dropped %s", line)
		}
		if r.Kind == Reply {
			replies++
		}
	}
	if replies != 60 {
		t.Errorf("%d reply lines, want 60", replies)
	}
}

func TestOnlyARecordsOwnTypeRulesItOut(t *testing.T) {
	for line, want := range map[string]bool{
		`{"type":"user","message":{}}`:                              true,
		`{"userType":"external","type":"progress"}`:                 true,
		`{"message":{"id":"a","type":"user"},"type":"assistant"}`:   false,
		`{"cwd":"x,\"type\":\"user\"","type":"assistant"}`:          false,
		`{"subtype":"user","a\"type":"user", "type" : "assistant"}`: false,
	} {
		if NeverBills([]byte(line)) != want {
			t.Errorf("%s: want %v", line, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	seen := map[Kind]int{}
	for _, line := range sampleLines(f) {
		if r, _ := Decode(line); seen[r.Kind] < 6 {
			seen[r.Kind]++
			f.Add(line)
		}
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		agree(t, line)
		if r, err := Decode(line); err == nil {
			for _, result := range r.Results {
				result.Text()
				result.Outcome()
			}
		}
	})
}

func TestSlug(t *testing.T) {
	long := "/" + strings.Repeat("a", 200)
	for dir, want := range map[string]string{
		"/home/dev/my shop_2.0": "-home-dev-my-shop-2-0",
		`C:\café\🙂`:             "C--caf----",
		"/[x]@`{":               "--x----",
		long:                    "-" + strings.Repeat("a", 199) + "-b6ymvl",
	} {
		if got := slug(dir); got != want {
			t.Errorf("slug(%q) = %q, want %q", dir, got, want)
		}
	}
}

func TestCachedLimits(t *testing.T) {
	path := filepath.Join(t.TempDir(), ".claude.json")
	text := "\ufeff" + `{"oauthAccount":{},"cachedUsageUtilization":{"fetchedAtMs":1798865000000,"utilization":{
		"five_hour":{"utilization":23.5,"resets_at":"2027-01-02T07:45:51.123456+00:00"},"seven_day":null,"extra_usage":{"utilization":3},
		"limits":[{"kind":"session","percent":23},{"kind":"weekly_scoped","percent":58,"resets_at":null,"scope":{"model":{"display_name":"Opus"}}}]}}}`
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	got := ReadCachedLimits("a", path)
	if len(got) != 2 || got[0].UsedPercent != 23.5 || got[0].ResetsAt.Unix() != 1798875951 || got[0].At.Unix() != 1798865000 ||
		got[1].Window != "seven_day_opus" || got[1].UsedPercent != 58 || !got[1].ResetsAt.IsZero() {
		t.Fatalf("got %+v", got)
	}
}
