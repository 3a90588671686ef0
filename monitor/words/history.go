package words

import (
	"cmp"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

const dateLayout = "2 Jan 2006"

// OutsideWindows labels the use that lies in no round of the 5-hour limit that Pitwall has a reading of.
const OutsideWindows = "Outside any known window"

// GroupingName is "Day", "Project" or "5-hour window".
func GroupingName(by state.Grouping) string {
	if by == state.ByWindow {
		return PlanWindowName(state.FiveHour)
	}
	return Capital(string(by))
}

// RoundSpan is "Tue 10 Mar 2026, 09:00 to 14:00".
func RoundSpan(r state.Round, zone *time.Location) string {
	const minute = time.Minute // A reset is often reported a moment before the hour.
	return r.StartsAt.Round(minute).In(zone).Format("Mon 2 Jan 2006, 15:04") + " to " + r.EndsAt.Round(minute).In(zone).Format("15:04")
}

// Dated writes a time of the history in the zone of now: "Today 15:40", "3 Jan 15:40", "3 Jan 2025".
func Dated(t, now time.Time) string {
	t = t.In(now.Location())
	switch {
	case t.IsZero():
		return ""
	case t.Year() == now.Year() && t.YearDay() == now.YearDay():
		return t.Format("Today 15:04")
	case t.Year() == now.Year() || now.Sub(t).Abs() < 90*day:
		return t.Format("2 Jan 15:04")
	default:
		return t.Format(dateLayout)
	}
}

// Days names the days from since up to the instant until, of which either may be open.
func Days(since, until time.Time) string {
	first := since.Format(dateLayout)
	last := until.Add(-time.Second).Format(dateLayout)
	switch {
	case since.IsZero() && until.IsZero():
		return "All time"
	case until.IsZero():
		return "Since " + first
	case since.IsZero():
		return "Until " + last
	case first == last:
		return first
	default:
		return first + " to " + last
	}
}

// Untitled stands in for the title of a session that has none, and says why.
func Untitled(row state.UsageRow) string {
	if row.Machine != "" {
		return "Title not copied"
	}
	if row.Resume == "" {
		return "Transcript deleted"
	}
	return "No title"
}

// Lost says what a loss of history means for the totals beside it.
func Lost(loss state.Loss) string {
	until := loss.Until.Local().Format(dateLayout)
	if loss.Requests == nil {
		return "Totals up to " + until + " may be too low"
	}
	return "Totals up to " + until + " leave out " + Plural(*loss.Requests, "lost request")
}

// LossCause goes with Lost.
func LossCause(loss state.Loss) string {
	if loss.Requests == nil {
		return "Pitwall's history file was damaged and had no usable backup, so requests whose transcripts are gone may be missing."
	}
	return "Pitwall's history file was damaged, and neither its backup nor the remaining transcripts could make up for all of it."
}

// FolderState says in a word or two whether a folder's history still grows.
func FolderState(f state.HistoryFolder) string {
	switch {
	case f.Watched && f.Machine != "":
		return "copied"
	case f.Machine != "":
		return "no longer copied"
	case f.Watched:
		return "watched"
	case f.Exists:
		return "not watched"
	default:
		return "gone"
	}
}

// FolderDays gives the first and last day of a folder's requests.
func FolderDays(f state.HistoryFolder) string {
	first := f.FirstAt.Local().Format(dateLayout)
	last := f.LastAt.Local().Format(dateLayout)
	switch {
	case f.Requests == 0:
		return ""
	case first == last:
		return first
	default:
		return first + " to " + last
	}
}

// FolderAliases names a folder's other paths, if it has any.
func FolderAliases(f state.HistoryFolder) string {
	if len(f.OtherPaths) == 0 {
		return ""
	}
	return "also known as " + PathList(f.OtherPaths)
}

// ForgetQuestion is asked after ForgetEffects.
func ForgetQuestion(f state.HistoryFolder) string {
	return "Forget the history of " + Path(f.Dir) + "?"
}

// ForgetEffects says what forgetting a folder removes, and then what it leaves.
func ForgetEffects(f state.HistoryFolder) (removed string, left []string) {
	var going []string
	if own := f.Requests - f.SharedRequests; own > 0 {
		going = append(going, Plural(own, "request")+" ("+FolderDays(f)+")")
	}
	if f.Readings > 0 {
		going = append(going, Plural(f.Readings, "reading")+" of the plan limits")
	}
	removed = "This removes " + cmp.Or(strings.Join(going, " and "), "only its name") + " from Pitwall's history and its backup."
	if len(f.OtherPaths) > 0 {
		removed += " That includes its history as " + PathList(f.OtherPaths) + "."
	}
	removed += " It cannot be undone."
	if f.SharedRequests > 0 {
		left = append(left, "The "+Plural(f.SharedRequests, "request")+" that another folder also holds will stay.")
	}
	switch {
	case f.Watched && f.Machine != "":
		left = append(left, "Pitwall still copies from "+f.Machine+", so all that it has will come back. To be rid of that too, first remove the machine.")
	case f.Machine != "":
		left = append(left, "The history on "+f.Machine+" itself is not touched.")
	case f.Watched:
		left = append(left, "Pitwall still watches this folder, so the transcripts that are in it now will be counted again. "+
			"To be rid of those too, first take it out of the settings or move it away.")
	case f.Exists:
		left = append(left, "The folder itself is not touched. If it is watched again, the transcripts that it still has are counted again.")
	}
	return removed, left
}

// Forgotten says that it is done.
func Forgotten(f state.HistoryFolder) string {
	if f.Watched {
		return "Forgot the history of " + Path(f.Dir) + ", except for the transcripts that are still in it"
	}
	return "Forgot the history of " + Path(f.Dir)
}
