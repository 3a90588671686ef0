package engine

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/panics"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	m.Run()
}

// counter is a whole Source. It shows how many runs of its Job have been applied.
type counter struct {
	host    *Host
	job     *Job
	work    func(ctx context.Context) error
	started atomic.Int64
	applied int
}

type counterNeeds struct {
	Schedule
	work func(ctx context.Context) error
}

func newCounter(host *Host, needs counterNeeds) *counter {
	return &counter{host: host, job: host.NewJob(needs.Schedule), work: needs.work}
}

func (c *counter) Step(now time.Time, snap *state.Snapshot) {
	snap.SettingsRevision += c.applied
	if !c.job.Due(now) {
		return
	}
	c.job.Start(now, func(ctx context.Context) (func(), error) {
		c.started.Add(1)
		var err error
		if c.work != nil {
			err = c.work(ctx)
		}
		return func() { c.applied++ }, err
	})
}

// stepper is a Source that is one function.
type stepper func(time.Time, *state.Snapshot)

func (s stepper) Step(now time.Time, snap *state.Snapshot) { s(now, snap) }

func addStep(e *Engine, name string, step stepper) {
	Add(e, name, func(_ *Host, step stepper) stepper { return step }, step)
}

// newEngine watches no files, so that it can run on a test's own clock.
func newEngine(watching bool) *Engine {
	e := New(Options{Now: time.Now})
	e.Watching = watching
	e.active = watching
	return e
}

func start(t *testing.T, e *Engine) {
	e.Start()
	t.Cleanup(e.Close)
}

func status(t *testing.T, e *Engine) *state.Snapshot {
	t.Helper()
	snap, err := state.Status.Call(t.Context(), e, state.None{})
	if err != nil {
		t.Fatal(err)
	}
	return snap
}

func (c *counter) wantRuns(t *testing.T, when string, want int64) {
	t.Helper()
	synctest.Wait()
	if got := c.started.Load(); got != want {
		t.Errorf("%s the job has run %d times, want %d", when, got, want)
	}
}

func wantProblem(t *testing.T, snap *state.Snapshot, source, text string) {
	t.Helper()
	if len(snap.Problems) != 1 || snap.Problems[0].Source != source || !strings.Contains(snap.Problems[0].Text, text) {
		t.Errorf("the problems are %+v, want one of %s with %q", snap.Problems, source, text)
	}
}

func TestAJobRunsByTheClockOnlyWhileWatching(t *testing.T) {
	for watching, want := range map[bool]int64{true: 4, false: 1} {
		synctest.Test(t, func(t *testing.T) {
			e := newEngine(watching)
			c := Add(e, "count", newCounter, counterNeeds{Schedule: Schedule{Every: time.Minute, AtStart: true}})
			start(t, e)
			status(t, e)
			time.Sleep(3*time.Minute + 30*time.Second)
			c.wantRuns(t, "after three minutes", want)
		})
	}
}

func TestACommandDoesNothingUntilItIsAsked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := newEngine(false)
		slow := func(context.Context) error { time.Sleep(time.Hour); return nil }
		c := Add(e, "count", newCounter, counterNeeds{Schedule{AtStart: true}, slow})
		start(t, e)
		time.Sleep(time.Minute)
		c.wantRuns(t, "unasked", 0)
		if got := status(t, e).SettingsRevision; got != 1 {
			t.Errorf("the answer has %d runs in it, want it to wait for 1", got)
		}
	})
}

func TestWantsWithinTheGapBecomeOneRunAtItsEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := newEngine(true)
		c := Add(e, "count", newCounter, counterNeeds{Schedule: Schedule{Gap: 3 * time.Second, AtStart: true, Awaited: true}})
		start(t, e)
		c.wantRuns(t, "at the start", 1)
		c.host.Post(c.job.Want)
		c.host.Post(c.job.Want)
		time.Sleep(3*time.Second - time.Millisecond)
		c.wantRuns(t, "within the gap", 1)
		time.Sleep(time.Millisecond)
		c.wantRuns(t, "at its end", 2)

		c.host.Post(c.job.Want)
		if got := status(t, e).SettingsRevision; got != 3 {
			t.Errorf("the answer has %d runs in it, want a question to cut the gap short", got)
		}
	})
}

