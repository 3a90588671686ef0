package notify

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// macCentre is a centre that gives one answer, and whose show returns its cause.
type macCentre struct {
	unavailable
	says permission
}

func (m macCentre) permission() permission { return m.says }

func TestOnAMacAScriptShowsWhatTheCentreWillNot(t *testing.T) {
	for _, c := range []struct {
		centre macCentre
		script bool
		doctor state.Health
	}{
		{macCentre{says: allowed}, false, state.Healthy},
		{macCentre{unavailable{errors.New("not taken")}, allowed}, true, state.Healthy},
		{macCentre{says: undecided}, true, state.HealthNote},
		{macCentre{says: switchedOff}, true, state.HealthNote},
		{macCentre{says: refused}, true, state.HealthNote},
		{macCentre{says: unbundled}, true, state.HealthNote},
		{macCentre{says: unanswered}, true, state.HealthUnknown},
	} {
		scripted := false
		n := New()
		n.service = centreOrScript{appCentre: c.centre, script: func(context.Context, state.Notice) error {
			scripted = true
			return nil
		}}
		if err := n.service.show(t.Context(), state.Notice{ID: "a"}); err != nil || scripted != c.script {
			t.Errorf("%+v: got the error %v and the script %t, want no error and %t", c.centre, err, scripted, c.script)
		}
		if found, known := n.ExamineNotifications(); !known || found.Health != c.doctor {
			t.Errorf("%+v: the doctor is told %+v, want %s", c.centre, found, c.doctor)
		}
	}
}

func TestTheDoctorHearsOfANotificationThatNothingCouldShow(t *testing.T) {
	n := New()
	n.handle.Undelivered = func(state.Notice) {}
	failure := errors.New("no osascript")
	to := centreOrScript{appCentre: macCentre{says: refused}, script: func(context.Context, state.Notice) error { return failure }}
	n.deliver(t.Context(), to, request{Notice: state.Notice{ID: "a"}})
	if found, _ := n.ExamineNotifications(); found.Health != state.HealthFault || !strings.Contains(found.Detail, "no osascript") {
		t.Errorf("got %+v, want a fault with the script's error", found)
	}
	failure = nil
	n.deliver(t.Context(), to, request{Notice: state.Notice{ID: "b"}})
	if found, _ := n.ExamineNotifications(); found.Health == state.HealthFault {
		t.Errorf("got %+v after one was shown, want the fault gone", found)
	}
}
