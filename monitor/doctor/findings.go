package doctor

import (
	"slices"

	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// findings are the doctor's results so far.
type findings []finding

type finding struct {
	check  string
	health state.Health
	text   text
	remedy string
}

func (f *findings) add(health state.Health, check string, what text, remedy string) {
	*f = append(*f, finding{check: check, health: health, text: what, remedy: remedy})
}

func (f *findings) ok(check string, what text) { f.add(state.Healthy, check, what, "") }

func (f *findings) note(check string, what text, remedy string) {
	f.add(state.HealthNote, check, what, remedy)
}

func (f *findings) fault(check string, what text, remedy string) {
	f.add(state.HealthFault, check, what, remedy)
}

// addProblems adds the Problems of each source that no check has found at fault.
func (f *findings) addProblems(problems []state.Problem) {
	for _, problem := range problems {
		if machine, _ := state.SplitMachine(problem.Source); machine != "" { // A report would publish its name.
			if problem.Source != machine+":link" {
				f.note(machineCheck, say("%s", problem.Text), problem.Remedy)
			}
			continue
		}
		if !slices.ContainsFunc(*f, func(one finding) bool { return one.check == problem.Source && one.health == state.HealthFault }) {
			f.fault(problem.Source, say("%s", problem.Text), problem.Remedy)
		}
	}
}

func (f findings) diagnoses() (all []state.Diagnosis) {
	for _, one := range f {
		all = append(all, state.Diagnosis{Check: one.check, Health: one.health, Text: redact.Line(one.text.full, 600), Remedy: one.remedy})
	}
	return all
}
