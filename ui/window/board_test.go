package window

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// morning has a session in each state, in the order in which they began.
func morning() *state.Snapshot {
	snap := sampleSnapshot()
	snap.Limits[0].Burner, snap.Limits[0].BurnerPercent, snap.Limits[0].BurnPerHour = "api", 70, new(26.0)
	snap.Sessions = nil
	add := func(id, title string, doing state.SessionState, need state.Need) *state.Session {
		s := sampleSession(id, 0)
		s.Title, s.State, s.Need, s.Running = title, doing, need, nil
		snap.Sessions = append(snap.Sessions, s)
		return &snap.Sessions[len(snap.Sessions)-1]
	}
	add("docs", "broken links", state.Idle, state.Need{Says: "All 14 links work again."})
	atRisk := add("ledger", "refactor", state.Idle, state.Need{})
	atRisk.Cache.Phase, atRisk.Cache.ExpiresAt, atRisk.Cache.WorthAlert, atRisk.Cache.RewriteUSD = state.CacheExpiring, minutesAgo(-4), true, new(2.1)
	busy := add("api", "limiter", state.Busy, state.Need{})
	busy.Agents, busy.Running = sampleSession("", 4).Agents, []state.ToolCall{{Tool: "Edit", Summary: "limit.go", StartedAt: minutesAgo(0.1)}}
	add("blog", "comments", state.Idle, state.Need{Attention: state.Finished, AttentionAt: minutesAgo(9), Says: "Shall I use Postgres or SQLite?"})
	add("cart", "cart tax", state.Idle, state.Need{Attention: state.Doubtful, AttentionAt: minutesAgo(5), Says: "Tests turned green after a change to test_cart.py"})
	add("billing", "invoices", state.Idle, state.Need{
		Attention: state.Limited, AttentionAt: minutesAgo(20), Says: "Stopped by the 5-hour limit; carries on at 14:04", ResumesAt: minutesAgo(-124),
	})
	add("infra", "staging", state.Idle, state.Need{Attention: state.Failed, AttentionAt: minutesAgo(12), Says: "API Error: 529 Overloaded"})
	add("shop", "release", state.Waiting, state.Need{Attention: state.Asks, AttentionAt: minutesAgo(2), Says: "Bash: git push --force origin release/2.4"})
	return snap
}

func boardRig(t *testing.T) *rig {
	r := furnished(t, state.TabOverview)
	r.show(morning())
	return r
}

// inOrder fails unless the phrases can be read one after another.
func (r *rig) inOrder(phrases ...string) {
	r.Helper()
	rest := r.text()
	for _, phrase := range phrases {
		var found bool
		if _, rest, found = strings.Cut(rest, phrase); !found {
			r.Fatalf("got no %q in its place, want %q in:\n%s", phrase, phrases, r.text())
		}
	}
}

func TestTheBoardGoesByUrgencyAndSaysWhy(t *testing.T) {
	r := boardRig(t)
	r.inOrder(
		"5 hours 62% Full at 13:28 resets in 2h 36m · 26% an hour", "Week 41% On pace", "Today $14.20",
		"Needs you 5", "shop release 2m ago", "Asks permission Bash: git push --force origin release/2.4",
		"infra", "Failed API Error: 529", "billing", "carries on at 14:04", "cart", "Tests in doubt", "Review", "blog", "Finished Shall I use",
		"Working 1", "api limiter Using the most", "Edit: limit.go", "109k $1.01",
		"Idle 2", "ledger", "Cache cold in 4m, $2.10 at stake", "Compact", "docs", "All 14 links",
	)
	r.shoot("board")
}

func TestTenSessionsFitTheUsualWindow(t *testing.T) {
	r, snap := boardRig(t), morning()
	for i := range 2 {
		more := snap.Sessions[2+i]
		more.ID = fmt.Sprint("more", i)
		snap.Sessions = append(snap.Sessions, more)
	}
	// Only an idle session has a low row, so one of them is the worst case.
	snap.Sessions[1].State = state.Busy
	r.show(snap)
	const halfRow = 17
	if bottom := r.find("docs").Y + halfRow; bottom > usual.Height {
		t.Errorf("the tenth row ends at %v, want it within %v", bottom, usual.Height)
	}
}

func TestARowOpensToItsCardAndCountsDown(t *testing.T) {
	r := boardRig(t)
	reply(r, state.Mute, state.None{})
	r.lacks("55% of 200k")
	r.press("release")
	r.sees("109k 55% of 200k", "41:00 rewrite ≈ $0.87", "Sonnet 5.5")
	r.shoot("board-open")
	r.pass(7 * time.Second)
	r.sees("40:53")
	r.press("Mute")
	askedOnly(r, state.Mute, state.Muting{Session: "shop", Muted: true})
	r.press("release")
	r.lacks("55% of 200k")
}

