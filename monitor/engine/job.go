package engine

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/panics"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// pauseAfterPanic keeps a Job that panics each time from running back to back.
const pauseAfterPanic = time.Minute

// Schedule says when a Job runs, and who waits for it. The owner may change it at any time.
type Schedule struct {
	// Every runs it that often while the Engine is watching, up to Recheck late. Zero is never.
	Every time.Duration
	// Gap is the least time between the starts of two runs, unless one is wanted now.
	Gap time.Duration
	// AtStart runs it at the first step, also for a command. Otherwise a command runs it only when it is wanted.
	AtStart bool
	// Refreshed runs it for each Refresh, and so for each Status.
	Refreshed bool
	// Awaited holds back the answer to Current while it runs, and lets such a question cut its Gap short.
	// A command waits for every Job.
	Awaited bool
	// Essential holds back all Snapshots until its first run has ended.
	Essential bool
	// Problem words the error of its last run, which then stands in the Snapshot. With none, errors are not shown.
	Problem func(error) state.Problem
}

// Work is one run of a Job, beside the owner. It must not touch its Source's state: it returns a
// function that does, which the owner runs, with or without an error. It returns nil if nothing has
// changed, which spares the owner a step.
type Work func(ctx context.Context) (apply func(), err error)

// A Job is slow work that a Source does again and again, one run at a time.
//
// It knows when a run is due: by the clock, because a watched file has changed, or because the Source
// wants one. A reason that comes during a run is kept for the next. The Source asks Due in each Step,
// and gives Start the Work, which takes what it needs from the Source at that moment. The Job then holds
// the run's context and its error, and turns a panic into a Problem and a pause. Only the owner may use it.
type Job struct {
	Schedule
	host  *Host
	watch *watch

	wanted, urgent bool
	startedAt      time.Time
	pausedAt       time.Time
	cancel         context.CancelFunc
	err            error
	ran, stopped   bool

	// A run that changes nothing ends without the owner, so these two are shared with it.
	running, askedMeanwhile atomic.Bool
}

// NewJob adds a Job to the Source. Only a constructor or the owner may call it.
func (h *Host) NewJob(schedule Schedule) *Job {
	job := &Job{Schedule: schedule, host: h, urgent: schedule.AtStart}
	h.jobs = append(h.jobs, job)
	return job
}

// Want asks for a run once the Gap has passed.
func (j *Job) Want() { j.wanted = true }

// WantNow asks for a run at the next step.
func (j *Job) WantNow() { j.urgent = true }

// Watch wants a run whenever one of the files or folders changes, in place of those that it watched
// before. A folder's watch covers its own entries only. For a missing path it watches for the first
// missing folder on the way, so call it again after each run. Events are only hints, so set Every too.
func (j *Job) Watch(paths ...string) {
	if !j.host.Watching() {
		return
	}
	if j.watch == nil {
		j.watch = &watch{watcher: j.host.engine.watcher}
	}
	j.watch.set(paths...)
}

// Busy reports whether a run is under way.
func (j *Job) Busy() bool { return j.running.Load() }

// Settled reports whether it has run, and no further run is under way or asked for.
func (j *Job) Settled() bool { return j.ran && !j.Busy() && !j.wanted && !j.urgent }

// Ran reports whether a run has ended.
func (j *Job) Ran() bool { return j.ran }

// StartedAt is when the last run began, or zero.
func (j *Job) StartedAt() time.Time { return j.startedAt }

// Err is the error of the last run.
func (j *Job) Err() error { return j.err }

// Due reports whether a run should start now. If one is wanted for later, it asks for a step then.
func (j *Job) Due(now time.Time) bool {
	if j.watch != nil {
		j.wanted = j.watch.changed() || j.wanted
	}
	if j.wanted || j.urgent {
		j.askedMeanwhile.Store(true)
	}
	if j.Busy() || j.stopped || !Elapsed(now, j.pausedAt, pauseAfterPanic) {
		return false
	}
	byTheClock := j.host.Watching() && j.Every > 0 && Elapsed(now, j.startedAt, j.Every)
	if j.urgent || byTheClock {
		return true
	}
	if !j.wanted {
		return false
	}
	gapEnd := j.startedAt.Add(j.Gap)
	clockWasSetBack := now.Before(j.startedAt)
	if !now.Before(gapEnd) || clockWasSetBack || (j.Awaited && j.host.Asked()) {
		return true
	}
	j.host.WakeAt(gapEnd)
	return false
}

// Start begins a run. Due must have just said so.
func (j *Job) Start(now time.Time, work Work) {
	j.wanted = false
	j.urgent = false
	j.startedAt = now
	j.askedMeanwhile.Store(false)
	j.running.Store(true)
	mayEndQuietly := j.host.Watching() && j.ran && !j.Awaited && j.err == nil
	ctx, cancel := context.WithCancel(j.host.reporting(j.host.engine.life))
	j.cancel = cancel

	j.host.engine.workers.Go(func() {
		defer cancel()
		var apply func()
		err := panics.Catch(ctx, func() (err error) {
			apply, err = work(ctx)
			return err
		})
		if apply != nil || err != nil || !mayEndQuietly {
			j.host.Post(func() { j.finish(apply, err) })
			return
		}
		j.running.Store(false)
		if j.askedMeanwhile.Load() {
			j.host.engine.wake()
		}
	})
}

func (j *Job) finish(apply func(), err error) {
	j.running.Store(false)
	if j.stopped {
		return
	}
	j.ran = true
	j.err = err
	if _, panicked := errors.AsType[*panics.Error](err); panicked {
		j.err = nil // The Host reports it.
		j.pausedAt = j.host.Now()
		j.wanted = true
	}
	if apply != nil {
		apply()
	}
}

// Stop ends the Job for good. A run that is under way is cancelled, and its result is dropped.
func (j *Job) Stop() {
	j.stopped = true
	if j.cancel != nil {
		j.cancel()
	}
	if j.watch != nil {
		j.watch.set()
	}
	j.host.jobs = slices.DeleteFunc(j.host.jobs, func(other *Job) bool { return other == j })
}

func (j *Job) holdsSnapshots() bool {
	return j.Busy() && (!j.host.Watching() || (j.Essential && !j.ran))
}

func (j *Job) holdsAnswers() bool { return j.Busy() && (!j.host.Watching() || j.Awaited) }
