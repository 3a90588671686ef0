package alert

import (
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// ciAlerts passes on the news of each branch. Watch was asked for, so it speaks even with CI alerts off.
func ciAlerts(snap *state.Snapshot, settings *config.Config, _ time.Time) (alerts []Alert) {
	for i := range snap.Repos {
		r := &snap.Repos[i]
		for _, news := range r.News {
			key := "ci/" + news.Key
			// Two clones of one branch share their news.
			if !settings.CI.Alert && !news.Watched || slices.ContainsFunc(alerts, func(a Alert) bool { return a.Key == key }) {
				continue
			}
			alert := Alert{Key: key, Happened: news.At, View: words.RepoView(snap, r)}
			alert.Title, alert.Body = words.CINews(r, news)
			alert.Session = heardBy(snap, r)
			alerts = append(alerts, alert)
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
