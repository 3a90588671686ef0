package claude

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

func decodeWhole(line []byte) (*client.Record, error) { return new(decoder).decode(line) }

func decodeBilled(line []byte) (*client.Record, error) {
	record := new(client.Record)
	return record, new(decoder).decodeBill(line, record, new(client.Response))
}

func TestKinds(t *testing.T) {
	user := func(content string) string { return `{"type":"user","message":{"content":` + content + `}}` }
	for _, c := range []struct {
		line string
		kind client.Kind
		text string
	}{
		{user(`"Fix it"`), client.Prompt, "Fix it"},
		{user(`[{"type":"image"},{"type":"text","text":"<b>Look</b>"}]`), client.Prompt, "<b>Look</b>"},
		{user(`"half a pair \ud83d"`), client.Prompt, "half a pair \ufffd"},
		{`{"type":"user","isMeta":true,"message":{"content":"Caveat"}}`, client.Injected, ""},
		{`{"type":"user","isCompactSummary":true,"message":{"content":"Summary"}}`, client.Injected, ""},
		{user(`"<command-name>/model</command-name>\n<command-args>opus</command-args>"`), client.Command, "/model opus"},
		{user(`"<local-command-stdout>Set model to \u001b[1mOpus 5.5 (default)\u001b[22m</local-command-stdout>"`), client.ModelSet, "claude-opus-5-5"},
		{user(`"<local-command-stdout>Compacted</local-command-stdout>"`), client.CommandOutput, "Compacted"},
		{user(`[{"type":"text","text":"[Request interrupted by user for tool use]"}]`), client.Interrupt, ""},
		{`{"type":"custom-title","customTitle":"tax"}`, client.Title, "tax"},
		{`{ "message" : { "content" : [ { "text" : "spaced", "type" : "text" } ] } , "type" : "user" }`, client.Prompt, "spaced"},
		{`{"type":"from-the-future","message":7,"id":[1],"cwd":{}}`, client.Other, ""},
		{`{"type":"progress","data":{"message":{"type":"assistant","message":{"usage":{"input_tokens":5}}}}}`, client.Other, ""},
	} {
		r, err := decodeWhole([]byte(c.line))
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
		for _, decode := range []func([]byte) (*client.Record, error){decodeWhole, decodeBilled} {
			if r, err := decode([]byte(line)); err == nil {
				t.Errorf("%.80s: got %+v", line, r)
			}
		}
	}
}

func TestCacheWritesWithNoSplitAreFiveMinuteOnes(t *testing.T) {
	r, err := decodeWhole([]byte(`{"type":"assistant","message":{"usage":{"cache_creation_input_tokens":70}}}`))
	if err != nil || r.Response.Tokens != (state.Tokens{CacheWrite5m: 70}) || r.Response.Lifetime != 5*time.Minute {
		t.Fatalf("got %+v, %v; want 70 tokens written for 5 minutes", r.Response, err)
	}
}

// agree checks that the ledger's prefilter and reader see what the full reader sees.
func agree(t *testing.T, line []byte) {
	full, err := decodeWhole(line)
	billed, billedErr := decodeBilled(line)
	if err != nil || full.Kind != client.Reply || full.Response.Tokens.Total() == 0 {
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
	files, _ := new(Client).List(t.Context(), "../../../testdata/claude-home")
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
		r, err := decodeWhole(line)
		if err != nil {
			t.Fatal(err)
		}
		if (r.Kind == client.Reply || r.Kind == client.Request || r.Kind == client.Compaction || r.Kind == client.Failure) && (!mayBill(line) || neverBills(line)) || r.Kind != client.Other && isBulky(line) {
			t.Errorf("dropped %s", line)
		}
		if r.Kind == client.Reply {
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
		if neverBills([]byte(line)) != want {
			t.Errorf("%s: want %v", line, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	seen := map[client.Kind]int{}
	for _, line := range sampleLines(f) {
		if r, _ := decodeWhole(line); seen[r.Kind] < 6 {
			seen[r.Kind]++
			f.Add(line)
		}
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		agree(t, line)
		if r, err := decodeWhole(line); err == nil {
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
	got := new(Client).ReadLimits("a", path)
	if len(got) != 2 || got[0].UsedPercent != 23.5 || got[0].ResetsAt.Unix() != 1798875951 || got[0].At.Unix() != 1798865000 ||
		got[1].Window != "seven_day_opus" || got[1].UsedPercent != 58 || !got[1].ResetsAt.IsZero() {
		t.Fatalf("got %+v, want 23.5%% of five hours and 58%% of Opus's week", got)
	}
}

// A Follower's lines lie in a pooled buffer, which the next reader fills.
func TestNoRecordRefersToTheBufferThatItWasReadFrom(t *testing.T) {
	for name, decode := range map[string]func([]byte) (*client.Record, error){"whole": decodeWhole, "billed": decodeBilled} {
		for _, line := range sampleLines(t) {
			want, _ := decode(slices.Clone(line))
			got, _ := decode(line)
			clear(line)
			if !reflect.DeepEqual(got, want) {
				t.Fatalf("%s: once its line was overwritten, got %+v, want %+v", name, got, want)
			}
		}
	}
}

func TestAMarkerMatchesOnlyAWholeName(t *testing.T) {
	for text, want := range map[string]bool{
		`{"usage" : {"output_tokens" : 1}}`: true,
		`{"cache_read_input_tokens":1}`:     true,
		`{"max_tokens":1}`:                  false,
		`{"text":"\"input_tokens\""}`:       false,
		`{"my_input_tokens":1}`:             false,
	} {
		if got := tokenCount.in([]byte(text)); got != want {
			t.Errorf("%s: got %t, want %t", text, got, want)
		}
	}
}
