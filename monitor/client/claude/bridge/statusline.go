package bridge

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pitwall-tray/pitwall/monitor/cache"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/plan"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// longestReply is how long after a request its response can still be news.
const longestReply = 15 * time.Minute

// lightReport is a Report with what one run of the status line leaves for the next.
type lightReport struct {
	Report
	// Work is the session's time spent on requests, which only a request changes.
	Work   int64  `json:"work"`
	Prompt string `json:"prompt"`
	// Before is the 5-hour window as the turn found it, and Share what the turn has added.
	Before *Limit           `json:"before"`
	Share  *state.TurnShare `json:"share"`
}

// Status is one input of the status line, which Record has taken in.
type Status struct {
	input  gjson.Result
	limits []Limit
	share  *state.TurnShare
}

// Record keeps what Claude Code tells its status line. It touches two small files, and lists a
// folder only at a session's first run. An error in writing them leaves the Status good.
func (f Folder) Record(input []byte, now time.Time) (*Status, error) {
	in := gjson.ParseBytes(input)
	session := in.Get("session_id").Str
	transcript := in.Get("transcript_path").Str
	if !gjson.ValidBytes(input) || !in.IsObject() {
		return nil, errors.New("this is for Claude Code's status line, which passes JSON on standard input; see `pitwall connect --light`")
	}
	status := &Status{input: in, limits: limitsOf(in)}
	if session == "" || transcript == "" {
		return status, nil
	}

	ownPath := f.path("reports", fileName(session)+lightSuffix)
	newestPath := f.path("newest", fileName(accountDir(transcript))+".json")
	var last lightReport
	var newest Report
	lastText, _ := os.ReadFile(ownPath)
	known := json.Unmarshal(lastText, &last) == nil
	_ = readJSON(newestPath, &newest)  // There is none before the first response.
	if newest.RespondedAt.After(now) { // The clock has been set back, so any new response is newer.
		newest.RespondedAt = time.Time{}
	}
	if last.RespondedAt.After(now) {
		last.RespondedAt = time.Time{}
	}
	if len(lastText) == 0 {
		f.sweepUnread(now)
	}

	report := last
	report.Session = session
	report.Transcript = transcript
	report.Work = in.Get("cost.total_api_duration_ms").Int()
	report.Model = in.Get("model.id").Str
	report.Window = in.Get("context_window.context_window_size").Int()
	report.CostUSD = status.cost()
	if prompt := in.Get("prompt_id").Str; prompt != last.Prompt {
		report.Prompt = prompt
		report.Before = fiveHour(newest.Limits)
		report.Share = &state.TurnShare{StartedAt: now}
	}
	if at := status.respondedAt(last, known, now); !at.IsZero() {
		report.RespondedAt = at
		report.Limits = status.limits
		report.countTurn(&newest)
	}

	var err error
	if report.RespondedAt.After(newest.RespondedAt) && len(report.Limits) > 0 {
		newest = report.Report
		text, _ := json.Marshal(newest)
		err = overwrite(newestPath, text)
	}
	if text, _ := json.Marshal(report); !slices.Equal(text, lastText) {
		err = errors.Join(err, overwrite(ownPath, text))
	}
	if len(newest.Limits) > 0 && (len(status.limits) > 0 || report.RespondedAt.IsZero()) {
		status.limits = newest.Limits
	}
	if report.Before != nil && newest.Session == session {
		status.share = report.Share
	}
	return status, err
}

// respondedAt dates a response that the last run had not seen, or is zero. An idle session
// repeats old limits on every redraw, and a resumed one has a context but no limits.
func (s *Status) respondedAt(last lightReport, known bool, now time.Time) time.Time {
	requested := s.cacheExpiry().Add(-s.cacheLifetime())
	recent := now.Sub(requested) < longestReply
	limited := len(s.limits) > 0
	// No earlier run saw this response arrive, so the time of its request is the best date there is.
	unobserved := !known || !recent
	workChanged := known && s.input.Get("cost.total_api_duration_ms").Int() != last.Work
	switch {
	case limited && unobserved && requested.After(last.RespondedAt):
		return requested
	case workChanged && (recent || limited):
		return now
	default:
		return time.Time{}
	}
}

