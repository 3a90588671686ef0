package state

// SettingKind is how a Setting is edited.
type SettingKind string

// The kinds of Setting, and the form of their Value.
const (
	SettingSwitch   SettingKind = "switch"   // "true" or "false"
	SettingNumber   SettingKind = "number"   // "0.25"
	SettingDuration SettingKind = "duration" // "5m"
	SettingText     SettingKind = "text"     // may have several lines
	SettingChoice   SettingKind = "choice"   // one of Choices
	SettingList     SettingKind = "list"     // an item a line
	SettingFolders  SettingKind = "folders"  // a folder a line
)

// Setting is one key of config.toml.
type Setting struct {
	// Key is its dotted name, such as "alerts.waiting_after".
	Key     string      `json:"key"`
	Group   string      `json:"group"`
	Label   string      `json:"label"`
	Help    string      `json:"help"`
	Kind    SettingKind `json:"kind"`
	Unit    string      `json:"unit"`
	Choices []string    `json:"choices"`
	Value   string      `json:"value"`
	Default string      `json:"default"`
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
