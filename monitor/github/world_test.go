package github

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/git"
	"github.com/pitwall-tray/pitwall/monitor/git/gittest"
	"github.com/pitwall-tray/pitwall/monitor/github/fakehub"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// A world is a clone of acme/shop on its pushed branch 17-tax, with PR #42, and a clock that the test moves.
type world struct {
	*testing.T
	home, dir, commit string
	now               time.Time
	hub               *Hub
	notes             map[string][]byte
	writes            int

	github *fakehub.Hub
	shop   *fakehub.Repository
	pull   *fakehub.Pull
	// instead answers in place of the fake while it is set.
	instead  atomic.Pointer[http.HandlerFunc]
	requests atomic.Int64
	stop     func()
}

func newWorld(t *testing.T, others ...*fakehub.Repository) *world {
	w := &world{T: t, home: gittest.Scratch(t), now: time.Now().Add(time.Hour).Truncate(time.Second), notes: map[string][]byte{}}
	w.dir = gittest.NewRepository(t, w.home, "shop")
	gittest.RunEach(t, w.dir, "remote add origin git@github.com:acme/shop.git", "switch -c 17-tax", "update-ref refs/remotes/origin/17-tax HEAD", "branch -u origin/17-tax")
	w.commit = gittest.Run(t, w.dir, "rev-parse", "HEAD")
	w.pull = &fakehub.Pull{Number: 42, Title: "Round tax once", Branch: "17-tax", Commit: w.commit}
	w.shop = &fakehub.Repository{
		Name: "acme/shop", Branches: map[string]string{"17-tax": w.commit}, Checks: map[string][]fakehub.Check{},
		Pulls: []*fakehub.Pull{w.pull}, Issues: map[int]string{17: "Tax is a cent off"},
	}
	w.github = fakehub.New(append(others, w.shop)...)
	env, stop, err := fakehub.Serve(filepath.Join(w.home, "gh"), http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		w.requests.Add(1)
		if instead := w.instead.Load(); instead != nil {
			(*instead)(out, r)
		} else {
			strict(t, w.github).ServeHTTP(out, r)
		}
	}))
	gittest.Must(t, err)
	w.stop = stop
	t.Cleanup(stop)
	gittest.Setenv(t, env...)
	w.restart()
	return w
}

// restart forgets all but the notes.
func (w *world) restart() {
	w.hub = NewHub(func() time.Time { return w.now }, func() string { return "" }, Notes{
		Recall:   func(name string, into any) { _ = json.Unmarshal(w.notes[name], into) },
		Remember: func(name string, value any) { w.notes[name], _ = json.Marshal(value); w.writes++ },
	})
}

func (w *world) answer(handler http.HandlerFunc) { w.instead.Store(&handler) }

func (w *world) route() Route { return w.hub.Route(w.Context(), git.Read(w.Context(), w.dir)) }

// poll moves the clock on to the next poll at that pace, and gives its result.
func (w *world) poll(pace Pace) *state.Repo {
	route := w.route()
	if route.HasTarget() {
		w.now = latest(w.now, w.hub.Due(route, pace, w.now))
		w.hub.Poll(w.Context(), route, pace)
	}
	return new(w.hub.Result(route))
}

// checks sets the runs of the pull request's commit, each as "name=STATE".
func (w *world) checks(runs ...string) {
	var checks []fakehub.Check
	for _, run := range runs {
		name, word, _ := strings.Cut(run, "=")
		checks = append(checks, fakehub.Check{Name: name, State: word})
	}
	w.github.Edit(func() { w.shop.Checks[w.pull.Commit] = checks })
}

// push makes a commit and notes it as pushed just now. GitHub has not seen it yet.
func (w *world) push() (commit string) {
	gittest.RunEach(w, w.dir, "commit --allow-empty -m next", "update-ref refs/remotes/origin/17-tax HEAD")
	w.now = w.now.Add(10 * time.Second)
	gittest.Must(w, os.Chtimes(filepath.Join(w.dir, ".git/refs/remotes/origin/17-tax"), w.now, w.now))
	return gittest.Run(w, w.dir, "rev-parse", "HEAD")
}

func (w *world) wantLine(want string) *state.Repo {
	w.Helper()
	r := w.poll(Asked)
	if got := words.Join(words.RepoLine(r, w.now), r.Trouble); got != want {
		w.Errorf("got %q, want %q", got, want)
	}
	return r
}
