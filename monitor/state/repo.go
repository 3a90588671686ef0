package state

import (
	"cmp"
	"slices"
	"time"
)

// TopicCI is held while the CI tab shows.
const TopicCI Topic = "ci"

// Tree is a working tree as git sees it.
type Tree struct {
	// Root is a real path, and is empty outside a repository. Name is its last part, fit to show.
	Root string `json:"root"`
	Name string `json:"name"`
	// Branch is empty for a detached HEAD, and Head before the first commit.
	Branch string `json:"branch"`
	Head   string `json:"head"`
	// Upstream is empty when there is none, and Ahead and Behind are then nil.
	Upstream string `json:"upstream"`
	Ahead    *int   `json:"ahead"`
	Behind   *int   `json:"behind"`
	// Changes is nil when git gave no answer, and Trouble then says why.
	Changes *Changes `json:"changes"`
	Trouble string   `json:"trouble"`
}

// Changes counts what is not committed. A file can be both staged and modified, but counts once in Files.
type Changes struct {
	Files      int `json:"files"`
	Staged     int `json:"staged"`
	Modified   int `json:"modified"`
	Untracked  int `json:"untracked"`
	Conflicted int `json:"conflicted"`
}

// Dirty reports whether the tree is known to have changes.
func (t Tree) Dirty() bool { return t.Changes != nil && t.Changes.Files > 0 }

// SessionGit is a session's working tree.
type SessionGit struct {
	// Known is false until the folder has been looked at.
	Known bool `json:"known"`
	Tree
	// Also are the other repositories that the session worked in and that have changes.
	Also []Tree    `json:"also_changed"`
	Dev  DevServer `json:"dev_server"`
}

// Repo is a branch that a live session works on, with its pull request and checks.
type Repo struct {
	Root   string `json:"root"`
	Branch string `json:"branch"`
	// Name is "owner/name" on GitHub, or empty when no remote leads there.
	Name string `json:"repository"`
	// ReadAt is when GitHub last answered. While it is zero, all below but Trouble is unknown.
	ReadAt time.Time `json:"read_at"`
	// Trouble says why the last attempt failed, and what to do. The rest is the last good result.
	Trouble string       `json:"trouble"`
	PR      *PullRequest `json:"pr"`
	// Issue is the one whose number the branch's name starts with.
	Issue *Issue `json:"issue"`
	// Commit is the one that the Checks ran on, and is empty when nothing is pushed.
	Commit string `json:"commit"`
	// Checks has failures first.
	Checks []Check `json:"checks"`
	// Expecting is set when checks that have yet to appear are on their way.
	Expecting bool `json:"expecting_checks"`
	// Threads are unresolved, and someone else replied last.
	Threads []Thread `json:"threads"`
	// Watched is set while each check that finishes is reported.
	Watched bool `json:"watched"`
	// News is what recent polls found changed.
	News []CINews `json:"news"`
}

// Repo returns the Repo of the session with that id, or nil.
func (s *Snapshot) Repo(session string) *Repo {
	if one := s.Session(session); one != nil {
		for i := range s.Repos {
			if s.Repos[i].Root == one.Git.Root {
				return &s.Repos[i]
			}
		}
	}
	return nil
}

// PullRequests gives a Repo for each pull request, in the order of ReposByUrgency.
func (s *Snapshot) PullRequests() (repos []*Repo) {
	for _, r := range s.ReposByUrgency() {
		if r.PR != nil && !slices.ContainsFunc(repos, func(seen *Repo) bool { return seen.PR.URL == r.PR.URL }) {
			repos = append(repos, r)
		}
	}
	return repos
}

// ReposByUrgency orders the Repos by their verdicts, as Buckets does, with those that have no checks last.
func (s *Snapshot) ReposByUrgency() []*Repo {
	repos := make([]*Repo, len(s.Repos))
	for i := range repos {
		repos[i] = &s.Repos[i]
	}
	rank := func(r *Repo) int {
		if at := slices.Index(Buckets, r.Verdict()); at >= 0 {
			return at
		}
		return len(Buckets)
	}
	slices.SortStableFunc(repos, func(a, b *Repo) int { return cmp.Compare(rank(a), rank(b)) })
	return repos
}

// LeadingRepo is the Repo of the live session with that id or, if there is no such session, the most
// urgent one. It may be nil.
func (s *Snapshot) LeadingRepo(session string) *Repo {
	if s.Session(session) == nil && len(s.Repos) > 0 {
		return s.ReposByUrgency()[0]
	}
	return s.Repo(session)
}

