package window

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// crowd is 50 sessions with 500 agents. Each generation has one new session in place of the oldest.
func crowd(generation int) *state.Snapshot {
	snap := sampleSnapshot()
	snap.Sessions = nil
	for i := range 50 {
		snap.Sessions = append(snap.Sessions, sampleSession(fmt.Sprint("project", generation+i), 10))
	}
	return snap
}

// crowded is a rig of the usual size with a crowd, every setting and a year of history.
func crowded(tb testing.TB) *rig {
	r := furnished(tb, state.TabUsage)
	r.press("History")
	r.press("Last 30 days")
	r.press("All time")
	reply(r, state.Settings, state.SettingsFile{Settings: config.Default().Settings()})
	r.w.settings.reload()
	r.w.native.Resize(usual)
	r.show(crowd(0))
	return r
}

var ownTabs = []state.Tab{state.TabOverview, state.TabSession, state.TabAgents, state.TabUsage, state.TabSettings}

func (r *rig) objects() (count int) {
	r.walk(func(fyne.CanvasObject, fyne.Position) { count++ })
	return count
}

func TestOnlyWhatIsInViewIsPainted(t *testing.T) {
	r := crowded(t)
	for _, tab := range ownTabs {
		r.open(state.View{Tab: tab})
		if count := r.objects(); count > 1200 {
			t.Errorf("objects in %s: got %d, want at most 1200", tab, count)
		}
	}
}

// TestAWeekOfSessionsLeavesNothingBehind guards against a window that grows for as long as it is open.
func TestAWeekOfSessionsLeavesNothingBehind(t *testing.T) {
	r := crowded(t)
	const hoursInWeek = 7 * 24
	hour := 0
	week := func() (heap uint64) {
		for range hoursInWeek {
			hour++
			r.time = r.time.Add(time.Hour)
			r.show(crowd(hour))
			r.open(state.View{Tab: ownTabs[hour%len(ownTabs)], Session: fmt.Sprint("project", hour)})
			r.w.Confirm("Sure?", "", "Yes", nil)
			r.w.CloseDialogs()
		}
		clear(r.calls)
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc
	}
	before, goroutines := week(), runtime.NumGoroutine()
	after := week()
	t.Logf("heap: %d kB, then %d kB", before>>10, after>>10)
	if after > before+2<<20 {
		t.Errorf("heap: got %d kB, want at most 2 MB more than %d kB", after>>10, before>>10)
	}
	r.until("goroutines to end", func() bool { return runtime.NumGoroutine() <= goroutines })
}

// BenchmarkSwitchTab is the layout of a tab with its answers, without the painting of pixels.
func BenchmarkSwitchTab(b *testing.B) {
	for _, tab := range ownTabs {
		b.Run(string(tab), func(b *testing.B) {
			r := crowded(b)
			for b.Loop() {
				b.StopTimer()
				r.open(state.View{Tab: state.TabAudit})
				b.StartTimer()
				r.open(state.View{Tab: tab})
			}
		})
	}
}

// BenchmarkRedraw is what each Snapshot and each second costs.
func BenchmarkRedraw(b *testing.B) {
	for _, tab := range ownTabs {
		b.Run(string(tab), func(b *testing.B) {
			r := crowded(b)
			r.open(state.View{Tab: tab})
			for b.Loop() {
				r.w.Redraw()
			}
		})
	}
}
