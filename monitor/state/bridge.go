package state

import "time"

// ConnectLevel is how Pitwall is joined to Claude Code.
type ConnectLevel string

// The levels.
const (
	NotConnected ConnectLevel = ""
	ConnectLight ConnectLevel = "light"
	ConnectMod   ConnectLevel = "mod"
)

// Connection is what is installed in one config folder.
type Connection struct {
	Level ConnectLevel `json:"level"`
	// APIKey is set when a connected session got a reply that carried no plan limits.
	APIKey bool `json:"api_key"`
	// Trouble says why an installed connection does not work, and what to do.
	Trouble string `json:"trouble"`
}

// Obstacle is why a session takes no actions.
type Obstacle int

// The obstacles.
const (
	NoObstacle Obstacle = iota
	ObstacleEnded
	// ObstacleNoMod means that the session's config folder is not connected with the mod.
	ObstacleNoMod
	// ObstacleTrouble means that it is, and that the Connection's Trouble says why that does not work.
	ObstacleTrouble
	// ObstacleNotLoaded means that the session has yet to load the mod.
	ObstacleNotLoaded
	// ObstacleOutOfReach and ObstacleNoModThere are for a session on another machine.
	ObstacleOutOfReach
	ObstacleNoModThere
	// ObstacleClient means that there is no mod for the session's client.
	ObstacleClient
)

// Obstacle says what keeps the session from taking actions, given the connection of its account.
func (s *Session) Obstacle(connection Connection) Obstacle {
	switch {
	case s.Traits.NoMod:
		return ObstacleClient
	case s.State == Ended:
		return ObstacleEnded
	case s.OutOfReach:
		return ObstacleOutOfReach
	case s.Link.Level == ConnectMod:
		return NoObstacle
	case s.Machine != "":
		return ObstacleNoModThere
	case connection.Level != ConnectMod:
		return ObstacleNoMod
	case connection.Trouble != "":
		return ObstacleTrouble
	default:
		return ObstacleNotLoaded
	}
}

// Link is what the mod or the status line reports of one session.
type Link struct {
	// Level is ConnectMod when the session can take actions.
	Level ConnectLevel `json:"level"`
	// NeedsReload is set for a session that opened before the mod was installed.
	NeedsReload bool `json:"needs_reload"`
	// Categories split the context.
	Categories []Category `json:"context_categories"`
	// Model and Effort are what Pitwall has set for this session, if anything.
	Model  string `json:"model"`
	Effort string `json:"effort"`
	// AgentsGuarded is set while the agents guard is on; AgentsAllowed, while it is lifted here.
	AgentsGuarded bool `json:"agents_guarded"`
	AgentsAllowed bool `json:"agents_allowed"`
	// Unprotected is set while a guard is on that does not hold in this session.
	Unprotected Unprotected `json:"unprotected"`
}

// Unprotected is why the guards do not hold in a session.
type Unprotected string

// The reasons.
const (
	// UntilTurnEnds is a session that runs an older mod, which Claude Code replaces after the turn.
	UntilTurnEnds Unprotected = "until_turn_ends"
	// UntilReloaded is a session that opened before the mod was installed.
	UntilReloaded      Unprotected = "until_reloaded"
	ModNotLoaded       Unprotected = "mod_not_loaded"
	FolderNotConnected Unprotected = "not_connected"
)

// ConnectOrder asks for a connection.
type ConnectOrder struct {
	Level ConnectLevel
	// Dirs are the config folders to connect. With none, it is all that are in use.
	Dirs []string
}

// Category is a part of the context.
type Category struct {
	Name   string `json:"name"`
	Tokens int64  `json:"tokens"`
	// Deferred tokens are not in the context yet.
	Deferred bool `json:"deferred"`
}

// Efforts is the ladder of effort levels.
var Efforts = []string{"auto", "low", "medium", "high", "xhigh", "max"}

// Choice sets something for one session.
type Choice struct {
	Session SessionRef
	Value   string
}

// Draft is text for a session's prompt box.
type Draft struct {
	Session SessionRef
	Text    string
	// Replace allows it to overwrite what the user has typed.
	Replace bool
	// Clear first ends the conversation, so that the text starts a fresh one in the same terminal.
	// It is refused while the session or one of its agents is at work.
	Clear bool
}

