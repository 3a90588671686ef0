package notify

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// stage is a service that reports each call, and the Notifier that uses it.
type stage struct {
	*Notifier
	t     *testing.T
	down  atomic.Bool
	calls chan string
	stop  func()
}

func newStage(t *testing.T) *stage {
	s := &stage{Notifier: New(), t: t, calls: make(chan string, 1000)}
	s.handle = Handlers{
		Pressed:     func(b state.Button) { s.calls <- "press " + b.Op },
		Undelivered: func(n state.Notice) { s.calls <- "undelivered " + n.ID },
	}
	ctx, stop := context.WithCancel(t.Context())
	s.stop = stop
	go s.serve(ctx, s)
	return s
}

func (s *stage) show(_ context.Context, n state.Notice) error {
	if s.down.Load() {
		return errors.New("no daemon")
	}
	s.calls <- "show " + n.ID
	return nil
}

func (s *stage) showing(id string) bool                { return id != "dismissed" }
func (s *stage) withdraw(_ context.Context, id string) { s.calls <- "withdraw " + id }
func (s *stage) close()                                { s.calls <- "close" }

func (s *stage) expect(calls ...string) {
	s.t.Helper()
	for _, want := range calls {
		select {
		case got := <-s.calls:
			if got != want {
				s.t.Fatalf("got %q, want %q", got, want)
			}
		case <-time.After(time.Minute):
			s.t.Fatalf("never got %q", want)
		}
	}
}

// drain waits until all that was ordered has been dealt with.
func (s *stage) drain() {
	s.t.Helper()
	s.Withdraw("marker")
	s.expect("withdraw marker")
}

func TestACorrectionNeverBringsBackWhatWasDismissed(t *testing.T) {
	s := newStage(t)
	s.Notify(state.Notice{ID: "up"})
	s.Notify(state.Notice{ID: "dismissed"})
	s.expect("show up", "show dismissed")
	s.drain()
	s.Notify(state.Notice{ID: "dismissed", Amends: true})
	s.Notify(state.Notice{ID: "up", Amends: true})
	s.expect("show up")
}

func TestAClickPerformsTheButtonOfTheLatestNotice(t *testing.T) {
	s := newStage(t)
	s.Notify(state.Notice{ID: "a", Buttons: []state.Button{{Op: "old"}}})
	s.expect("show a")
	s.Notify(state.Notice{ID: "a", Click: state.Button{Op: "open"}, Buttons: []state.Button{{Op: "compact"}}})
	s.expect("show a")
	s.drain()
	s.clicked("a", 7)
	s.clicked("another", 0)
	s.clicked("a", 0)
	s.clicked("a", onBody)
	s.expect("press compact", "press open")

	s.Withdraw("a")
	s.expect("withdraw a")
	s.drain()
	s.clicked("a", 0)
	s.stop()
	s.expect("close")
}

func TestALateServiceGetsOnlyWhatStillHolds(t *testing.T) {
	s := newStage(t)
	s.Notify(state.Notice{ID: "seen"})
	s.expect("show seen")
	s.down.Store(true)
	s.Notify(state.Notice{ID: "over"})
	s.Notify(state.Notice{ID: "holds"})
	s.add(request{Notice: state.Notice{ID: "old"}, at: time.Now().Add(-time.Hour)})
	s.expect("undelivered over", "undelivered holds", "undelivered old")
	s.Withdraw("over")
	s.expect("withdraw over")

	s.down.Store(false)
	s.appeared()
	s.expect("show holds")
	s.drain()
	s.appeared()
	s.Notify(state.Notice{ID: "last"})
	s.expect("show last")
}

func TestOldNoticesAreTakenDownAndSoIsTheRestAtTheEnd(t *testing.T) {
	s := newStage(t)
	for i := range maxShown + 1 {
		s.Notify(state.Notice{ID: fmt.Sprint(i)})
		s.expect(fmt.Sprint("show ", i))
	}
	s.expect("withdraw 0")
	s.stop()
	for i := range maxShown {
		s.expect(fmt.Sprint("withdraw ", i+1))
	}
	s.expect("close")
}

func TestHostileTextStaysTextInAToast(t *testing.T) {
	const hostile = `</text><image src="x"/> $(calc) & "🔥"`
	text := toastXML(state.Notice{ID: "cache " + hostile, Title: hostile, Body: "b", Buttons: slices.Repeat([]state.Button{{Label: hostile}}, 7)})
	var toast struct {
		Texts   []string `xml:"visual>binding>text"`
		Actions []struct {
			Content   string `xml:"content,attr"`
			Arguments string `xml:"arguments,attr"`
		} `xml:"actions>action"`
	}
	if err := xml.Unmarshal([]byte(text), &toast); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(toast.Texts, []string{hostile, "b"}) || len(toast.Actions) != mostToastButtons || toast.Actions[1].Content != hostile {
		t.Fatalf("read back %+v, want the text %q unchanged and %d buttons", toast, hostile, mostToastButtons)
	}
	if runes := []rune(text); len(utf16.Encode(runes)) != len(runes) {
		t.Errorf("go-ole would cut %s", text)
	}

	s := newStage(t)
	s.Notify(state.Notice{ID: "cache " + hostile, Buttons: []state.Button{{Op: "first"}, {Op: "second"}}})
	s.expect("show cache " + hostile)
	s.drain()
	toastClicked(toast.Actions[1].Arguments, s)
	s.expect("press second")
}

func TestANoticeThatHasJustAppearedAnswersNoPrompt(t *testing.T) {
	s := newStage(t)
	s.Notify(state.Notice{ID: "asks", Buttons: []state.Button{state.AnswerPrompt.Button("Allow once", state.Answer{})}})
	s.expect("show asks")
	s.drain()
	clickAfter := func(age time.Duration) {
		s.mu.Lock()
		s.shown[0].at = time.Now().Add(-age)
		s.mu.Unlock()
		s.clicked("asks", 0)
	}
	clickAfter(-time.Minute)
	s.drain()
	clickAfter(clickGuard)
	s.expect("press answer-prompt")
}
