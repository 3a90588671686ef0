package system

import (
	"fmt"
	"testing"
	"time"
)

// Other programs may start and end on the machine meanwhile, so these tests check how soon a scan
// is asked for at the latest. That a quiet machine asks for none is checked in the e2e sandbox.
func TestAWatchAsksForAScanSoonAfterWhatChangesALeak(t *testing.T) {
	b := newBench(t)
	expect := func(what string, want time.Duration, change func()) {
		t.Helper()
		watch := b.scan().Watch()
		change()
		if got := watch.Look(); got == 0 || got > want {
			t.Errorf("after %s the scan may get %v old, want at most %v", what, got, want)
		}
	}
	var port int
	expect("an orphan has appeared", afterLikelyLeak, func() {
		_, port = b.leave("server", "node server 127.0.0.1:0 forks", of("gone"), byDead)
	})
	client := 0
	expect("a client has connected to a leak", afterLikelyLeak, func() {
		client = b.run(fmt.Sprint("exec psql client dial=127.0.0.1:", port))
		b.awaitWorker()
	})
	expect("a worker of a server in use has ended", afterTraffic, func() { b.kill(true, b.awaitWorker()) })

	b.orphan("child", of("unwatched"), by(client))
	expect("a Claude Code in no watched folder has ended", afterLikelyLeak, func() {
		id, _ := b.started("client")
		b.kill(true, id)
	})
	expect("any process has started", afterAnyChange, func() {
		b.run("exec node other")
		b.started("other")
	})
}
