package metrics

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// mostValues is how many projects, models, machines or plan windows have a label of their own.
	mostValues = 50
	// others stands for all beyond those.
	others = "(other)"
	// homeProject stands for the home folder, whose name is the user's.
	homeProject  = "(home)"
	longestValue = 80
)

// labels tell the samples of a metric apart.
type labels map[string]string

// and gives a copy with one more.
func (l labels) and(label, value string) labels {
	more := maps.Clone(l)
	more[label] = value
	return more
}

// key is the same for equal labels. No value holds a line break.
func (l labels) key() string {
	var key strings.Builder
	for _, label := range slices.Sorted(maps.Keys(l)) {
		key.WriteString(label + "=" + l[label] + "\n")
	}
	return key.String()
}

// machineName is what labels call the machine of a session, a leak or a sum.
func machineName(machine string) string { return cmp.Or(machine, state.LocalMachine) }

// lastPart makes outside text fit to be a label's value. It keeps only the end of a path, of any OS,
// so that no label says where a folder lies, and a project has one name on every machine.
func lastPart(text string) string {
	text = strings.TrimRight(redact.Text(text), `/\`)
	last := text[strings.LastIndexAny(text, `/\`)+1:]
	return cmp.Or(strings.ToValidUTF8(redact.Line(last, longestValue), "?"), "unknown")
}

// A labeller bounds the values of labels. The first to come keep their names.
type labeller struct {
	home     string
	admitted map[string]map[string]bool
	// cleaned remembers lastPart, since masking is slow and most sums share their names.
	cleaned map[string]string
}

func newLabeller(home string) *labeller {
	return &labeller{home: lastPart(home), admitted: map[string]map[string]bool{}, cleaned: map[string]string{}}
}

// admit gives the value, or others if the label has no room for it.
func (l *labeller) admit(label, value string) string {
	if l.admitted[label] == nil {
		l.admitted[label] = map[string]bool{}
	}
	values := l.admitted[label]
	if value == others || (!values[value] && len(values) >= mostValues) {
		return others
	}
	values[value] = true
	return value
}

func (l *labeller) clean(text string) string {
	if l.cleaned[text] == "" {
		l.cleaned[text] = lastPart(text)
	}
	return l.cleaned[text]
}

// place labels where some use was.
func (l *labeller) place(project, machine string, client state.ClientName) labels {
	project = l.clean(project)
	if project == l.home || project == "~" {
		project = homeProject
	}
	return labels{
		"project": l.admit("project", project),
		"machine": l.admit("machine", machineName(machine)),
		"client":  l.admit("client", l.clean(string(client))),
	}
}

// withModel adds the model to a place.
func (l *labeller) withModel(place labels, model string) labels {
	return place.and("model", l.admit("model", l.clean(model)))
}

// tokensByType names the kinds of token as `usage` does.
func tokensByType(t state.Tokens) map[string]int64 {
	return map[string]int64{"input": t.Input, "output": t.Output, "cache_read": t.CacheRead, "cache_write": t.Written()}
}
