package state

import "time"

// Snapshot is everything that the tray, the window and the CLI show without asking.
// It never changes once published.
type Snapshot struct {
	Demo     bool      `json:"demo"`
	Accounts []Account `json:"accounts"`
	// Copies are config folders that count as history only.
	Copies []FolderCopy `json:"copies"`
	// AppFolders are kept by other apps, and count as history only too.
	AppFolders []AppFolder `json:"app_folders"`
	// Searched lists the folders where Claude Code's files were looked for.
	Searched []string `json:"searched"`
	Limits   []Limit  `json:"limits"`
	// OtherAccounts are those of the other machines, as their history tells of them.
	OtherAccounts []OtherAccount `json:"other_accounts"`
	// Replenished lists windows that were exhausted and have just reset.
	Replenished []Limit `json:"-"`
	// Sessions are the live ones, oldest first, so that rows keep their places.
	Sessions []Session `json:"sessions"`
	Today    Today     `json:"today"`
	// Indexing is set, in bytes, while a long history is being read.
	Indexing    Progress        `json:"indexing"`
	System      System          `json:"system"`
	Repos       []Repo          `json:"repos"`
	Memory      []MemorySummary `json:"memory"`
	EndedDoubts []EndedDoubts   `json:"parting_reviews"`
	PausedUntil time.Time       `json:"paused_until"`
	Problems    []Problem       `json:"problems"`
	// Machines are the others that the user has added, by name.
	Machines []OtherMachine `json:"machines"`
	// HistoryRevision changes when this machine's own history does, and not for what is copied from others.
	HistoryRevision int `json:"history_revision"`
	// SettingsRevision changes when the settings do.
	SettingsRevision int `json:"settings_revision"`
}

// Session returns the live session with that id, or nil.
func (s *Snapshot) Session(id string) *Session {
	for i := range s.Sessions {
		if s.Sessions[i].ID == id {
			return &s.Sessions[i]
		}
	}
	return nil
}

// LikeliestSession is the id of the live session that most needs the user, else of the one that
// last answered. With no live session it is empty.
func (s *Snapshot) LikeliestSession() (id string) {
	var latest time.Time
	for _, session := range s.Board() {
		if session.Attention != "" {
			return session.ID
		}
		if id == "" || session.Turn.RespondedAt.After(latest) {
			id = session.ID
			latest = session.Turn.RespondedAt
		}
	}
	return id
}

// Account is one of Claude Code's config folders.
type Account struct {
	Dir        string     `json:"dir"`
	Name       string     `json:"name"`
	Client     ClientName `json:"client"`
	Traits     Traits     `json:"traits"`
	Connection Connection `json:"connection"`
}

// Account returns the account whose config folder is dir, or the zero Account.
func (s *Snapshot) Account(dir string) Account {
	for _, account := range s.Accounts {
		if account.Dir == dir {
			return account
		}
	}
	return Account{}
}

// LimitsConnection is the connection that best explains why there are no Limits: the first that is in
// trouble or uses an API key, else one that is installed, else none.
func (s *Snapshot) LimitsConnection() Connection {
	best := Connection{Level: NotConnected}
	for _, account := range s.Accounts {
		c := account.Connection
		if c.Trouble != "" || c.APIKey {
			return c
		}
		if c.Level != NotConnected {
			best = c
		}
	}
	return best
}

// FolderCopy is a config folder that was copied from another, and in which Claude Code has not run since.
type FolderCopy struct {
	Dir string `json:"dir"`
	Of  string `json:"of"`
}

// AppFolder holds the transcripts of an app that has Claude Code built in.
type AppFolder struct {
	Dir string `json:"dir"`
	App string `json:"app"`
}

// Today is the cost of the local day over all accounts.
type Today struct {
	// CostUSD is nil until today's transcripts have been read.
	CostUSD *float64 `json:"cost_usd"`
	// Unpriced names the models that CostUSD leaves out.
	Unpriced []string `json:"unpriced_models"`
	// BudgetUSD is 0 when the user has set none.
	BudgetUSD float64 `json:"budget_usd"`
}

// Problem is a source that is not working, and what to do about it.
type Problem struct {
	Source string `json:"source"`
	Text   string `json:"text"`
	Remedy string `json:"remedy"`
}

// The Sources of Problems that other packages look for.
const (
	SystemSource      = "system"
	TranscriptsSource = "transcripts"
)

// Topic names a costly source, which runs fast only while it is held.
type Topic string

// Ops of the monitor itself.
const (
	// Status gives the Snapshot as of now.
	Status Op[None, *Snapshot] = "status"
	// Hold says that a Topic is on screen. It returns when its context ends.
	Hold Op[Topic, None] = "hold"
)
