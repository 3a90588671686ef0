package github

import (
	"fmt"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// finishedFor is how long the news that a check has finished stands.
const finishedFor = 5 * time.Minute

// news lists the earlier news that still holds, and then what changed from was to is. ours says
// that the commit is the user's concern, and not a teammate's push to a shared branch.
func news(was, is *state.Repo, ours, watched bool, now time.Time) (all []state.CINews) {
	sameCommit := was.Commit == is.Commit
	for _, old := range was.News {
		var holds bool
		switch old.Kind {
		case state.NewsFailed:
			holds = sameCommit && is.Verdict() == state.CheckFailed
		case state.NewsGreen:
			holds = sameCommit && is.Green()
		case state.NewsFinished:
			holds = sameCommit && now.Sub(old.At) < finishedFor
		case state.NewsReply:
			holds = slices.ContainsFunc(old.Threads, func(t state.Thread) bool { return hasReply(is, t) })
		}
		if holds {
			all = append(all, old)
		}
	}
	tell := func(kind state.CINewsKind, checks []state.Check, threads []state.Thread) {
		key := fmt.Sprintf("%s/%s/%s/%d/%d", kind, is.Name, is.Commit, now.UnixNano(), len(all))
		all = append(all, state.CINews{Key: key, Kind: kind, At: now, Watched: watched && kind != state.NewsReply, Checks: checks, Threads: threads})
	}

	firstFailure := is.Verdict() == state.CheckFailed && (!sameCommit || was.Verdict() != state.CheckFailed)
	if watched {
		for _, c := range is.FinishedSince(was) {
			if c.Bucket != state.CheckSkipped && (c.Bucket != state.CheckFailed || !firstFailure) {
				tell(state.NewsFinished, []state.Check{c}, nil)
			}
		}
	}
	switch {
	case !ours && !watched:
	case firstFailure:
		tell(state.NewsFailed, is.Checks[:is.Count(state.CheckFailed)], nil)
	case is.Green() && (!sameCommit || !was.Green()):
		tell(state.NewsGreen, nil, nil)
	}
	if replies := slices.DeleteFunc(slices.Clone(is.Threads), func(t state.Thread) bool { return hasReply(was, t) }); len(replies) > 0 {
		tell(state.NewsReply, nil, replies)
	}
	return all
}

// hasReply reports whether the Repo has that thread with the same last reply.
func hasReply(r *state.Repo, thread state.Thread) bool {
	return slices.ContainsFunc(r.Threads, func(t state.Thread) bool { return t.ID == thread.ID && t.URL == thread.URL })
}
