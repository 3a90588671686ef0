package notify

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/desktop"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// maxShown is the number of notifications whose buttons work. Older ones are taken down.
	maxShown = 64
	// retryFor is how long a Notice waits for a notification service that is not there yet.
	retryFor = 2 * time.Minute
	// clickGuard is how long a new Notice takes no answer to a prompt. Such a click was aimed at what was there before.
	clickGuard = 700 * time.Millisecond
	// onBody stands for a click on a notification itself, where a number stands for a button.
	onBody = -1
)

// A service is the OS's way to notify. Only Notifier.Run's goroutine calls it.
type service interface {
	// show puts a Notice up, in place of any with the same ID.
	show(ctx context.Context, notice state.Notice) error
	// showing reports whether a Notice is known to be up still.
	showing(id string) bool
	withdraw(ctx context.Context, id string)
	close()
}

// unavailable stands for a service that cannot be reached.
type unavailable struct{ cause error }

func (m unavailable) show(context.Context, state.Notice) error { return m.cause }
func (unavailable) showing(string) bool                        { return false }
func (unavailable) withdraw(context.Context, string)           {}
func (unavailable) close()                                     {}

// events are what a service reports, from any goroutine.
type events interface {
	clicked(id string, button int)
	// appeared says that the service has started, or started again.
	appeared()
}

// Notifier sends Notices in order. Notify and Withdraw never block.
//
// They queue a request, and Run's goroutine passes each to the OS's service. A request replaces any
// earlier one with its ID that has not been carried out. A Notice that cannot be shown is reported
// once, and tried again if a service appears within retryFor. After that it is lost.
type Notifier struct {
	wake chan struct{}

	mu    sync.Mutex
	queue []request
	// held are the requests that have left the queue but have not been shown, and so may be retried.
	held []request
	// shown are the Notices whose buttons work, oldest first.
	shown  []request
	handle Handlers
	// service is nil until Run has connected. failure is why the last Notice could not be shown, if it could not.
	service service
	failure error
}

// Handlers hear what becomes of Notices. They must not block.
type Handlers struct {
	Pressed     func(state.Button)
	Undelivered func(state.Notice)
}

// request asks to show a Notice, or to withdraw the one with its ID.
type request struct {
	state.Notice
	withdraw bool
	// at is when it was asked for, and then when it was shown.
	at    time.Time
	retry bool
}

// New returns a Notifier that queues until Run.
func New() *Notifier { return &Notifier{wake: make(chan struct{}, 1)} }

// Notify shows a Notice, in place of any earlier one with its ID.
func (n *Notifier) Notify(notice state.Notice) {
	// Round drops the monotonic reading, which stands still during sleep.
	n.add(request{Notice: notice, at: time.Now().Round(0)})
}

// Withdraw takes a Notice down.
func (n *Notifier) Withdraw(id string) { n.add(request{Notice: state.Notice{ID: id}, withdraw: true}) }

func (n *Notifier) add(next request) {
	n.mu.Lock()
	defer n.mu.Unlock()
	// An amendment to a Notice that was never shown must be shown in its place.
	for _, unseen := range slices.Concat(n.queue, n.held) {
		if unseen.ID == next.ID && !unseen.withdraw && !unseen.Amends {
			next.Amends = false
		}
	}
	n.queue = append(without(n.queue, next.ID), next)
	n.held = without(n.held, next.ID)
	n.wakeUp()
}

func without(requests []request, id string) []request {
	return slices.DeleteFunc(requests, func(r request) bool { return r.ID == id })
}

func (n *Notifier) wakeUp() {
	select {
	case n.wake <- struct{}{}:
	default:
	}
}

// Run delivers until ctx ends. iconFile is the app's icon.
func (n *Notifier) Run(ctx context.Context, iconFile string, handle Handlers) {
	n.handle = handle
	n.serve(ctx, connect(iconFile, n))
}

