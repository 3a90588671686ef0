//go:build e2e

package e2e

import (
	"os"
	"testing"

	"github.com/pitwall-tray/pitwall/e2e/fakeapi"
)

// newOldWorld is a world with the oldest version of Claude Code that Pitwall is tested with.
func newOldWorld(t testing.TB) *world {
	t.Helper()
	w := newWorld(t)
	w.claude = os.Getenv("E2E_OLDEST")
	return w
}

// worldsByClient makes a world for each version of Claude Code that the tests have.
var worldsByClient = map[string]func(testing.TB) *world{"current": newWorld, "oldest": newOldWorld}

func TestTheOldestClientConnectsAndTakesAGuardAndActions(t *testing.T) {
	w := newOldWorld(t)
	w.write("key.txt", madeUpKey)
	w.pitwall("connect")
	w.pitwall("guard", "secrets", "on")
	w.plan(20)
	w.api.On("read the key", fakeapi.Use(fakeapi.Bash("cat key.txt")))
	term := w.connected()

	term.turn("read the key")
	w.awaitPace(20, "under")
	if got, want := w.json("status").Get("sessions.0.version").Str, "2.1.328"; got != want {
		t.Errorf("the session has the version %q, want %q", got, want)
	}
	if leaked, masked := w.requestsWith(madeUpKey), w.requestsWith("[masked-by-pitwall]"); leaked > 0 || masked == 0 {
		t.Errorf("the key is in %d requests and its mask in %d, want none and some", leaked, masked)
	}

	// This version has not heard of the newest Opus, and must still send it requests.
	w.pitwall("model", "opus")
	if got := term.turn("steered").Model; got != opus {
		t.Errorf("the request went to %s, want %s", got, opus)
	}
	w.pitwall("compact")
	if got := w.compactions(); got != 1 {
		t.Errorf("the API saw %d compactions, want 1", got)
	}
}
