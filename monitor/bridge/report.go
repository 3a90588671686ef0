package bridge

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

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

	Account   string             `json:"-"`
	Level     state.ConnectLevel `json:"-"`
	WrittenAt time.Time          `json:"-"`
	size      int64
}

// Limit is a plan window as a response gave it.
type Limit struct {
	Window      state.Window `json:"window"`
	UsedPercent float64      `json:"used_percent"`
	ResetsAt    time.Time    `json:"resets_at,omitzero"`
}

// Readings dates the Limits by their response, so that an idle session never outranks a newer one.
func (r *Report) Readings() (readings []state.Reading) {
	for _, l := range r.Limits {
		if !r.RespondedAt.IsZero() && l.Window != "" && l.UsedPercent >= 0 {
			readings = append(readings, state.Reading{
				Account: r.Account, Session: r.Session, At: r.RespondedAt,
				Window: state.Window(name(string(l.Window))), UsedPercent: l.UsedPercent, ResetsAt: l.ResetsAt,
			})
		}
	}
	return readings
}

func name(text string) string { return redact.Line(text, 200) }

// Reports holds each Report under the name of its file.
type Reports map[string]*Report

// Of is the mod's report of the process that now runs a session, else the status line's, else nil.
func (r Reports) Of(s *state.Session) *Report {
	for _, suffix := range []string{".json", lightSuffix} {
		// A resumed session has the id of one that went before. File times can lag by a tick.
		if report := r[s.ID+suffix]; report != nil && !report.Ended && report.WrittenAt.After(s.StartedAt.Add(-2*time.Second)) {
			return report
		}
	}
	return nil
}

// Newest is the account's report with the latest response, or nil.
func (r Reports) Newest(account string) (newest *Report) {
	for _, report := range r {
		if report.Account == account && !report.RespondedAt.IsZero() && (newest == nil || report.RespondedAt.After(newest.RespondedAt)) {
			newest = report
		}
	}
	return newest
}

// Reports reads the reports. One that has not changed, or is half written, is the known one.
func (f Folder) Reports(known Reports) Reports {
	reports, accounts := Reports{}, accounts{}
	for _, file := range f.list("reports") {
		report := known[file.Name()]
		if report == nil || !report.WrittenAt.Equal(file.ModTime()) || report.size != file.Size() {
			read := &Report{Level: state.ConnectMod, WrittenAt: file.ModTime(), size: file.Size()}
			if strings.HasSuffix(file.Name(), lightSuffix) {
				read.Level = state.ConnectLight
			}
			if file.Mode().IsRegular() && readJSON(f.path("reports", file.Name()), read) == nil && read.Session != "" {
				report = read
				report.Account = accounts.of(report.Transcript)
				report.Model, report.ChosenModel, report.ChosenEffort = name(report.Model), name(report.ChosenModel), name(report.ChosenEffort)
				for i, category := range report.Categories {
					report.Categories[i].Name = name(category.Name)
				}
			}
		}
		if report != nil {
			reports[file.Name()] = report
		}
	}
	return reports
}

// accounts finds config folders by their transcripts, as several may share one mod through a symlink.
type accounts map[string]string

func accountDir(transcript string) string {
	return filepath.Dir(filepath.Dir(filepath.Dir(transcript)))
}

func (a accounts) of(transcript string) string {
	dir := accountDir(transcript)
	if a[dir] == "" {
		if a[dir], _ = filepath.EvalSymlinks(dir); a[dir] == "" {
			a[dir] = dir
		}
	}
	return a[dir]
}

// Spend is a billed request that no transcript records.
type Spend struct {
	ID         string       `json:"-"`
	Account    string       `json:"-"`
	Session    string       `json:"session"`
	Transcript string       `json:"transcript"`
	Model      string       `json:"model"`
	At         time.Time    `json:"at"`
	Tokens     state.Tokens `json:"tokens"`
}

// Spent passes record the requests that wait in the folder, if any, and deletes those recorded. A
// command, which passes leaveRecent, leaves the last hour's for a tray to notice.
func (f Folder) Spent(ctx context.Context, leaveRecent bool, record func(context.Context, []Spend) error) error {
	var spent []Spend
	accounts := accounts{}
	for _, file := range f.list("spent") {
		spend := Spend{ID: file.Name()}
		if file.Mode().IsRegular() && readJSON(f.path("spent", spend.ID), &spend) == nil && !spend.At.IsZero() {
			spend.Account, spend.Model = accounts.of(spend.Transcript), name(spend.Model)
			spent = append(spent, spend)
		} else if time.Since(file.ModTime()) > keepUnread {
			_ = os.Remove(f.path("spent", spend.ID))
		}
	}
	if len(spent) == 0 {
		return nil
	}
	if err := record(ctx, spent); err != nil {
		return err
	}
	for _, spend := range spent {
		if leaveRecent && time.Since(spend.At) < keepUsed {
			continue
		}
		_ = os.Remove(f.path("spent", spend.ID)) // If it stays, its id keeps it from counting twice.
	}
	return nil
}