// countTurn works out the turn's share so far, given the newest report of any session.
func (r *lightReport) countTurn(newest *Report) {
	after := fiveHour(r.Limits)
	if r.Before == nil || r.Share == nil || after == nil {
		r.Before = nil
		return
	}
	var during []state.Reading
	if other := fiveHour(newest.Limits); other != nil && newest.RespondedAt.After(r.Share.StartedAt) {
		during = append(during, other.reading(newest.Session))
	}
	during = append(during, after.reading(r.Session))
	share := plan.TurnShare(r.Share.StartedAt, r.Before.reading(""), during)
	if share == nil {
		r.Before = nil
		return
	}
	share.Shared = share.Shared || r.Share.Shared
	r.Share = share
}

func (l *Limit) reading(session string) state.Reading {
	return state.Reading{Session: session, Window: l.Window, UsedPercent: l.UsedPercent, ResetsAt: l.ResetsAt}
}

func fiveHour(limits []Limit) *Limit {
	if i := slices.IndexFunc(limits, func(l Limit) bool { return l.Window == state.FiveHour }); i >= 0 {
		return &limits[i]
	}
	return nil
}

func limitsOf(in gjson.Result) (limits []Limit) {
	for window, value := range in.Get("rate_limits").ForEach {
		if used := value.Get("used_percentage"); used.Type == gjson.Number {
			limits = append(limits, Limit{Window: state.PlanWindow(window.Str), UsedPercent: used.Num, ResetsAt: epoch(value.Get("resets_at"))})
		}
	}
	return limits
}

func epoch(seconds gjson.Result) time.Time {
	if seconds.Num <= 0 || seconds.Num > 1e11 {
		return time.Time{}
	}
	return time.Unix(seconds.Int(), 0).UTC()
}

// overwrite writes in place and cuts afterwards. Replacing a file or emptying it first makes the
// file system wait for the disk, which takes longer than all the rest.
func overwrite(path string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	return errors.Join(err, file.Truncate(int64(len(text))), file.Close())
}

// cacheExpiry errs early, where Claude Code rounds up to a second.
func (s *Status) cacheExpiry() time.Time {
	expiry := epoch(s.input.Get("prompt_cache.expires_at"))
	if expiry.IsZero() {
		return expiry
	}
	return expiry.Add(-time.Second)
}

func (s *Status) cacheLifetime() time.Duration {
	lifetime, _ := time.ParseDuration(s.input.Get("prompt_cache.ttl").Str)
	return cmp.Or(lifetime, 5*time.Minute)
}

func (s *Status) cache(settings *config.Config, now time.Time) state.Cache {
	if s.cacheExpiry().IsZero() {
		return state.Cache{Phase: state.CacheNone}
	}
	found, _ := cache.At(now, s.cacheExpiry(), s.cacheLifetime(), settings.Cache)
	if s.input.Get("prompt_cache.warm").Type == gjson.False {
		return cache.Cold(found, state.CauseUnknown, now)
	}
	return found
}

func (s *Status) cost() *float64 {
	if cost := s.input.Get("cost.total_cost_usd"); cost.Type == gjson.Number {
		return &cost.Num
	}
	return nil
}

// Line is the status line of a user who has none of their own.
func (s *Status) Line(settings *config.Config, now time.Time) string {
	session := state.Session{OwnCostUSD: s.cost()}
	if usage := s.input.Get("context_window.current_usage"); usage.IsObject() {
		session.ContextTokens = new(usage.Get("input_tokens").Int() + usage.Get("cache_read_input_tokens").Int() + usage.Get("cache_creation_input_tokens").Int())
	}
	session.Cache = s.cache(settings, now)
	if session.Cache.Phase != state.CacheNone && session.ContextTokens != nil {
		class := price.Class{Model: s.input.Get("model.id").Str, Fast: s.input.Get("fast_mode").Bool()}
		session.Cache.RewriteUSD = price.NewList(settings.Prices, settings.Aliases).Rewrite(class, *session.ContextTokens, session.Cache.Lifetime)
	}
	var limits []state.Limit
	for _, l := range s.limits {
		if limit := (state.Limit{Window: l.Window, UsedPercent: l.UsedPercent}); l.ResetsAt.IsZero() || l.ResetsAt.After(now) {
			if l.Window == state.FiveHour {
				limit.LastTurn = s.share
			}
			limits = append(limits, limit)
		}
	}
	return statusLineText(&session, limits, now)
}
