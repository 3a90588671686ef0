package ledger

import (
	"os"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// benchRig reads the config folder in PITWALL_BENCH_DIR, or a made-up one.
func benchRig(b *testing.B) *rig {
	r := rigIn(b, b.TempDir())
	b.Cleanup(r.Close)
	if dir := os.Getenv("PITWALL_BENCH_DIR"); dir != "" {
		r.account = dir
	} else {
		r.fill(500, 40)
	}
	return r
}

func BenchmarkFirstIndex(b *testing.B) {
	account := benchRig(b).account
	for b.Loop() {
		r := rigIn(b, b.TempDir())
		r.account = account
		r.report(state.ByDay)
		r.Close()
	}
}

func BenchmarkNothingNew(b *testing.B) {
	r := benchRig(b)
	r.report(state.ByDay)
	for b.Loop() {
		r.report(state.ByDay)
		r.Close()
	}
}

// BenchmarkFirstCopy is both ends of a first sync. With 1 GB of transcripts it has 3 s and 10 MB.
func BenchmarkFirstCopy(b *testing.B) {
	far := benchRig(b)
	far.everywhere(state.ByDay, state.Filter{})
	for b.Loop() {
		r := rigIn(b, b.TempDir())
		bytes := 0
		r.copyFrom("box", far, 0, func(sent state.HistoryPage) { bytes += len(sent.Entries) })
		r.Close()
		b.ReportMetric(float64(bytes)/1e6, "MB-sent")
	}
}

func BenchmarkWarmReport(b *testing.B) {
	r := benchRig(b)
	for _, by := range []state.Grouping{state.ByDay, state.BySession} {
		r.report(by)
		b.Run(string(by), func(b *testing.B) {
			for b.Loop() {
				_, err := r.Report(b.Context(), r.scope(), state.UsageQuery{By: by}, prices, noon)
				must(b, err)
			}
		})
	}
}
