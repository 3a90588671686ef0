package state

import (
	"slices"
	"testing"
	"time"
)

func TestReposByUrgency(t *testing.T) {
	snap := Snapshot{
		Repos: []Repo{
			{Root: "unchecked"},
			{Root: "passed", Checks: []Check{{Bucket: CheckPassed}}},
			{Root: "failed", Checks: []Check{{Bucket: CheckPassed}, {Bucket: CheckFailed}}},
		},
		Sessions: []Session{{ID: "live", Git: SessionGit{Tree: Tree{Root: "passed"}}}},
	}
	var got []string
	for _, r := range snap.ReposByUrgency() {
		got = append(got, r.Root)
	}
	if want := []string{"failed", "passed", "unchecked"}; !slices.Equal(got, want) {
		t.Errorf("order: got %q, want %q", got, want)
	}
	for session, want := range map[string]string{"live": "passed", "ended": "failed"} {
		if got := snap.LeadingRepo(session).Root; got != want {
			t.Errorf("LeadingRepo(%q): got %q, want %q", session, got, want)
		}
	}
}

func TestLikeliestSession(t *testing.T) {
	earlier := Session{ID: "earlier", Turn: Turn{RespondedAt: time.Unix(1, 0)}}
	later := Session{ID: "later", Turn: Turn{RespondedAt: time.Unix(2, 0)}}
	waiting := Session{ID: "waiting", Need: Need{Attention: Asks}}
	for want, sessions := range map[string][]Session{"": nil, "later": {earlier, later}, "waiting": {later, waiting}} {
		snap := Snapshot{Sessions: sessions}
		if got := snap.LikeliestSession(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestObstacle(t *testing.T) {
	mod := Connection{Level: ConnectMod}
	linked := Link{Level: ConnectMod}
	for _, c := range []struct {
		name       string
		session    Session
		connection Connection
		want       Obstacle
	}{
		{"connected", Session{Link: linked}, mod, NoObstacle},
		{"ended", Session{State: Ended, Link: linked}, mod, ObstacleEnded},
		{"status line only", Session{}, Connection{Level: ConnectLight}, ObstacleNoMod},
		{"in trouble", Session{}, Connection{Level: ConnectMod, Trouble: "It is disabled."}, ObstacleTrouble},
		{"opened before the mod", Session{}, mod, ObstacleNotLoaded},
	} {
		if got := c.session.Obstacle(c.connection); got != c.want {
			t.Errorf("%s: got obstacle %d, want %d", c.name, got, c.want)
		}
	}
}
