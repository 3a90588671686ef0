package state

// SettingKind is how a Setting is edited.
type SettingKind string

// The kinds of Setting, and the form of their Value.
const (
	SettingSwitch   SettingKind = "switch"   // "true" or "false"
	SettingNumber   SettingKind = "number"   // "0.25"
	SettingDuration SettingKind = "duration" // "5m"
	SettingText     SettingKind = "text"     // may have several lines
	SettingLine     SettingKind = "line"     // text of one line
	SettingNumbers  SettingKind = "numbers"  // a number a line
	SettingChoice   SettingKind = "choice"   // one of Choices
	SettingList     SettingKind = "list"     // an item a line
	SettingFolders  SettingKind = "folders"  // a folder a line
)

// SettingGroup gathers the Settings that serve one wish of the user's, whatever their sections in config.toml.
type SettingGroup struct {
	ID, Title string
}

// The ids of the groups that hold more than their Settings.
const (
	GroupGuards = "guards"
	GroupApp    = "app"
)

// SettingGroups are in the order in which they are shown. One with no Settings is left out.
var SettingGroups = []SettingGroup{
	{ID: "sessions", Title: "Tell me when"},
	{ID: "limits", Title: "Tell me about my plan when"},
	{ID: "money", Title: "Spend less"},
	{ID: "context", Title: "Keep the context useful"},
	{ID: "away", Title: "When I am away"},
	{ID: GroupGuards, Title: "Change what Claude Code does"},
	{ID: GroupApp, Title: "Pitwall itself"},
}

// Setting is one key of config.toml.
type Setting struct {
	// Key is its dotted name, such as "alerts.waiting_after".
	Key string `json:"key"`
	// Group is the id of a SettingGroup.
	Group string `json:"group"`
	// Label may have "{}" where the value goes. If it starts in lower case, it carries on the one before.
	Label   string      `json:"label"`
	Help    string      `json:"help"`
	Kind    SettingKind `json:"kind"`
	Unit    string      `json:"unit"`
	Choices []string    `json:"choices"`
	Value   string      `json:"value"`
	Default string      `json:"default"`
	// Shown and ShownDefault are those two as a person would write them: "2,000,000", "5 minutes". Set takes either form.
	Shown        string `json:"shown"`
	ShownDefault string `json:"shown_default"`
	// Parent is the key of the Setting that it is under, if any. It matters only while that has the value ParentValue.
	Parent      string `json:"parent"`
	ParentValue string `json:"parent_value"`
	// Rare is set for one that few users change.
	Rare bool `json:"rare"`
	// Button is the label of a button beside it, if any. It performs ButtonOp, which takes the Key and answers with a sentence.
	Button   string             `json:"button"`
	ButtonOp Op[string, string] `json:"button_op"`
}

// SettingsFile is the user's settings and where they are kept.
type SettingsFile struct {
	Path     string    `json:"path"`
	Settings []Setting `json:"settings"`
}

// Change gives a Setting a new Value.
type Change struct {
	Key   string
	Value string
}

// Ops on settings.
const (
	Settings Op[None, SettingsFile] = "settings"
	// Set checks the value, writes it to config.toml and applies it.
	Set Op[Change, None] = "set"
)
