package window

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// watched is a tray that counts who is watching it.
type watched struct {
	*rig
	watchers *atomic.Int32
}

func (w watched) Watch(ctx context.Context, _ func(*state.Snapshot)) error {
	w.watchers.Add(1)
	defer w.watchers.Add(-1)
	<-ctx.Done()
	return ctx.Err()
}

func TestAMinimisedWindowHoldsNothing(t *testing.T) {
	r := furnished(t, state.TabOverview)
	tray := watched{r, &atomic.Int32{}}
	r.w.backend = tray
	r.open(state.View{Tab: state.TabSystem})
	go r.w.eventLoop(t.Context(), nil, nil)
	awake := func() bool { return r.holds(state.TopicSystem) && tray.watchers.Load() == 1 }
	r.until("the topic and the Snapshots", awake)

	r.w.setResting(true)
	r.pass(time.Minute)
	r.until("both to be let go", func() bool { return !r.holds(state.TopicSystem) && tray.watchers.Load() == 0 })
	if len(r.w.leases) != 0 || !r.w.now.Equal(noon) {
		t.Errorf("got %d leases and a drawing at %v, want none since %v", len(r.w.leases), r.w.now, noon)
	}

	r.w.setResting(false)
	r.until("both to be taken up again", awake)
	r.lacks("cannot follow")
}

func TestCopiedTextGoesToTheTray(t *testing.T) {
	r := newRig(t)
	r.w.Copy("claude --resume")
	r.settle()
	askedOnly(r, state.KeepCopy, "claude --resume")
}
