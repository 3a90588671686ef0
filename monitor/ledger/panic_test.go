package ledger

import (
	"bytes"
	"context"
	"slices"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/panics"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/tail"
)

// faultyClient is Claude Code with a decoder that panics on a line that holds "boom".
type faultyClient struct{ *claude.Client }

func (c faultyClient) List(ctx context.Context, account string) ([]client.File, []string) {
	files, unlisted := c.Client.List(ctx, account)
	for i := range files {
		files[i].Client = c
	}
	return files, unlisted
}

func (c faultyClient) Bills(needsDir func() bool, take func(*client.Record)) tail.Follower {
	follower := c.Client.Bills(needsDir, take)
	decode := follower.Line
	follower.Line = func(line []byte, offset int64) error {
		if bytes.Contains(line, []byte("boom")) {
			panic("a decoder's fault")
		}
		return decode(line, offset)
	}
	return follower
}

func TestALineThatPanicsIsCountedAsSkippedAndNotMetAgain(t *testing.T) {
	r := newRig(t)
	r.clients = clients{faultyClient{new(claude.Client)}}
	r.add("p/s.jsonl", slices.Concat(reply("a", 1, 1, nil), reply("boom", 1, 10, nil), reply("c", 1, 100, nil)))
	reported := 0
	ctx := panics.WithReporter(t.Context(), func(*panics.Error) { reported++ })
	for range 2 {
		_, err := r.Sweep(ctx, r.scope(), time.Time{})
		must(t, err)
		r.Close()
	}
	if report := r.report(state.ByDay); report.Total.Output != 101 || report.SkippedLines != 1 || reported != 1 {
		t.Errorf("got %d tokens, %d skipped and %d reported; want 101, 1 and 1", report.Total.Output, report.SkippedLines, reported)
	}
}