// RepoView is the CI tab for a session that works on the Repo.
func (s *Snapshot) RepoView(r *Repo) View {
	for i := range s.Sessions {
		if s.Sessions[i].Git.Root == r.Root {
			return View{Tab: TabCI, Session: s.Sessions[i].ID}
		}
	}
	return View{Tab: TabCI}
}

// PullRequest is the pull request for a branch.
type PullRequest struct {
	Number int    `json:"number"`
	Title  string `json:"title"`
	URL    string `json:"url"`
	// State is "open", "merged" or "closed".
	State string `json:"state"`
	Draft bool   `json:"draft"`
	// Review is "approved", "changes_requested", "review_required" or empty.
	Review string `json:"review"`
	// Merge is "clean", "conflicts", "behind" or "blocked", or empty while GitHub works it out.
	Merge string `json:"merge"`
}

// Issue is an issue on GitHub.
type Issue struct {
	Number int    `json:"number"`
	Title  string `json:"title"`
	URL    string `json:"url"`
}

// Bucket is how a check stands. The names are those of `gh pr checks`.
type Bucket string

// The buckets.
const (
	CheckFailed    Bucket = "fail"
	CheckPending   Bucket = "pending"
	CheckCancelled Bucket = "cancel"
	CheckPassed    Bucket = "pass"
	CheckSkipped   Bucket = "skipping"
)

// Buckets lists them from the most pressing.
var Buckets = []Bucket{CheckFailed, CheckPending, CheckCancelled, CheckPassed, CheckSkipped}

// Check is the latest run of a check, or a commit status.
type Check struct {
	Name     string `json:"name"`
	Workflow string `json:"workflow"`
	Event    string `json:"event"`
	// Label is the Name with as much of the Workflow and Event as tells it from the others.
	Label  string `json:"label"`
	Bucket Bucket `json:"bucket"`
	// Required is nil without a pull request.
	Required *bool `json:"required"`
	// State is GitHub's own word, such as "timed_out".
	State     string    `json:"state"`
	StartedAt time.Time `json:"started_at"`
	EndedAt   time.Time `json:"ended_at"`
	// URL leads to the log. It is http or https, or empty.
	URL string `json:"url"`
}

// Duration is how long the check took, or has been running.
func (c Check) Duration(now time.Time) (d time.Duration, known bool) {
	switch {
	case c.StartedAt.IsZero() || c.Bucket == CheckSkipped:
		return 0, false
	case !c.EndedAt.IsZero():
		return c.EndedAt.Sub(c.StartedAt), true
	case c.State == "in_progress":
		return now.Sub(c.StartedAt), true
	default:
		return 0, false
	}
}

// Count is the number of checks in a bucket.
func (r *Repo) Count(bucket Bucket) (n int) {
	for i := range r.Checks {
		if r.Checks[i].Bucket == bucket {
			n++
		}
	}
	return n
}

// Verdict is the most pressing bucket that holds a check, or empty when there are no checks.
func (r *Repo) Verdict() Bucket {
	for _, bucket := range Buckets {
		if r.Count(bucket) > 0 {
			return bucket
		}
	}
	return ""
}

// Running reports whether any check has yet to finish.
func (r *Repo) Running() bool { return r.Expecting || r.Count(CheckPending) > 0 }

// Green reports whether checks have run, and all that were not skipped have passed.
func (r *Repo) Green() bool { return !r.Expecting && r.Verdict() == CheckPassed }

// Score counts the checks that passed, and all those that were not skipped.
func (r *Repo) Score() (passed, total int) {
	return r.Count(CheckPassed), len(r.Checks) - r.Count(CheckSkipped)
}

// NoneRequired reports whether there are checks, and each is known to be optional.
func (r *Repo) NoneRequired() bool {
	mayBeRequired := func(c Check) bool { return c.Required == nil || *c.Required }
	return len(r.Checks) > 0 && !slices.ContainsFunc(r.Checks, mayBeRequired)
}

// LacksPR reports whether GitHub has said that the branch has no pull request.
func (r *Repo) LacksPR() bool { return r.PR == nil && !r.ReadAt.IsZero() && r.Trouble == "" }

// Stale reports whether the Repo holds an earlier result, which could not be renewed.
func (r *Repo) Stale() bool { return r.Trouble != "" && !r.ReadAt.IsZero() }

