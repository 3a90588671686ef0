package limits

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/plan"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const (
	// rounding is the error of a rise between two readings in whole percent.
	rounding = 1.0
	// leeway is how many times the usual rate a stretch may rise before the rest is put down to use elsewhere.
	leeway = 2.0
	// minStretch is the least rise that says anything of the rate.
	minStretch = 2.0
)

// Starts is when the limit's window opened.
func Starts(limit state.Limit) time.Time { return Ends(limit).Add(-plan.Length(limit.Window)) }

// Apportion splits a window among what ran in it, by cost. slots are the account's, oldest first.
// A session's share has its folder for a label, which is not yet fit to show.
func Apportion(limit state.Limit, readings []state.Reading, slots []ledger.Sum, prices *price.List) state.PlanWindowReport {
	report := state.PlanWindowReport{Limit: limit, StartsAt: Starts(limit), Readings: readings}
	if full := slices.IndexFunc(readings, func(r state.Reading) bool { return r.UsedPercent >= 100 }); full >= 0 {
		report.ReachedAt = readings[full].At
	}
	spent := spentOn(limit.Window, slots, prices, report.StartsAt, limit.ReadAt)
	total := 0.0
	for _, s := range spent {
		total += s.usd
	}
	report.UnassignedPercent = limit.UsedPercent
	if total > 0 {
		report.UnassignedPercent = min(elsewhere(stretches(readings, spent)), limit.UsedPercent)
		report.Shares = shares(spent, (limit.UsedPercent-report.UnassignedPercent)/total)
	}
	return report
}

type spending struct {
	ledger.Sum
	usd float64
}

// spentOn prices the slots between two times that count against a window, which may be one model's.
func spentOn(window state.PlanWindow, slots []ledger.Sum, prices *price.List, from, to time.Time) (spent []spending) {
	_, family, scoped := strings.Cut(string(window), string(state.SevenDay)+"_")
	for _, slot := range slots {
		usd, _ := prices.Cost(slot.Class, slot.Tokens, slot.Searches)
		inTime := !slot.At.Before(from.Truncate(ledger.Slot)) && !slot.At.After(to)
		otherFamily := scoped && !strings.HasPrefix(family, state.ModelFamily(slot.Class.Model))
		if usd > 0 && inTime && !otherFamily {
			spent = append(spent, spending{slot, usd})
		}
	}
	return spent
}

// A stretch is the rise between two readings, and what was spent here meanwhile.
type stretch struct{ rise, usd float64 }

// stretches cuts the window at the last reading of each slot that has risen enough.
func stretches(readings []state.Reading, spent []spending) (all []stretch) {
	level := 0.0
	var open stretch
	for i, r := range readings {
		last := i == len(readings)-1
		if !last && readings[i+1].At.Truncate(ledger.Slot).Equal(r.At.Truncate(ledger.Slot)) {
			continue
		}
		for len(spent) > 0 && !spent[0].At.After(r.At) {
			open.usd += spent[0].usd
			spent = spent[1:]
		}
		open.rise = r.UsedPercent - level
		if open.rise >= minStretch || last {
			all = append(all, open)
			open = stretch{}
			level = r.UsedPercent
		}
	}
	return all
}

// elsewhere is the rise that spending here cannot explain at the window's usual rate, which is
// the median by cost of the stretches' rates.
func elsewhere(all []stretch) (percent float64) {
	paid := slices.DeleteFunc(slices.Clone(all), func(s stretch) bool { return s.usd == 0 || s.rise < minStretch })
	slices.SortFunc(paid, func(a, b stretch) int { return cmp.Compare(a.rise/a.usd, b.rise/b.usd) })
	half := 0.0
	rate := 0.0
	for _, s := range paid {
		half += s.usd / 2
	}
	for _, s := range paid {
		rate = s.rise / s.usd
		half -= s.usd
		if half <= 0 {
			break
		}
	}
	for _, s := range all {
		expected := s.usd * rate
		roseUnpaid := s.rise > 0 && s.usd == 0
		roseTooFast := rate > 0 && s.rise > expected*leeway+rounding
		if roseUnpaid || roseTooFast {
			percent += s.rise - expected
		}
	}
	return percent
}

func shares(spent []spending, percentPerUSD float64) (sessions []state.Share) {
	add := func(list *[]state.Share, share state.Share, usd float64) *state.Share {
		at := slices.IndexFunc(*list, func(s state.Share) bool { return s.Kind == share.Kind && s.ID == share.ID })
		if at < 0 {
			at = len(*list)
			*list = append(*list, share)
		}
		(*list)[at].CostUSD += usd
		(*list)[at].Percent += usd * percentPerUSD
		return &(*list)[at]
	}
	for _, s := range spent {
		session := add(&sessions, state.Share{Kind: state.ShareSession, ID: s.Session, Label: s.Project, Machine: s.Machine}, s.usd)
		part := state.Share{Kind: state.ShareMain, Label: "Conversation"}
		if s.Cause != "" {
			part = state.Share{Kind: state.ShareRewrite, ID: s.At.UTC().Format(time.RFC3339), Label: words.ColdRewrite(s.Cause, s.Written())}
		} else if s.Agent != "" && s.Agent != ledger.SideAgent {
			part = state.Share{Kind: state.ShareAgent, ID: s.Agent, Label: "Subagent"}
		}
		add(&session.Parts, part, s.usd)
	}
	largest := func(a, b state.Share) int { return cmp.Compare(b.CostUSD, a.CostUSD) }
	slices.SortStableFunc(sessions, largest)
	for i := range sessions {
		slices.SortStableFunc(sessions[i].Parts, largest)
	}
	return sessions
}
