package state

import "time"

// Loss is history that damage took from both the ledger and its backup after its transcripts had gone.
type Loss struct {
	// Requests is nil when there is no telling how many are missing, or whether any are.
	Requests *int64 `json:"requests"`
	// Until is the time from which the history is whole again.
	Until time.Time `json:"until"`
}

// HistoryFolder is a config folder that has history.
type HistoryFolder struct {
	// Dir is marked by OnMachine if Machine is set, and nothing is known then of whether it Exists.
	Dir    string     `json:"dir"`
	Client ClientName `json:"client"`
	// Machine is empty for this one.
	Machine string `json:"machine"`
	// OtherPaths also lead to it, or once did.
	OtherPaths []string `json:"other_paths"`
	Exists     bool     `json:"exists"`
	// Watched is set while Pitwall reads its transcripts, or copies from its machine.
	Watched  bool  `json:"watched"`
	Requests int64 `json:"requests"`
	// SharedRequests are those of its Requests that another folder holds too.
	SharedRequests int64 `json:"shared_requests"`
	// Readings counts its readings of the plan limits.
	Readings int64 `json:"readings"`
	// FirstAt and LastAt are the quarters of an hour of its first and last request.
	FirstAt time.Time `json:"first_at"`
	LastAt  time.Time `json:"last_at"`
}

// Ops on the history of config folders.
const (
	// HistoryFolders brings the ledger up to date, reporting Progress, and lists them.
	HistoryFolders Op[None, []HistoryFolder] = "history-folders"
	// Forget removes the history of the folder with that Dir, for good. Ask the user first.
	Forget Op[string, None] = "forget"
)

// SessionsQuery asks for past and live sessions.
type SessionsQuery struct {
	Filter
	// Text holds words that a session must all have. With none, any session will do.
	Text string
}

// Field is a part of a session that is searched.
type Field string

// The fields.
const (
	InPrompt Field = "prompt"
	InAnswer Field = "answer"
	InTitle  Field = "title"
	InBranch Field = "branch"
	InFile   Field = "file"
)

// Match is the line of a session that holds the most of a search's words.
type Match struct {
	In   Field  `json:"in"`
	Line string `json:"line"`
	// Marks are where the words are in Line, as offsets of bytes. They are in order and do not overlap.
	Marks [][2]int `json:"marks"`
}

// Sessions brings the ledger up to date and lists sessions, newest first, with what they used within
// the Filter. During a search, its Progress has the first rows as a Partial answer.
const Sessions Op[SessionsQuery, UsageReport] = "sessions"
