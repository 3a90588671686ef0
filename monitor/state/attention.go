package state

import (
	"cmp"
	"slices"
	"time"
)

// Attention is why a session needs its user. It is empty for one that does not.
type Attention string

// The kinds of Attention.
const (
	// Asks is a session that waits for a permission or for the answer to a question.
	Asks Attention = "asks"
	// Failed is one whose turn ended in an error, and Limited one that a plan limit has stopped.
	Failed  Attention = "failed"
	Limited Attention = "limited"
	// Doubtful is one whose last turn put its own tests in doubt.
	Doubtful Attention = "doubtful"
	// Finished is one whose answer the user has yet to read.
	Finished Attention = "finished"
)

// Attentions lists them, most urgent first.
var Attentions = []Attention{Asks, Failed, Limited, Doubtful, Finished}

// Need is what a session wants of its user.
type Need struct {
	Attention Attention `json:"attention"`
	// AttentionAt is when the Attention arose, and so names this one occurrence.
	AttentionAt time.Time `json:"attention_at"`
	// Says is one line: what the session asks, why it stopped, or the last words of its answer. It
	// is empty while the session works.
	Says string `json:"says"`
	// Question is set when it Asks a question, and not for a permission.
	Question bool `json:"asks_question"`
	// Unsure is set when it only may be asking: a call has been open for long, and its client records no prompts.
	Unsure bool `json:"unsure"`
	// StoppedBy is the window that a Limited session has used up, and ResetsAt when that resets.
	// Either may be unknown.
	StoppedBy PlanWindow `json:"stopped_by"`
	ResetsAt  time.Time  `json:"resets_at"`
	// ResumesAt is when a Limited session carries on by itself. It is zero for one that will not.
	ResumesAt time.Time `json:"resumes_at"`
}

// Dismissible reports whether the user can wave the Attention away. A prompt has to be answered.
func (n Need) Dismissible() bool { return n.Attention != "" && (n.Attention != Asks || n.Unsure) }

// Lane is a part of the board.
type Lane int

// The lanes, from the top.
const (
	NeedsYou Lane = iota
	Working
	Resting
)

// Lane is where the session stands on the board.
func (s *Session) Lane() Lane {
	switch {
	case s.Attention != "":
		return NeedsYou
	case s.State == Busy && !s.OutOfReach:
		return Working
	default:
		return Resting
	}
}

// CacheAtRisk reports whether a cache that is worth saving is about to go cold, with nothing under way to renew it.
func (s *Session) CacheAtRisk() bool {
	return s.Cache.Phase == CacheExpiring && s.Cache.WorthAlert && !s.Cache.Renewing
}

// CacheComesFirst reports whether a cache at risk is the most pressing thing about a session.
func (s *Session) CacheComesFirst() bool {
	return s.CacheAtRisk() && (s.Attention == Finished || s.Lane() == Resting)
}

// Board lists the live sessions, most urgent first. Those that need the user for the same reason go
// by how long they have waited. Those at work keep the order in which they began. Of the rest, a
// cache at risk comes first, and then the most lately active.
func (s *Snapshot) Board() []*Session {
	board := make([]*Session, len(s.Sessions))
	for i := range board {
		board[i] = &s.Sessions[i]
	}
	slices.SortStableFunc(board, compareOnBoard)
	return board
}

func compareOnBoard(a, b *Session) int {
	if a.Lane() != b.Lane() {
		return cmp.Compare(a.Lane(), b.Lane())
	}
	switch {
	case a.Lane() == NeedsYou:
		rank := slices.Index(Attentions, a.Attention) - slices.Index(Attentions, b.Attention)
		return cmp.Or(rank, a.AttentionAt.Compare(b.AttentionAt))
	case a.Lane() == Working:
		return 0
	case a.CacheAtRisk() && b.CacheAtRisk():
		return a.Cache.ExpiresAt.Compare(b.Cache.ExpiresAt)
	case a.CacheAtRisk():
		return -1
	case b.CacheAtRisk():
		return 1
	default:
		return b.StateSince.Compare(a.StateSince)
	}
}

// Needing counts the live sessions that have one of these kinds of Attention.
func (s *Snapshot) Needing(kinds ...Attention) (count int) {
	for i := range s.Sessions {
		if slices.Contains(kinds, s.Sessions[i].Attention) {
			count++
		}
	}
	return count
}

// Pressing counts the sessions that are held up until the user acts. An answer that is only unread
// does not press, and neither does a session that will carry on by itself.
func (s *Snapshot) Pressing() (count int) {
	for i := range s.Sessions {
		need := s.Sessions[i].Need
		if need.Attention != "" && need.Attention != Finished && need.ResumesAt.IsZero() {
			count++
		}
	}
	return count
}

// Visit is the result of going to a session.
type Visit struct {
	// Session is as it was before the visit. It is nil when none needs the user.
	Session *Session `json:"session"`
	// Whereabouts says where to look when its terminal could not be brought forward.
	Whereabouts string `json:"whereabouts"`
}

// Ops on Attention.
const (
	// Show brings forward the terminal of the session with that id, and so marks its answer as read.
	// Where it cannot, the result says where to look; otherwise it is empty.
	Show Op[string, string] = "show"
	// ShowNamed is Show for a session as the command line names it.
	ShowNamed Op[SessionRef, string] = "show-named"
	// Next is Show for the session that most needs the user.
	Next Op[None, Visit] = "next"
	// Dismiss clears a session's Attention, until it has a new one.
	Dismiss Op[SessionRef, None] = "dismiss"
	// Glance is Status, except that a monitor which keeps watching gives its latest Snapshot at once.
	Glance Op[None, *Snapshot] = "glance"
)