func (n *Notifier) serve(ctx context.Context, to service) {
	defer to.close()
	n.mu.Lock()
	n.service = to
	n.mu.Unlock()
	for {
		select {
		case <-n.wake:
			n.deliverQueue(ctx, to)
		case <-ctx.Done():
			// With Pitwall gone their buttons would do nothing, and nothing would withdraw them.
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
			defer cancel()
			for _, notice := range n.shown {
				to.withdraw(ctx, notice.ID)
			}
			return
		}
	}
}

func (n *Notifier) deliverQueue(ctx context.Context, to service) {
	for {
		next, found := n.dequeue()
		if !found || ctx.Err() != nil {
			return
		}
		n.deliver(ctx, to, next)
	}
}

func (n *Notifier) dequeue() (next request, found bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if len(n.queue) == 0 {
		return next, false
	}
	next = n.queue[0]
	n.queue = n.queue[1:]
	if !next.withdraw && !next.Amends {
		// It is held until it has been shown, so that a later request can cancel its retry.
		n.held = slices.DeleteFunc(n.held, request.stale)
		n.held = append(n.held, next)
	}
	return next, true
}

func (n *Notifier) deliver(ctx context.Context, to service, next request) {
	switch {
	case next.withdraw:
		to.withdraw(ctx, next.ID)
	case next.Amends && !to.showing(next.ID):
		return
	default:
		err := to.show(ctx, next.Notice)
		n.mu.Lock()
		n.failure = err
		n.mu.Unlock()
		if err != nil {
			if !next.retry && ctx.Err() == nil {
				slog.Warn("cannot show a notification", "error", err)
				n.handle.Undelivered(next.Notice)
			}
			return
		}
	}
	n.delivered(next)
}

func (n *Notifier) delivered(done request) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.shown = slices.DeleteFunc(n.shown, func(r request) bool { return r.ID == done.ID })
	if done.withdraw {
		return
	}
	// The service may have been started for this very Notice, and so have queued it again.
	n.queue = slices.DeleteFunc(n.queue, func(r request) bool { return r.retry && r.ID == done.ID })
	n.held = without(n.held, done.ID)
	done.at = time.Now()
	n.shown = append(n.shown, done)
	if len(n.shown) > maxShown {
		n.queue = slices.Insert(n.queue, 0, request{Notice: n.shown[0].Notice, withdraw: true})
	}
}

func (r request) stale() bool { return time.Since(r.at).Abs() > retryFor }

func (n *Notifier) appeared() {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, held := range slices.DeleteFunc(n.held, request.stale) {
		held.retry = true
		n.queue = append(n.queue, held)
	}
	n.held = nil
	n.failure = nil
	n.wakeUp()
}

// An examiner is a service that can tell whether it is allowed to notify. Any goroutine may ask it.
type examiner interface{ examine() desktop.Finding }

// ExamineNotifications tells the doctor what only the sender knows. It makes the Notifier a desktop.Sender.
func (n *Notifier) ExamineNotifications() (found desktop.Finding, known bool) {
	n.mu.Lock()
	to, failure := n.service, n.failure
	n.mu.Unlock()
	if failure != nil {
		return desktop.Finding{
			Health: state.HealthFault, Text: "the last one could not be shown", Detail: failure.Error(),
			Remedy: "Allow Pitwall's notifications in the system's settings. The next one that is shown clears this.",
		}, true
	}
	if service, can := to.(examiner); can {
		return service.examine(), true
	}
	return found, false
}

func (n *Notifier) clicked(id string, button int) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, notice := range n.shown {
		if notice.ID != id {
			continue
		}
		switch {
		case button == onBody && notice.Click.Op != "":
			n.handle.Pressed(notice.Click)
		case button < 0 || button >= len(notice.Buttons):
		case notice.Buttons[button].Answers() && time.Since(notice.at) < clickGuard:
		default:
			n.handle.Pressed(notice.Buttons[button])
		}
	}
}