// DraftResult says whether a Draft was held back by what the user has typed.
type DraftResult struct {
	Occupied bool
}

// HandoffOrder asks for the text that starts a fresh session where this one stands.
type HandoffOrder struct {
	Session SessionRef
	// Summarise spends one request on a summary, where the session is connected and the kept one is
	// missing or outdated. Otherwise the text has the kept one, unless NoSummary is set.
	Summarise bool
	NoSummary bool
}

// HandoffText is the result of a HandoffOrder.
type HandoffText struct {
	Text string `json:"text"`
	// Note says why no summary could be written.
	Note string `json:"note"`
	// Session is the id of the session that it is about.
	Session string `json:"session"`
	// Summary is nil when the Text holds none.
	Summary *HandoffSummary `json:"summary"`
}

// HandoffSummary says how recent the summary in a HandoffText is.
type HandoffSummary struct {
	WrittenAt time.Time `json:"written_at"`
	// Turn is the number of the last turn that it covers.
	Turn int `json:"turn"`
	// Outdated is set once the session has gone on.
	Outdated bool `json:"outdated"`
}

// ExplainOrder asks for a recap.
type ExplainOrder struct {
	Session SessionRef
	// Whole covers the session in place of its last turn.
	Whole bool
	// FollowUp asks for another take, such as "more simply".
	FollowUp string
}

// Recap is a session explained. One with no Sections has yet to be written.
type Recap struct {
	Sections []RecapSection `json:"sections"`
	Files    []string       `json:"files"`
	// Turn is the number of the last turn that it covers.
	Turn      int      `json:"turn"`
	Whole     bool     `json:"whole"`
	FollowUps []string `json:"follow_ups"`
}

// RecapSection is one heading of a Recap.
type RecapSection struct {
	Heading string `json:"heading"`
	Text    string `json:"text"`
}

// Ops that go through the bridge. A string result says what happened, for the user to read.
const (
	Connect Op[ConnectOrder, string] = "connect"
	// Disconnect takes config folders. With none, it is all that are in use.
	Disconnect Op[[]string, string] = "disconnect"

	Compact   Op[SessionRef, string]        = "compact"
	SetModel  Op[Choice, string]            = "model"
	SetEffort Op[Choice, string]            = "effort"
	Fill      Op[Draft, DraftResult]        = "fill"
	Handoff   Op[HandoffOrder, HandoffText] = "handoff"
	Explain   Op[ExplainOrder, Recap]       = "explain"
	// LastRecap is free: it gives the Recap that was written last.
	LastRecap   Op[SessionRef, Recap]  = "last-recap"
	AllowAgents Op[SessionRef, string] = "allow-agents"
	BlockAgents Op[SessionRef, string] = "block-agents"
	// StopAgent stops one running subagent. The session and its other agents go on.
	StopAgent Op[AgentRef, string] = "stop-agent"
)

// Guards names the guards. Each is the switch "guards.NAME" among the Settings.
var Guards = []string{"agents", "secrets", "dashes", "pasted", "answers", "facts", "threads", "band"}

// GuardChange switches one of the Guards.
type GuardChange struct {
	Name string
	On   bool
}

// Guard is Set for a guard, which returns once the installed mods have it.
const Guard Op[GuardChange, string] = "guard"

// SessionLines is what Pitwall has to say inside a session.
type SessionLines struct {
	// Until is when the lines stop being shown, unless they have been renewed.
	Until time.Time `json:"until"`
	// Facts are for Claude. The rest is the band.
	Facts   string    `json:"facts"`
	Rows    []BandRow `json:"rows,omitempty"`
	Cache   BandRow   `json:"cache,omitzero"`
	Compact string    `json:"compact,omitempty"`
}

// BandRow is a row of the band. Its Level is empty where the Figure is neither good nor bad.
type BandRow struct {
	Name   string `json:"name"`
	Figure string `json:"figure"`
	Detail string `json:"detail"`
	Level  Level  `json:"level"`
}

// Lines composes the SessionLines of the session with that id, for a mod whose tray is closed.
const Lines Op[string, SessionLines] = "lines"

// Upkeep does for the mod what a tray would: it applies the settings, and takes in and deletes old reports.
const Upkeep Op[None, None] = "upkeep"