func TestAWantDuringARunIsKeptEvenIfThatRunChangesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := newEngine(true)
		var runs, steps atomic.Int64
		var job *Job
		host := Add(e, "quiet", func(h *Host, _ struct{}) *counter { return newCounter(h, counterNeeds{}) }, struct{}{}).host
		job = host.NewJob(Schedule{AtStart: true})
		addStep(e, "starter", func(now time.Time, _ *state.Snapshot) {
			steps.Add(1)
			if job.Due(now) {
				job.Start(now, func(context.Context) (func(), error) {
					time.Sleep(time.Second)
					runs.Add(1)
					return nil, nil
				})
			}
		})
		start(t, e)
		time.Sleep(1500 * time.Millisecond)
		host.Post(job.Want)
		time.Sleep(500 * time.Millisecond)
		host.Post(job.Want)
		time.Sleep(time.Second)
		before := steps.Load()
		time.Sleep(time.Second)
		if runs.Load() != 3 || steps.Load() != before {
			t.Errorf("%d runs, and %d steps after the last; want 3 and none", runs.Load(), steps.Load()-before)
		}
	})
}

func TestTheTrayAnswersWithoutWaitingForAJobThatHangs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := newEngine(true)
		var cause atomic.Value
		hang := func(ctx context.Context) error { <-ctx.Done(); cause.Store(ctx.Err()); return nil }
		c := Add(e, "count", newCounter, counterNeeds{Schedule{AtStart: true}, hang})
		start(t, e)
		status(t, e)
		c.host.Post(c.job.Stop)
		synctest.Wait()
		if got := status(t, e).SettingsRevision; got != 0 || cause.Load() == nil {
			t.Errorf("after Stop %d runs were applied and the work's context gave %v, want none and an end", got, cause.Load())
		}
	})
}

func TestNoSnapshotIsPublishedBeforeAnEssentialJobHasRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := newEngine(true)
		slow := func(context.Context) error { time.Sleep(time.Minute); return nil }
		c := Add(e, "count", newCounter, counterNeeds{Schedule{AtStart: true, Essential: true}, slow})
		start(t, e)
		time.Sleep(time.Minute - time.Second)
		early := c.host.Latest()
		time.Sleep(2 * time.Second)
		if late := c.host.Latest(); early != nil || late == nil {
			t.Errorf("the Snapshots were %v and then %v, want none and then one", early, late)
		}
	})
}

func TestAJobsErrorStandsUntilARunSucceeds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := newEngine(true)
		var full atomic.Bool
		full.Store(true)
		word := func(err error) state.Problem { return state.Problem{Source: "disk", Text: err.Error()} }
		Add(e, "count", newCounter, counterNeeds{Schedule{Refreshed: true, Awaited: true, Problem: word}, func(context.Context) error {
			if full.Load() {
				return errors.New("it is full")
			}
			return nil
		}})
		start(t, e)
		wantProblem(t, status(t, e), "disk", "it is full")
		full.Store(false)
		if got := status(t, e).Problems; len(got) > 0 {
			t.Errorf("the problems are %+v, want none", got)
		}
	})
}

func TestAPanicInAJobIsAProblemOfItsSourceAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := newEngine(true)
		var mended atomic.Bool
		broken := Add(e, "broken", newCounter, counterNeeds{Schedule{Refreshed: true, Awaited: true}, func(context.Context) error {
			if !mended.Load() {
				panic("out of range")
			}
			return nil
		}})
		sound := Add(e, "sound", newCounter, counterNeeds{Schedule: Schedule{Refreshed: true, Awaited: true}})
		start(t, e)
		status(t, e)
		wantProblem(t, status(t, e), "broken", "out of range")
		broken.wantRuns(t, "just after its panic", 1)
		sound.wantRuns(t, "beside it", 2)

		mended.Store(true)
		time.Sleep(faultShownFor + Recheck)
		broken.wantRuns(t, "after the pause", 2)
		if got := status(t, e).Problems; len(got) > 0 {
			t.Errorf("the problems are %+v, want none", got)
		}
	})
}

