package public

import (
	"cmp"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

type ci struct {
	branchReport
	Git tree `json:"git"`
}

// CI is what `ci` prints.
func CI(r state.RepoReport) Document {
	r.Trouble = cmp.Or(r.Trouble, r.Git.Trouble)
	return Document{ci{branchReport: newBranchReport(r.Repo), Git: newTree(r.Git)}}
}

// repo is a branch that a live session works on.
type repo struct {
	Root string `json:"root"`
	branchReport
}

func newRepo(r state.Repo) repo {
	return repo{Root: r.Root, branchReport: newBranchReport(r)}
}

// branchReport is what GitHub says of a branch.
type branchReport struct {
	Branch          *string      `json:"branch"`
	Repository      *string      `json:"repository"`
	PR              *pullRequest `json:"pr"`
	Issue           *issue       `json:"issue"`
	Commit          *string      `json:"commit"`
	Verdict         *string      `json:"verdict"`
	Checks          []check      `json:"checks"`
	ExpectingChecks bool         `json:"expecting_checks"`
	Threads         []thread     `json:"threads"`
	ReadAt          time.Time    `json:"read_at"`
	Trouble         *string      `json:"trouble"`
}

func newBranchReport(r state.Repo) branchReport {
	return branchReport{
		Branch:          nullIfZero(r.Branch),
		Repository:      nullIfZero(r.Name),
		PR:              optional(r.PR, newPullRequest),
		Issue:           optional(r.Issue, newIssue),
		Commit:          nullIfZero(r.Commit),
		Verdict:         nullIfZero(string(r.Verdict())),
		Checks:          list(r.Checks, newCheck),
		ExpectingChecks: r.Expecting,
		Threads:         list(r.Threads, newThread),
		ReadAt:          r.ReadAt,
		Trouble:         nullIfZero(r.Trouble),
	}
}

type pullRequest struct {
	Number int    `json:"number"`
	Title  string `json:"title"`
	URL    string `json:"url"`
	State  string `json:"state"`
	Draft  bool   `json:"draft"`
	Review string `json:"review"`
	Merge  string `json:"merge"`
}

func newPullRequest(p state.PullRequest) pullRequest {
	return pullRequest{
		Number: p.Number,
		Title:  p.Title,
		URL:    p.URL,
		State:  p.State,
		Draft:  p.Draft,
		Review: p.Review,
		Merge:  p.Merge,
	}
}

type issue struct {
	Number int    `json:"number"`
	Title  string `json:"title"`
	URL    string `json:"url"`
}

func newIssue(i state.Issue) issue {
	return issue{Number: i.Number, Title: i.Title, URL: i.URL}
}

type check struct {
	Name      string    `json:"name"`
	Workflow  string    `json:"workflow"`
	Event     string    `json:"event"`
	Label     string    `json:"label"`
	Bucket    string    `json:"bucket"`
	Required  *bool     `json:"required"`
	State     string    `json:"state"`
	StartedAt time.Time `json:"started_at"`
	EndedAt   time.Time `json:"ended_at"`
	URL       string    `json:"url"`
}

func newCheck(c state.Check) check {
	return check{
		Name:      c.Name,
		Workflow:  c.Workflow,
		Event:     c.Event,
		Label:     c.Label,
		Bucket:    string(c.Bucket),
		Required:  c.Required,
		State:     c.State,
		StartedAt: c.StartedAt,
		EndedAt:   c.EndedAt,
		URL:       c.URL,
	}
}

type thread struct {
	ID       string `json:"id"`
	Path     string `json:"path"`
	Line     *int   `json:"line"`
	Outdated bool   `json:"outdated"`
	comment
	Earlier []comment `json:"earlier"`
	Omitted int       `json:"omitted"`
}

func newThread(t state.Thread) thread {
	return thread{
		ID:       t.ID,
		Path:     t.Path,
		Line:     t.Line,
		Outdated: t.Outdated,
		comment:  newComment(t.Comment),
		Earlier:  list(t.Earlier, newComment),
		Omitted:  t.Omitted,
	}
}

type comment struct {
	Author string    `json:"author"`
	Text   string    `json:"text"`
	URL    string    `json:"url"`
	At     time.Time `json:"at"`
}

func newComment(c state.Comment) comment {
	return comment{
		Author: c.Author,
		Text:   c.Text,
		URL:    c.URL,
		At:     c.At,
	}
}
