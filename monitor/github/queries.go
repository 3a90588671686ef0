package github

import "time"

// Each query costs one point: none opens more than about a hundred connections. That is why the
// pull requests that may be the branch's are listed bare, and only the chosen one is read in full.
const (
	branchQuery = `query Branch(
  $owner: String!, $name: String!, $headOwner: String!, $headName: String!, $homeOwner: String!, $homeName: String!,
  $branch: String!, $ref: String!, $number: Int!, $hasPR: Boolean!, $issue: Int!, $hasIssue: Boolean!, $after: String
) {
  rateLimit { cost }
  base: repository(owner: $owner, name: $name) {
    nameWithOwner
    pullRequests(headRefName: $branch, first: 30, orderBy: {field: CREATED_AT, direction: DESC}) { nodes { ...Candidate } }
  }
  head: repository(owner: $headOwner, name: $headName) {
    nameWithOwner parent { nameWithOwner } defaultBranchRef { name }
    ref(qualifiedName: $ref) {
      target { oid ...Checks @skip(if: $hasPR) ...Suites @skip(if: $hasPR) }
      associatedPullRequests(states: OPEN, first: 30, orderBy: {field: CREATED_AT, direction: DESC}) { nodes { ...Candidate } }
    }
  }
  home: repository(owner: $homeOwner, name: $homeName) {
    nameWithOwner
    issueOrPullRequest(number: $issue) @include(if: $hasIssue) { ... on Issue { number title url } }
    pullRequest(number: $number) @include(if: $hasPR) {
      number title url state isDraft reviewDecision mergeable mergeStateStatus
      commits(last: 1) { nodes { commit { oid ...Checks ...Suites } } }
      ...Threads
    }
  }
}
fragment Candidate on PullRequest { number state headRefOid headRepositoryOwner { login } repository { nameWithOwner } }
` + checksFragment + suitesFragment + threadsFragment

	moreChecksQuery = `query MoreChecks($owner: String!, $name: String!, $commit: GitObjectID!, $number: Int!, $hasPR: Boolean!, $after: String) {
  rateLimit { cost }
  repository(owner: $owner, name: $name) { object(oid: $commit) { ...Checks } }
}
` + checksFragment

	moreThreadsQuery = `query MoreThreads($owner: String!, $name: String!, $number: Int!, $after: String) {
  rateLimit { cost }
  repository(owner: $owner, name: $name) { pullRequest(number: $number) { ...Threads } }
}
` + threadsFragment

	viewerQuery = `query Viewer { viewer { login } }`

	checksFragment = `fragment Checks on Commit {
  statusCheckRollup { state contexts(first: 100, after: $after) {
    pageInfo { hasNextPage endCursor }
    nodes {
      ... on CheckRun {
        name status conclusion startedAt completedAt detailsUrl url
        isRequired(pullRequestNumber: $number) @include(if: $hasPR)
        checkSuite { id status workflowRun { event runAttempt workflow { id name } } }
      }
      ... on StatusContext {
        context state createdAt targetUrl
        isRequired(pullRequestNumber: $number) @include(if: $hasPR)
      }
    }
  } }
}
`

	suitesFragment = `fragment Suites on Commit {
  checkSuites(last: 100) {
    nodes { id status conclusion createdAt url workflowRun { event url workflow { id name } } }
  }
}
`

	threadsFragment = `fragment Threads on PullRequest {
  reviewThreads(first: 100, after: $after) {
    pageInfo { hasNextPage endCursor }
    nodes {
      id isResolved isOutdated path line originalLine
      comments(last: 10) { totalCount nodes { author { login } viewerDidAuthor state body url createdAt } }
    }
  }
}
`
)

// page is one page of a connection.
type page[T any] struct {
	TotalCount int
	PageInfo   struct {
		HasNextPage bool
		EndCursor   string
	}
	Nodes []T
}

type repositoryName struct{ NameWithOwner string }

type branchAnswer struct {
	Base struct {
		repositoryName
		PullRequests page[candidate]
	}
	Head struct {
		repositoryName
		Parent           repositoryName
		DefaultBranchRef struct{ Name string }
		Ref              struct {
			Target                 commitNode
			AssociatedPullRequests page[candidate]
		}
	}
	Home struct {
		repositoryName
		IssueOrPullRequest struct {
			Number     int
			Title, URL string
		}
		PullRequest *pullNode
	}
}

type candidate struct {
	Number              int
	State, HeadRefOid   string
	HeadRepositoryOwner struct{ Login string }
	Repository          repositoryName
}

type pullNode struct {
	Number                                      int
	Title, URL, State                           string
	IsDraft                                     bool
	ReviewDecision, Mergeable, MergeStateStatus string
	Commits                                     page[struct{ Commit commitNode }]
	ReviewThreads                               page[threadNode]
}

type commitNode struct {
	Oid               string
	StatusCheckRollup struct {
		State    string
		Contexts page[checkNode]
	}
	CheckSuites page[suiteNode]
}

// suiteNode is one run of a workflow or, with no WorkflowRun, what an app has to say of a commit.
type suiteNode struct {
	ID, Status, Conclusion, URL string
	CreatedAt                   time.Time
	WorkflowRun                 struct {
		Event, URL string
		RunAttempt int
		Workflow   struct{ ID, Name string }
	}
}

// checkNode is a check run or, when it has a Context, a commit status.
type checkNode struct {
	Name, Status, Conclusion, DetailsURL, URL string
	StartedAt, CompletedAt                    time.Time
	CheckSuite                                suiteNode

	Context, State, TargetURL string
	CreatedAt                 time.Time

	IsRequired *bool
}

type threadNode struct {
	ID, Path               string
	IsResolved, IsOutdated bool
	Line, OriginalLine     *int
	Comments               page[commentNode]
}

type commentNode struct {
	Author           struct{ Login string }
	ViewerDidAuthor  bool
	State, Body, URL string
	CreatedAt        time.Time
}