func TestAPanicThatTheWorkCatchesItselfIsStillReported(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := newEngine(true)
		Add(e, "reader", newCounter, counterNeeds{Schedule{AtStart: true, Awaited: true}, func(ctx context.Context) error {
			_ = panics.Catch(ctx, func() error { panic("one bad line") })
			return nil
		}})
		start(t, e)
		snap := status(t, e)
		wantProblem(t, snap, "reader", "one bad line")
		if snap.SettingsRevision != 1 {
			t.Errorf("%d runs were applied, want 1", snap.SettingsRevision)
		}
	})
}

func TestAPanicInAStepOrAnOpLeavesTheRestWorking(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := newEngine(true)
		var steps atomic.Int64
		addStep(e, "broken", func(time.Time, *state.Snapshot) { steps.Add(1); panic("no such row") })
		addStep(e, "sound", func(_ time.Time, snap *state.Snapshot) { snap.Demo = true })
		const inOp, onOwner state.Op[state.None, state.None] = "in-op", "on-owner"
		Add(e, "ops", func(h *Host, _ struct{}) OnlyOps {
			Handle(h, inOp, func(context.Context, state.None) (state.None, error) { panic("in the op") })
			Handle(h, onOwner, func(context.Context, state.None) (state.None, error) {
				return state.None{}, h.Do(func() { panic("on the owner") })
			})
			return OnlyOps{}
		}, struct{}{})
		start(t, e)
		snap := status(t, e)
		wantProblem(t, snap, "broken", "no such row")
		time.Sleep(Recheck - time.Second)
		if !snap.Demo || steps.Load() > 3 {
			t.Errorf("the later source ran: %t, in %d steps; want it to, with no spinning", snap.Demo, steps.Load())
		}
		for op, want := range map[state.Op[state.None, state.None]]string{inOp: "in the op", onOwner: "on the owner"} {
			if _, err := op.Call(t.Context(), e, state.None{}); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s gives %v, want an error with %q", op, err, want)
			}
		}
		status(t, e)
	})
}

func TestAChangedFileWantsARunWithOrWithoutEventsFromTheOS(t *testing.T) {
	for name, refused := range map[string]bool{"with events": false, "at the limit of watches": true} {
		t.Run(name, func(t *testing.T) {
			e := New(Options{Watching: true, Now: time.Now})
			if refused {
				e.watcher.add = func(string) error { return syscall.ENOSPC }
			}
			path := filepath.Join(t.TempDir(), "not", "yet", "there")
			seen := make(chan struct{}, 1)
			var c *counter
			c = Add(e, "count", newCounter, counterNeeds{Schedule{AtStart: true}, func(context.Context) error {
				if _, err := os.Stat(path); err == nil && len(seen) == 0 {
					seen <- struct{}{}
				}
				c.host.Post(func() { c.job.Watch(path) })
				return nil
			}})
			start(t, e)
			status(t, e)
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o600)); err != nil {
				t.Fatal(err)
			}
			select {
			case <-seen:
			case <-time.After(time.Minute):
				t.Error("no run saw the file")
			}
		})
	}
}

func TestASnapshotIsPublishedOnlyWhenItDiffers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := newEngine(true)
		Add(e, "count", newCounter, counterNeeds{Schedule: Schedule{Every: time.Hour, Essential: true}})
		start(t, e)
		var shown atomic.Int64
		go e.Watch(t.Context(), func(*state.Snapshot) { shown.Add(1) }) //nolint:errcheck // It ends with the test.
		time.Sleep(time.Hour + time.Minute)
		if got := shown.Load(); got != 2 {
			t.Errorf("%d Snapshots were shown, want one for each of the 2 runs", got)
		}
	})
}