// FinishedSince lists the checks that have finished, and had not in an earlier result.
func (r *Repo) FinishedSince(was *Repo) []Check {
	return slices.DeleteFunc(slices.Clone(r.Checks), func(c Check) bool {
		isSameResult := func(old Check) bool {
			return old.Name == c.Name && old.Workflow == c.Workflow && old.Event == c.Event && old.Bucket == c.Bucket && old.EndedAt.Equal(c.EndedAt)
		}
		wasKnown := was.Commit == r.Commit && slices.ContainsFunc(was.Checks, isSameResult)
		return c.Bucket == CheckPending || wasKnown
	})
}

// Thread is a review thread that waits for the user.
type Thread struct {
	ID   string `json:"id"`
	Path string `json:"path"`
	// Line is nil for a comment on the whole file.
	Line     *int `json:"line"`
	Outdated bool `json:"outdated"`
	// Comment is the last reply.
	Comment
	// Earlier are the comments before it, oldest first. Omitted counts still older ones.
	Earlier []Comment `json:"earlier"`
	Omitted int       `json:"omitted"`
}

// Comment is one message of a Thread.
type Comment struct {
	Author string    `json:"author"`
	Text   string    `json:"text"`
	URL    string    `json:"url"`
	At     time.Time `json:"at"`
}

// CINewsKind is what changed between two polls.
type CINewsKind string

// The kinds of CINews.
const (
	NewsFailed   CINewsKind = "failed"
	NewsGreen    CINewsKind = "green"
	NewsFinished CINewsKind = "finished"
	NewsReply    CINewsKind = "reply"
)

// CINews is a change that is worth a notification.
type CINews struct {
	// Key is the same wherever the same change is seen.
	Key  string     `json:"key"`
	Kind CINewsKind `json:"kind"`
	At   time.Time  `json:"at"`
	// Watched is set for news of a check that was found while the branch was watched.
	Watched bool `json:"watched"`
	// Checks are those that failed or finished; Threads, those with a new reply.
	Checks  []Check  `json:"checks"`
	Threads []Thread `json:"threads"`
}

// DevServer is the development server of a session's project.
type DevServer struct {
	// Dir is the project's folder, a real path.
	Dir string `json:"dir"`
	// Command is what Start runs, and Script the dev script behind it. With no Command there is no Start.
	Command string `json:"command"`
	Script  string `json:"script"`
	// Trouble says why the project's script could not be read.
	Trouble string `json:"trouble"`
	// Approval names the Command and Script as they now stand. Until Approved, show them before starting.
	Approval string `json:"approval"`
	Approved bool   `json:"approved"`
	// Running is set while what Start ran is alive, and Exit says how it last ended by itself.
	Running bool   `json:"running"`
	Exit    string `json:"exit"`
	// HasOutput says that DevOutput has something to give.
	HasOutput bool `json:"has_output"`
	// Listeners listen from inside Dir, whoever started them, lowest port first.
	Listeners []DevListener `json:"listeners"`
}

// DevListener is a port that a project's process listens on.
type DevListener struct {
	Port    int       `json:"port"`
	URL     string    `json:"url"`
	Name    string    `json:"name"`
	Process ProcessID `json:"process"`
}

// RepoReport is all that is known of one folder.
type RepoReport struct {
	Repo
	Git Tree `json:"git"`
	// Current is set unless the last poll failed, or came before the last push.
	Current bool `json:"current"`
	// Stuck is set when there is nothing to ask GitHub, or when asking again will not end the Trouble.
	Stuck bool `json:"stuck"`
}

// Settled reports whether there is nothing more to wait for.
func (r *RepoReport) Settled() bool { return r.Stuck || (r.Current && !r.Running()) }

// Watching switches Watch on or off for the Repo with that Root.
type Watching struct {
	Root string
	On   bool
}

// DevOrder starts the dev server of Dir, if its Approval is still the one that the user saw.
type DevOrder struct {
	Dir      string
	Approval string
}

// Ops on repositories and dev servers. A string argument is a folder.
const (
	// CI looks at git now, and at GitHub unless it has just been asked.
	CI Op[string, RepoReport] = "ci"
	// FollowCI is CI for a watcher: it waits until the next poll is due, and is watched meanwhile.
	FollowCI Op[string, RepoReport] = "follow-ci"
	WatchCI  Op[Watching, None]     = "watch-ci"

	StartDev Op[DevOrder, None] = "start-dev"
	// StopDev ends all that StartDev started.
	StopDev Op[string, None] = "stop-dev"
	// StrayDev lists those that still run in a project where no session is open.
	StrayDev Op[None, []DevServer] = "stray-dev"
	// DevOutput gives the end of what it has printed.
	DevOutput Op[string, string] = "dev-output"
)
