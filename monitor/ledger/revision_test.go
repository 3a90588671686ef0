package ledger

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// gatewayReply has no request id, and always the same message id and input.
func gatewayReply(session string, at time.Time, output int) []byte {
	return reply("msg_1", 100, output, scribe.Object{"sessionId": session, "requestId": nil, "timestamp": at})
}

func (r *rig) wantTotal(when string, requests, output int64) {
	r.t.Helper()
	if total := r.report(state.ByDay).Total; total.Requests != requests || total.Output != output {
		r.t.Fatal(fmt.Sprintf("%s: got %d requests with %d tokens, want %d with %d", when, total.Requests, total.Output, requests, output))
	}
}

func TestAGatewaysReusedIDCountsForEachResponseAndOnceForItsCopies(t *testing.T) {
	r := newRig(t)
	for n, after := range []time.Duration{0, time.Minute, 48 * time.Hour} {
		at := noon.Add(-after)
		r.add(fmt.Sprintf("p/%d.jsonl", n), gatewayReply(fmt.Sprint(n), at, 1))
		r.report(state.ByDay)
		r.add(fmt.Sprintf("p/%d.jsonl", n), gatewayReply(fmt.Sprint(n), at.Add(5*time.Second), 10))
	}
	r.wantTotal("in three sessions", 3, 30)
	r.add("p/fork.jsonl", slices.Concat(gatewayReply("fork", noon, 1), gatewayReply("fork", noon.Add(5*time.Second), 10)))
	r.wantTotal("with a fork", 3, 30)
}

// testdata/first-reader.sql is the ledger that the first version made of the transcripts beside it.
func TestWhatTheFirstVersionReadGainsWhatItMissedAndNothingTwice(t *testing.T) {
	r := newRig(t)
	must(t, os.CopyFS(r.account, os.DirFS("testdata/first-reader")))
	must(t, os.MkdirAll(filepath.Dir(r.path), 0o700))
	r.exec(string(r.content("testdata/first-reader.sql")))
	r.exec("UPDATE accounts SET dir = '" + r.account + "'")
	files, _ := r.clients.list(t.Context(), r.scope().Accounts)
	for _, file := range files { // As if it had read them here.
		stamp := file.Size*1_000_003 ^ file.Modified.UnixNano()
		r.exec(fmt.Sprintf("UPDATE files SET id = %d, stamp = %d WHERE json_extract(place, '$.o') = %d", hash(file.Path), stamp, file.Size))
	}

	// It held one of the gateway's three responses, and the advised response without its advice.
	r.wantTotal("after the upgrade", 5, 4111)
	r.Close()
	must(t, os.Remove(r.path))
	r.wantTotal("restored from the backup", 5, 4111)
}
