package words

import (
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

const dateLayout = "2 Jan 2006"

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
		return "The ledger was damaged and had no sound backup, so requests whose transcripts are gone may be missing."
	}
	return "The ledger was damaged, and neither its backup nor the remaining transcripts could make up for all of it."
}

// FolderState says in a word or two whether a folder's history still grows.
func FolderState(f state.HistoryFolder) string {
	switch {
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
	first, last := f.FirstAt.Local().Format(dateLayout), f.LastAt.Local().Format(dateLayout)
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

// ForgetEffects says, in a few paragraphs, what forgetting a folder takes and what it leaves.
func ForgetEffects(f state.HistoryFolder) []string {
	var going []string
	if own := f.Requests - f.SharedRequests; own > 0 {
		going = append(going, Plural(own, "request"))
	}
	if f.Readings > 0 {
		going = append(going, Plural(f.Readings, "reading")+" of the plan limits")
	}
	var effects []string
	if len(going) > 0 {
		effects = append(effects, "This removes "+strings.Join(going, " and ")+" from the ledger and its backup, and cannot be undone.")
	}
	if f.Requests > 0 {
		effects = append(effects, "Its history covers "+FolderDays(f)+".")
	}
	if len(f.OtherPaths) > 0 {
		effects = append(effects, "It is "+FolderAliases(f)+", which is forgotten with it.")
	}
	if f.SharedRequests > 0 {
		effects = append(effects, "It shares "+Plural(f.SharedRequests, "request")+" with another folder, and what is shared stays.")
	}
	switch {
	case f.Watched:
		effects = append(effects, "Pitwall still watches this folder, so the transcripts that are in it now will be counted again. "+
			"To be rid of those too, first take it out of the settings or move it away.")
	case f.Exists:
		effects = append(effects, "The folder itself is not touched. If it is watched again, the transcripts that it still has are counted again.")
	}
	return effects
}

// Forgotten says that it is done.
func Forgotten(f state.HistoryFolder) string {
	if f.Watched {
		return "Forgot the history of " + Path(f.Dir) + ", except for the transcripts that are still in it"
	}
	return "Forgot the history of " + Path(f.Dir)
}
