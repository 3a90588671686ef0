package system

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
)

// wiping starts a server that keeps only the variables that the bench needs.
const wiping = "env -u HOME redis-server it 127.0.0.1:0"

// thread starts a transcript, in a watched config folder, of a session in dir.
func (b *bench) thread(dir, name string, at time.Time) *scribe.Thread {
	b.Accounts = []client.Account{{Client: claudeOnly[0], Dir: filepath.Join(b.Home, ".claude")}}
	b.Watched = func(string) bool { return true }
	thread := scribe.New(b.Accounts[0].Dir, dir, name, at)
	thread.Step = 0
	return thread
}

// runs adds a command that takes that long.
func runs(thread *scribe.Thread, command string, d time.Duration) {
	call := thread.Use("Bash", scribe.Object{"command": command})
	thread.Wait(d)
	thread.Result(call, "", scribe.Object{}, false)
}

func TestADaemonWithNoMarksIsALikelyLeakIfItStartedDuringACommand(t *testing.T) {
	// Each transcript begins an hour before the daemon starts.
	during := func(thread *scribe.Thread) { runs(thread, "make db", 2*time.Hour) }
	for _, c := range []struct {
		name, command, folder string
		write                 func(*scribe.Thread)
		leaked                bool
	}{
		{"in the session's folder", wiping, ".", during, true},
		{"below it", wiping, "..", during, true},
		{"in another folder", wiping, "other", during, false},
		{"with all its variables and no mark", "redis-server it 127.0.0.1:0", ".", during, false},
		{"in a subagent's command", wiping, ".", func(thread *scribe.Thread) {
			during(thread.Agent("general-purpose", "set up", ""))
		}, true},
		{"in a background command", wiping, ".", func(thread *scribe.Thread) {
			task := thread.Background("make db")
			thread.Wait(2 * time.Hour)
			thread.Notify(task, "completed")
		}, true},
		{"after a background command", wiping, ".", func(thread *scribe.Thread) {
			thread.Notify(thread.Background("make db"), "completed")
			thread.Wait(2 * time.Hour)
			thread.Say("Done.")
		}, false},
		{"after the session was killed in a command", wiping, ".", func(thread *scribe.Thread) {
			thread.Background("make db")
		}, false},
		{"between two commands", wiping, ".", func(thread *scribe.Thread) {
			runs(thread, "make db", time.Minute)
			thread.Wait(2 * time.Hour)
			runs(thread, "make test", time.Minute)
		}, false},
		{"while a file was being read", wiping, ".", func(thread *scribe.Thread) {
			call := thread.Use("Read", scribe.Object{"file_path": "db.md"})
			thread.Wait(2 * time.Hour)
			thread.Result(call, "", scribe.Object{}, false)
		}, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := newBench(t)
			thread := b.thread(filepath.Join(b.dir, c.folder), "a", time.Now().Add(-time.Hour))
			c.write(thread)
			b.must(thread.Flush())
			id, port := b.leave("it", c.command)

			want, session := "no leak", ""
			if c.leaked {
				want, session = doubtLikely, thread.Session
			}
			row := b.ports(port)[0]
			if got := b.verdict(id); got != want || row.Leaked != c.leaked || row.Likely != c.leaked || row.Session != session {
				t.Errorf("got %q and the row %+v, want %q of session %q", got, row, want, session)
			}
		})
	}
}

func TestADaemonWithNoMarksStaysWithItsLiveSessionThroughAClear(t *testing.T) {
	b := newBench(t)
	b.Starters = &Starters{}
	claude := b.run("exec node claude-note")
	first := b.thread(b.dir, "first", time.Now().Add(-time.Hour))
	runs(first, "redis-server --daemonize yes", 2*time.Hour)
	bystander := b.thread(b.dir, "bystander", time.Now().Add(-time.Hour))
	runs(bystander, "make test", 2*time.Hour)
	cleared := b.thread(b.dir, "cleared", time.Now().Add(time.Hour))
	cleared.Prompt("<command-name>/clear</command-name>")
	for _, thread := range []*scribe.Thread{first, bystander, cleared} {
		b.must(thread.Flush())
	}
	id, _ := b.leave("it", wiping)

	for _, c := range []struct {
		live, want *scribe.Thread
		leaked     bool
	}{{bystander, first, true}, {first, first, false}, {cleared, cleared, false}} {
		b.Live = []Session{{ID: c.live.Session, Name: "shop", Cwd: b.dir, Transcript: c.live.Path(), PID: claude}}
		if row := b.row(id); row.Session != c.want.Session || row.Leaked != c.leaked {
			t.Errorf("with %s live: got %+v, want session %s and leaked %t", c.live.Session, row, c.want.Session, c.leaked)
		}
		b.must(os.RemoveAll(first.Path())) // It is read only once.
	}
}