func TestRowsHoldStillUnderThePointer(t *testing.T) {
	r, snap := boardRig(t), morning()
	titles := []string{"release", "staging", "invoices", "cart tax", "comments", "limiter", "refactor", "broken links"}
	places := func() (at []float32) {
		for _, title := range titles {
			at = append(at, r.find(title).Y)
		}
		return at
	}
	before := places()
	test.MoveMouse(r.w.native.Canvas(), r.find("comments"))

	// The first is answered, the second ends, the last asks, one more begins and a problem comes up.
	snap.Sessions[7].State, snap.Sessions[7].Need = state.Busy, state.Need{}
	snap.Sessions[0].State, snap.Sessions[0].Need = state.Waiting, state.Need{Attention: state.Asks, AttentionAt: noon, Says: "Edit: index.md"}
	snap.Sessions[6] = sampleSession("newcomer", 0)
	snap.Problems = []state.Problem{{Text: "no tray host"}}
	r.show(snap)
	if got := places(); !slices.Equal(got, before) {
		t.Errorf("the rows are at %v, want them still at %v", got, before)
	}
	r.inOrder("staging", "Ended", "broken links", "Edit: index.md", "newcomer")

	r.pass(pointerParkedAfter)
	r.inOrder("No tray host", "Needs you", "broken links", "invoices", "Working", "newcomer", "release")
	r.lacks("staging")
}

func TestEachRowHasTheActionThatFits(t *testing.T) {
	r := boardRig(t)
	reply(r, state.Show, "It is in xterm on pts/3.")
	reply(r, state.Dismiss, state.None{})
	r.tabTo("comments")
	r.key(fyne.KeyTab)
	r.key(fyne.KeyReturn)
	r.sees("It is in xterm on pts/3.")
	r.key(fyne.KeyTab)
	r.key(fyne.KeyReturn)
	askedOnly(r, state.Show, "blog")
	askedOnly(r, state.Dismiss, state.SessionRef{Name: "blog"})

	r.press("Review")
	r.sees("Tests in doubt · 5m ago Tests turned green after a change to test_cart.py")
}

func TestTheFocusNeverPassesToAnotherSessionsButton(t *testing.T) {
	r, snap := boardRig(t), morning()
	r.tabTo("comments")
	r.key(fyne.KeyTab)
	snap.Sessions[3].ID = "other"
	r.show(snap)
	r.key(fyne.KeyReturn)
	askedOnly(r, state.Show)
}

func TestNGoesToTheNextSessionFromAnyTab(t *testing.T) {
	r := furnished(t, state.TabAgents)
	reply(r, state.Next, state.Visit{})
	test.TypeOnCanvas(r.w.native.Canvas(), "n")
	r.settle()
	r.sees("No session needs you.")
}

func TestTheCompactBoardHoldsTheLimitsAndEverySession(t *testing.T) {
	r := boardRig(t)
	r.w.setCompact(true)
	r.w.native.Resize(fyne.NewSize(360, 700))
	r.w.Redraw()
	r.inOrder("5 hours 62% Full at 13:28", "Week 41%", "Needs you", "shop release", "Bash: git push", "Working", "api", "Edit: limit.go", "Idle", "docs")
}

func TestTheSessionTabLeadsWithWhatWasAskedSaidAndChanged(t *testing.T) {
	r := boardRig(t)
	long := strings.Repeat("The form is in place. ", 40) + "\n\nShall I use **Postgres** or SQLite?"
	reply(r, state.Detail, state.SessionDetail{Answer: long})
	reply(r, state.ReviewTurns, state.Review{Turns: []state.TurnReview{{
		Number: 7, Prompt: "Let readers comment", Verdict: state.VerdictUntested, Calls: 3,
		Changes: []state.FileChange{{Name: "Comments.tsx", Added: new(40), Removed: new(0)}},
	}}})
	r.open(state.View{Tab: state.TabSession, Session: "blog"})
	r.inOrder("You asked Let readers comment", "Claude said … Shall I use Postgres or SQLite?", "It changed 1 file +40 −0: Comments.tsx", "Turn review", "Cache read")
	r.lacks("The form is in place.")
	r.shoot("session-latest")
	r.press("Show the whole answer")
	r.sees("The form is in place.")
	r.lacks("**")
}

func TestACacheAtRiskOffersToKeepWarmWithThePrice(t *testing.T) {
	r, snap := boardRig(t), morning()
	reply(r, state.Warm, "Renewed.")
	snap.Sessions[1].WhenIdle.CanWarm, snap.Sessions[1].Cache.WarmUSD = true, new(0.04)
	snap.Sessions[0].WhenIdle = state.WhenIdle{Renewals: 2, SpentUSD: new(0.08)}
	r.show(snap)
	r.sees("Kept warm twice, $0.08")
	r.shoot("board-warm")
	r.press("Keep warm ≈ $0.04")
	askedOnly(r, state.Warm, state.SessionRef{Name: "ledger"})
}
