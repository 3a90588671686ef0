package glance

import (
	"slices"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// prRow is a pull request's row in the tray menu.
type prRow struct {
	Text    string
	Verdict state.Bucket
	// View is where a click leads, and URL is the pull request's page.
	View state.View
	URL  string
}

// pullRequestLines has a row for each pull request, failures first. With several, each names its repository.
func pullRequestLines(snap *state.Snapshot, now time.Time) (rows []prRow) {
	var repos []*state.Repo
	for _, r := range snap.ReposByUrgency() {
		if r.PR != nil && !slices.ContainsFunc(repos, func(seen *state.Repo) bool { return seen.PR.URL == r.PR.URL }) {
			repos = append(repos, r)
		}
	}
	for _, r := range repos {
		row := prRow{Text: words.RepoLine(r, now), Verdict: r.Verdict(), View: snap.RepoView(r), URL: r.PR.URL}
		if len(repos) > 1 {
			row.Text = words.RepoName(r) + " " + row.Text
		}
		rows = append(rows, row)
	}
	return rows
}

// killLeak words the menu's Kill so that it names all that it ends: "Kill node on :4321 in ~/blog".
func killLeak(leak state.Leak) string {
	label := "Kill " + words.Process(leak.Name, leak.Ports, leak.Cwd)
	if others := len(leak.Processes) - 1; others > 0 {
		label += ", and " + words.Plural(others, "related process")
	}
	return label
}

// compactChoice words a Compact that runs at the first click, as in a menu: "Compact now", or with
// the price when the cache is cold.
func compactChoice(c state.Cache) string {
	if c.Phase == state.CacheCold && c.RewriteUSD != nil {
		return words.CompactLabel(c)
	}
	return "Compact now"
}

// leakLabel writes a leak's row: "Leaked: node on :4321 in ~/blog, 2h".
func leakLabel(leak state.Leak, now time.Time) string {
	age, _, _ := strings.Cut(words.Minutes(now.Sub(leak.StartedAt)), " ")
	return words.Capital(words.Leaked(leak.Likely)) + ": " + words.Process(leak.Name, leak.Ports, leak.Cwd) + ", " + age
}
