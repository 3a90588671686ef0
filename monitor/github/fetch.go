package github

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// maxPages bounds the checks and the threads of one branch, at a hundred a page.
const maxPages = 20

// Target is a branch on GitHub. Working trees with equal Targets share one poll.
type Target struct {
	// Base is the repository to which pull requests are sent, and Head the one that holds the branch.
	Base, Head Place
	Branch     string
	// Number is the pull request, where git knows it. Issue is the number that the branch starts with.
	Number, Issue int
}

// pull names a pull request. The zero value is none.
type pull struct {
	Home   Place
	Number int
}

// A fetch is one poll of a Target.
type fetch struct {
	Route
	host *host
	gh   string
	// pull starts as the one found last time, which saves a request when it still stands.
	pull pull
	// lost says why each part that is missing was left out.
	lost map[part]reason
	// unlisted is set when the token may not read some of the checks.
	unlisted bool
	// missing is set when GitHub does not know the Base or the Head.
	missing *trouble
}

// run gives what GitHub knows. An error is a *trouble.
func (f *fetch) run(ctx context.Context) (found state.Repo, err error) {
	if f.Number != 0 {
		f.pull = pull{f.Base, f.Number}
	}
	answer, err := f.branch(ctx)
	if err == nil && f.Number == 0 {
		if chosen := f.choose(answer); chosen != f.pull {
			f.pull = chosen
			answer, err = f.branch(ctx)
		}
	}
	if err != nil {
		return found, err
	}
	// A pull request outlives the fork that it came from.
	if f.missing != nil && answer.Home.PullRequest == nil {
		return found, f.missing
	}
	found.Name = redact.Line(cmp.Or(answer.Base.NameWithOwner, answer.Home.NameWithOwner), maxName)
	if issue := answer.Home.IssueOrPullRequest; issue.Number != 0 {
		found.Issue = &state.Issue{Number: issue.Number, Title: redact.Line(issue.Title, maxTitle), URL: link(issue.URL)}
	}
	commit := answer.Head.Ref.Target
	place := f.Head
	if f.pull.Number != 0 {
		node := answer.Home.PullRequest
		if node == nil {
			return found, f.whyNoPull().trouble(fmt.Sprint("GitHub does not show PR #", f.pull.Number))
		}
		found.PR = node.pullRequest()
		commit = commitNode{}
		place = f.pull.Home
		for _, last := range node.Commits.Nodes {
			commit = last.Commit
		}
		if found.Threads, err = f.threads(ctx, node.ReviewThreads); err != nil {
			return found, err
		}
	}
	found.Commit = redact.Line(commit.Oid, maxName)
	found.Checks, found.Expecting, err = f.checks(ctx, place, commit)
	found.Expecting = found.Expecting || f.pullLags(answer, commit)
	return found, err
}

// pullLags reports whether the branch has the local commit, and its open pull request does not yet.
// That shows a push of which git keeps no note, such as one to an address that is no named remote.
func (f *fetch) pullLags(answer branchAnswer, checked commitNode) bool {
	node := answer.Home.PullRequest
	if node == nil || node.State != "OPEN" || f.Number != 0 || f.local == "" {
		return false
	}
	return answer.Head.Ref.Target.Oid == f.local && checked.Oid != f.local
}

func (f *fetch) branch(ctx context.Context) (answer branchAnswer, err error) {
	home := f.Base
	if f.pull.Number != 0 {
		home = f.pull.Home
	}
	f.lost = map[part]reason{}
	f.unlisted = false
	f.missing = nil
	err = f.ask(ctx, branchQuery, map[string]any{
		"owner": f.Base.Owner, "name": f.Base.Name, "headOwner": f.Head.Owner, "headName": f.Head.Name,
		"homeOwner": home.Owner, "homeName": home.Name, "branch": f.Branch, "ref": "refs/heads/" + f.Branch,
		"number": f.pull.Number, "hasPR": f.pull.Number != 0, "issue": f.Issue, "hasIssue": f.Issue != 0,
	}, &answer)
	if err == nil && f.missing == nil && (answer.Base.NameWithOwner == "" || answer.Head.NameWithOwner == "") {
		err = &trouble{text: "GitHub's answer was empty. Try again in a few minutes.", transient: true}
	}
	return answer, err
}

func (f *fetch) checks(ctx context.Context, place Place, commit commitNode) (checks []state.Check, more bool, err error) {
	nodes, err := allPages(f, partChecks, commit.StatusCheckRollup.Contexts, func(after string) (page[checkNode], error) {
		var answer struct{ Repository struct{ Object commitNode } }
		err := f.ask(ctx, moreChecksQuery, map[string]any{
			"owner": place.Owner, "name": place.Name, "commit": commit.Oid,
			"number": f.pull.Number, "hasPR": f.pull.Number != 0, "after": after,
		}, &answer)
		return answer.Repository.Object.StatusCheckRollup.Contexts, err
	})
	if f.unlisted {
		nodes = f.withRollup(nodes, commit)
	}
	if _, lost := f.lost[partChecks]; lost || err != nil {
		return nil, false, err
	}
	checks, more = latestChecks(append(nodes, standIns(commit.CheckSuites.Nodes, nodes)...))
	return checks, more, nil
}

func (f *fetch) threads(ctx context.Context, first page[threadNode]) ([]state.Thread, error) {
	nodes, err := allPages(f, partThreads, first, func(after string) (page[threadNode], error) {
		var answer struct {
			Repository struct{ PullRequest pullNode }
		}
		err := f.ask(ctx, moreThreadsQuery, map[string]any{
			"owner": f.pull.Home.Owner, "name": f.pull.Home.Name, "number": f.pull.Number, "after": after,
		}, &answer)
		return answer.Repository.PullRequest.ReviewThreads, err
	})
	return openThreads(nodes), err
}

// allPages gathers a connection. Some of it would mislead, so it gives none once the part is lost.
func allPages[T any](f *fetch, what part, current page[T], next func(after string) (page[T], error)) (nodes []T, err error) {
	for range maxPages {
		if _, lost := f.lost[what]; lost || err != nil {
			return nil, err
		}
		nodes = append(nodes, current.Nodes...)
		if !current.PageInfo.HasNextPage {
			return nodes, nil
		}
		current, err = next(current.PageInfo.EndCursor)
	}
	return nil, &trouble{text: fmt.Sprintf("Pitwall reads at most %d of %s. See them on GitHub.", maxPages*100, what)}
}

var (
	issuePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:[a-z][\w-]*/)*(?:issue-?|gh-|#)?([1-9]\d{0,8})(?:$|[-_/])`)
	})
	notIssuePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^releases?/|(?:^|/)20\d\d-\d\d(?:$|\D)`) })
)

// issueNumber is the number that a branch's name starts with, as in "17-tax" or "fix/17-tax", or 0.
func issueNumber(branch string) int {
	if !strings.ContainsAny(branch, "123456789") {
		return 0
	}
	match := issuePattern().FindStringSubmatch(branch)
	if match == nil || notIssuePattern().MatchString(branch) {
		return 0
	}
	number, _ := strconv.Atoi(match[1])
	return number
}
