package github

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/cli/go-gh/v2/pkg/api"

	"github.com/pitwall-tray/pitwall/monitor/redact"
)

// rollupName is that of the one check which stands for those that the token may not read.
const rollupName = "All checks (this token cannot list them)"

// A part is something that GitHub can leave out of an answer and still give the rest.
type part string

const (
	partChecks  part = "the checks"
	partThreads part = "the review threads"
	partIssue   part = "the issue"
)

// A reason is why GitHub left something out.
type reason struct {
	message string
	// transient is set unless it is a matter of access.
	transient bool
}

// reasonOf takes a kind of error that it does not know for one that will pass.
func reasonOf(item api.GraphQLErrorItem) reason {
	denied := slices.Contains([]string{"FORBIDDEN", "INSUFFICIENT_SCOPES", "NOT_FOUND", "UNAUTHORIZED", "UNAUTHENTICATED"}, item.Type)
	return reason{message: item.Message, transient: !denied}
}

func (r reason) trouble(what string) *trouble {
	if !r.transient {
		return refusal(what, r.message)
	}
	message := strings.TrimRight(redact.Line(r.message, 160), ".")
	return &trouble{text: what + ": " + message + ". Try again in a few minutes.", transient: true}
}

// ask runs a query, and notes what was left out of its answer.
func (f *fetch) ask(ctx context.Context, query string, variables map[string]any, into any) error {
	err := f.host.ask(ctx, f.gh, query, variables, into)
	var partial *api.GraphQLError
	if !errors.As(err, &partial) {
		return err
	}
	for _, item := range partial.Errors {
		if err := f.doWithout(item); err != nil {
			return err
		}
	}
	return nil
}

// doWithout notes one thing that was left out, or gives the trouble if the answer is no use without it.
func (f *fetch) doWithout(item api.GraphQLErrorItem) error {
	why := reasonOf(item)
	denied := !why.transient
	notFound := item.Type == "NOT_FOUND"
	under := func(field string) bool { return slices.Contains(item.Path, any(field)) }
	switch {
	case notFound && len(item.Path) <= 2 && under("home"): // A number in a branch's name need not be an issue.
	case notFound && len(item.Path) == 1 && (under("base") || under("head")):
		f.missing = why.trouble("GitHub refused")
	case notFound && under("isRequired"):
	case denied && (under("workflowRun") || under("checkSuites")): // A check stands without its workflow.
	case denied && under("contexts"):
		f.unlisted = true
	case under("issueOrPullRequest"):
		f.lost[partIssue] = why
	case under("statusCheckRollup"), under("checkSuites"), under("commits"):
		f.lost[partChecks] = why
	case under("reviewThreads"):
		f.lost[partThreads] = why
	case denied:
		return why.trouble("GitHub refused")
	default:
		return why.trouble("GitHub could not answer")
	}
	return nil
}

// whyNoPull explains a pull request that is null. The loss of a field that it must have takes it along.
func (f *fetch) whyNoPull() reason {
	if why, lost := f.lost[partThreads]; lost {
		return why
	}
	return f.lost[partChecks]
}

// withRollup puts GitHub's state for all checks together in place of those that came back empty.
// A fine-grained token can read that, and statuses, but no check run.
func (f *fetch) withRollup(nodes []checkNode, commit commitNode) []checkNode {
	overall := commit.StatusCheckRollup.State
	if _, lost := f.lost[partChecks]; !lost && overall == "" {
		f.lost[partChecks] = reason{message: "The token cannot read them"}
	}
	nodes = slices.DeleteFunc(nodes, func(n checkNode) bool { return n.Name == "" && n.Context == "" })
	return append(nodes, checkNode{Context: rollupName, State: overall})
}
