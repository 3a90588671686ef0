//go:build e2e

package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/pitwall-tray/pitwall/e2e/fakeapi"
)

func TestAnErrorAndALimitEachAlertOnce(t *testing.T) {
	w := newWorld(t)
	w.plan(62)
	w.api.On("break it", fakeapi.Reply{Status: http.StatusBadRequest})
	w.api.On("one more", fakeapi.Reply{Status: http.StatusTooManyRequests})
	s := w.screen()
	w.tray()
	release, tax := w.terminal("--name", "release"), w.terminal("--name", "tax")

	release.send("break it")
	failed := s.notified("shop · release stopped on an error")
	if !strings.Contains(failed.Body, "400") || !slices.Contains(failed.Buttons, "Terminal") {
		t.Errorf("got %+v, want the error and a Terminal button", failed)
	}

	w.plan(100)
	tax.send("one more")
	s.notified("5-hour window: limit reached")
	release.send("one more")
	eventually(t, "the alert to name both sessions", func() bool {
		sent := s.notifications("limit reached")
		body := sent[len(sent)-1].Body
		return strings.Contains(body, "shop · tax") && strings.Contains(body, "shop · release")
	})
	eventually(t, "the error to be withdrawn", func() bool { return s.notifications("on an error")[0].Withdrawn })
	for _, again := range s.notifications("limit reached")[1:] {
		if again.Replaces == 0 {
			t.Errorf("got a second notification, %+v; want the first corrected", again)
		}
	}
}
