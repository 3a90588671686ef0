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
	reached := s.notified("limit reached")
	release.send("one more")
	eventually(t, "both sessions to be stopped", func() bool {
		return len(w.json("status").Get(`sessions.#(attention=="limited")#`).Array()) == 2
	})
	eventually(t, "the error to be withdrawn", func() bool { return s.notifications("on an error")[0].Withdrawn })
	if sent := s.notifications(""); len(sent) != 2 || reached.Title != "5-hour window: limit reached" || !strings.Contains(reached.Body, "shop · tax") {
		t.Errorf("got %+v, want the error and one alert for the limit, which names the session that met it", sent)
	}
}
