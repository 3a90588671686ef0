package bridge

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const lightSuffix = ".light.json"

// Report is what the mod or the status line last said of a session.
type Report struct {
	Session    string `json:"session"`
	Transcript string `json:"transcript"`
	Ended      bool   `json:"ended,omitzero"`
	// Limits came with the response at RespondedAt.
	RespondedAt   time.Time        `json:"responded_at,omitzero"`
	Limits        []Limit          `json:"limits,omitempty"`
	Model         string           `json:"model"`
	Window        int64            `json:"window"`
	CompactsAt    int64            `json:"compacts_at,omitzero"`
	CostUSD       *float64         `json:"cost_usd"`
	Categories    []state.Category `json:"categories,omitempty"`
	ChosenModel   string           `json:"chosen_model,omitzero"`
	ChosenEffort  string           `json:"chosen_effort,omitzero"`
	AgentsAllowed bool             `json:"agents_allowed,omitzero"`
	// FollowsGuards is set by a mod that takes a change of the guards within a turn.
	FollowsGuards bool `json:"follows_guards,omitzero"`
	// SideRequests are the forks and compactions of the main conversation since its last response.
	SideRequests []SideRequest `json:"side_requests,omitempty"`
	// AskedLifetime is the cache lifetime that the user has set, such as "5m", if any.
	AskedLifetime string `json:"asked_lifetime,omitzero"`

	Account   string             `json:"-"`
	Level     state.ConnectLevel `json:"-"`
	WrittenAt time.Time          `json:"-"`
	size      int64
	side      []client.SideRequest
}

// Limit is a plan window as a response gave it.
type Limit struct {
	Window      state.PlanWindow `json:"window"`
	UsedPercent float64          `json:"used_percent"`
	ResetsAt    time.Time        `json:"resets_at,omitzero"`
}

// Readings dates the Limits by their response, so that an idle session never outranks a newer one.
func (r *Report) Readings() (readings []state.Reading) {
	for _, l := range r.Limits {
		if !r.RespondedAt.IsZero() && l.Window != "" && l.UsedPercent >= 0 {
			readings = append(readings, state.Reading{
				Account: r.Account, Session: r.Session, At: r.RespondedAt,
				Window: state.PlanWindow(name(string(l.Window))), UsedPercent: l.UsedPercent, ResetsAt: l.ResetsAt,
			})
		}
	}
	return readings
}

func name(text string) string { return redact.Line(text, 200) }

// Reports holds each Report under the name of its file.
type Reports map[string]*Report

// Of is the mod's report of the session whose process started then, else the status line's, else nil.
func (r Reports) Of(session string, startedAt time.Time) *Report {
	for _, suffix := range []string{".json", lightSuffix} {
		// A resumed session has the id of one that went before. File times can lag by a tick.
		if report := r[session+suffix]; report != nil && !report.Ended && report.WrittenAt.After(startedAt.Add(-2*time.Second)) {
			return report
		}
	}
	return nil
}

// readingsSince gives the readings in those of the accounts' reports that differ from the known ones.
func (r Reports) readingsSince(known Reports, accounts []string) (readings []state.Reading) {
	for name, report := range r {
		if report != known[name] && slices.Contains(accounts, report.Account) {
			readings = append(readings, report.Readings()...)
		}
	}
	return readings
}

// Newest is the account's report with the latest response, or nil.
func (r Reports) Newest(account string) (newest *Report) {
	for _, report := range r {
		isNewer := newest == nil || report.RespondedAt.After(newest.RespondedAt)
		if report.Account == account && !report.RespondedAt.IsZero() && isNewer {
			newest = report
		}
	}
	return newest
}

// Reports reads the reports. One that has not changed, or is half written, is the known one.
func (f Folder) Reports(known Reports) Reports {
	reports := Reports{}
	accounts := accounts{}
	for _, file := range f.list("reports") {
		report := known[file.Name()]
		if report == nil || !report.WrittenAt.Equal(file.ModTime()) || report.size != file.Size() {
			report = cmp.Or(f.readReport(file, accounts), report)
		}
		if report != nil {
			reports[file.Name()] = report
		}
	}
	return reports
}

// readReport gives nil for a file that does not parse.
func (f Folder) readReport(file fs.FileInfo, accounts accounts) *Report {
	report := &Report{Level: state.ConnectMod, WrittenAt: file.ModTime(), size: file.Size()}
	if !file.Mode().IsRegular() || readJSON(f.path("reports", file.Name()), report) != nil || report.Session == "" {
		return nil
	}
	if strings.HasSuffix(file.Name(), lightSuffix) {
		report.Level = state.ConnectLight
	}
	report.Account = accounts.of(report.Transcript)
	report.Model = name(report.Model)
	report.ChosenModel = name(report.ChosenModel)
	report.ChosenEffort = name(report.ChosenEffort)
	for _, request := range report.SideRequests {
		report.side = append(report.side, request.of(report.Account, report.Session))
	}
	for i, category := range report.Categories {
		report.Categories[i].Name = name(category.Name)
	}
	return report
}

// accounts finds config folders by their transcripts, as several may share one mod through a symlink.
type accounts map[string]string

func accountDir(transcript string) string {
	return filepath.Dir(filepath.Dir(filepath.Dir(transcript)))
}

func (a accounts) of(transcript string) string {
	dir := accountDir(transcript)
	if a[dir] == "" {
		a[dir], _ = filepath.EvalSymlinks(dir)
		if a[dir] == "" {
			a[dir] = dir
		}
	}
	return a[dir]
}

// SideRequest is a billed request that no transcript records, as the mod writes it.
type SideRequest struct {
	Kind   client.SideKind `json:"kind"`
	Model  string          `json:"model"`
	At     time.Time       `json:"at"`
	Tokens state.Tokens    `json:"tokens"`
}

func (r SideRequest) of(account, session string) client.SideRequest {
	return client.SideRequest{Account: account, Session: session, Kind: r.Kind, Model: name(r.Model), At: r.At, Tokens: r.Tokens}
}

// Side gives the Report's SideRequests.
func (r *Report) Side() []client.SideRequest { return r.side }

// spend is a file of the folder "spent".
type spend struct {
	Session    string `json:"session"`
	Transcript string `json:"transcript"`
	SideRequest
}

// Spent passes record the requests that wait in the folder, if any, and deletes those recorded. A
// command, which passes leaveRecent, leaves the last hour's for a tray to notice.
func (f Folder) Spent(ctx context.Context, leaveRecent bool, record func(context.Context, []client.SideRequest) error) error {
	var spent []client.SideRequest
	accounts := accounts{}
	for _, file := range f.list("spent") {
		var one spend
		path := f.path("spent", file.Name())
		isReport := file.Mode().IsRegular() && filepath.Ext(path) == ".json" // Any other is a copy or half written.
		if isReport && readJSON(path, &one) == nil && !one.At.IsZero() {
			request := one.of(accounts.of(one.Transcript), one.Session)
			request.ID = file.Name()
			spent = append(spent, request)
		} else if time.Since(file.ModTime()) > keepUnread {
			_ = os.Remove(path)
		}
	}
	if len(spent) == 0 {
		return nil
	}
	if err := record(ctx, spent); err != nil {
		return err
	}
	for _, request := range spent {
		if leaveRecent && time.Since(request.At) < keepUsed {
			continue
		}
		_ = os.Remove(f.path("spent", request.ID)) // If it stays, its id keeps it from counting twice.
	}
	return nil
}
