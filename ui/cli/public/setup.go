package public

import "github.com/pitwall-tray/pitwall/monitor/state"

// Guards is what `guard` prints with no arguments: whether each guard is on.
func Guards(on map[string]bool) Document {
	return Document{on}
}

type autostart struct {
	Autostart bool `json:"autostart"`
}

// Autostart is what `autostart` prints.
func Autostart(on bool) Document {
	return Document{autostart{Autostart: on}}
}

type doctor struct {
	OK     bool        `json:"ok"`
	Checks []diagnosis `json:"checks"`
}

// Doctor is what `doctor` prints.
func Doctor(ok bool, checks []state.Diagnosis) Document {
	return Document{doctor{OK: ok, Checks: list(checks, newDiagnosis)}}
}

type bugReport struct {
	Report string `json:"report"`
}

// BugReport is what `doctor --report` prints.
func BugReport(text string) Document {
	return Document{bugReport{Report: text}}
}

type diagnosis struct {
	Check  string `json:"check"`
	Status string `json:"status"`
	Text   string `json:"text"`
	Remedy string `json:"remedy"`
}

func newDiagnosis(d state.Diagnosis) diagnosis {
	return diagnosis{
		Check:  d.Check,
		Status: string(d.Health),
		Text:   d.Text,
		Remedy: d.Remedy,
	}
}
