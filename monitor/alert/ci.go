package alert

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// ciAlerts passes on the news of each branch. Watch was asked for, so it speaks even with CI alerts off.
func ciAlerts(snap *state.Snapshot, settings *config.Config, _ time.Time) (alerts []Alert) {
	for i := range snap.Repos {
		r := &snap.Repos[i]
		for _, news := range r.News {
			if settings.CI.Alert || news.Watched {
				// Two clones of one branch give the same Key, which is sent once.
				alert := Alert{Key: "ci/" + news.Key, Session: heardBy(snap, r), Happened: news.At, View: snap.RepoView(r)}
				alert.Title, alert.Body = CINews(r, news)
				alerts = append(alerts, alert)
			}
		}
	}
	return alerts
}

// heardBy is a session on the branch, and a muted one only if all are.
func heardBy(snap *state.Snapshot, r *state.Repo) (id string) {
	for i := range snap.Sessions {
		if s := &snap.Sessions[i]; s.Git.Root == r.Root && (id == "" || !s.Muted) {
			id = s.ID
		}
	}
	return id
}
