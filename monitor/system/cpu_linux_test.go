package system

import "testing"

// A build's work is done by commands that are over before any reading sees them.
func TestASessionsCPUIncludesCommandsThatHaveEnded(t *testing.T) {
	b := newBench(t)
	busy := b.run(`until [ -e go ]; do sleep 0.1; done; sh -c 'i=0; while [ $i -lt 200000 ]; do i=$((i+1)); done'; node done; :`)
	b.Live = []Session{{ID: "busy", PID: busy}, {ID: "idle", PID: b.run("exec node idle")}}
	b.started("idle")
	before := b.scan().readCPU()
	b.run(": >go")
	b.started("done")
	now := b.scan().readCPU()
	seconds := func(session string) float64 {
		return *now.shareSince(before, session) * now.at.Sub(before.at).Seconds()
	}
	if got, idle := seconds("busy"), seconds("idle"); got < idle+0.05 {
		t.Errorf("processor time: got %.2f s for the busy session and %.2f s for the idle one, want at least 0.05 s more", got, idle)
	}
}
