package alert

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// ciAlerts passes on the news of each branch. A branch that the user has asked to watch gives alerts
// even when CI alerts are off.
func ciAlerts(snap *state.Snapshot, settings *config.Config, _ time.Time) (alerts []Alert) {
	for i := range snap.Repos {
		r := &snap.Repos[i]
		for _, news := range r.News {
			if settings.CI.Alert || news.Watched {
				// Two clones of one branch give the same Key, which is sent once.
				alert := Alert{Key: "ci/" + news.Key, Session: sessionOnBranch(snap, r), Happened: news.At, View: snap.RepoView(r)}
				alert.Title, alert.Body = CINews(r, news)
				alerts = append(alerts, alert)
			}
		}
	}
	return alerts
}

// sessionOnBranch picks the session that an alert on a branch belongs to. It prefers one that is not muted, so
// that the alert is silenced only when all sessions on the branch are.
func sessionOnBranch(snap *state.Snapshot, r *state.Repo) (id string) {
	for i := range snap.Sessions {
		if s := &snap.Sessions[i]; s.Git.Root == r.Root && (id == "" || !s.Muted) {
			id = s.ID
		}
	}
	return id
}
