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
