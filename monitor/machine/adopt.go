package machine

import (
	"encoding/json"
	"errors"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	maxLine = 2000
	maxText = 256 << 10
	// maxDepth bounds how far an agent is indented.
	maxDepth = 16
)

// The fields that are not one line of text, by name. Any other is made one, so a field that is added
// later is safe before anyone has thought of it.
var (
	// pathFields are marked with their machine, which routes an Op on them and keeps them from meaning a path here.
	pathFields = []string{"Account", "Cwd", "Dir", "Root", "Transcript"}
	textFields = []string{"", "Answer", "Diff", "Output", "Prompt", "Result", "Starter", "Text"}
)

// sessionID is the form of every client's ids. One that could pass for a name would draw the commands meant for another session.
var sessionID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[0-9A-Fa-f-]{32,40}$`) })

// An origin is the machine that a value came from.
type origin struct {
	name   string
	prefix prefix
	// ahead is how far its clock is ahead of ours.
	ahead time.Duration
}

// adopt decodes what another machine has sent, and makes it fit to show here: its text is cleaned and
// masked, its times are on our clock, and its paths and processes are marked as that machine's.
func adopt[T any](raw json.RawMessage, from origin) (value T, err error) {
	if json.Unmarshal(raw, &value) != nil {
		return value, errors.New("it sent something that Pitwall cannot read")
	}
	walk(reflect.ValueOf(&value).Elem(), "", from.adoptPart)
	return value, nil
}

// walk visits every exported part of a value, each after its own parts, with the name of the field that holds it.
func walk(value reflect.Value, field string, visit func(part reflect.Value, field string)) {
	switch value.Kind() {
	case reflect.Pointer:
		if !value.IsNil() {
			walk(value.Elem(), field, visit)
		}
	case reflect.Slice, reflect.Array:
		for i := range value.Len() {
			walk(value.Index(i), field, visit)
		}
	case reflect.Struct:
		for about, part := range value.Fields() {
			if about.IsExported() {
				walk(part, about.Name, visit)
			}
		}
	case reflect.Map, reflect.Interface: // Their parts cannot be changed in place, so none crosses a link.
		value.SetZero()
	default:
	}
	visit(value, field)
}

func (o origin) adoptPart(part reflect.Value, field string) {
	switch {
	case part.Kind() == reflect.String:
		part.SetString(o.text(part.String(), field))
	case part.CanInt():
		part.SetInt(max(part.Int(), 0))
	}
	switch value := part.Addr().Interface().(type) {
	case *time.Time:
		if field != "ResetsAt" { // That is by the API's clock.
			*value = shifted(*value, -o.ahead)
		}
	case *state.Check: // Its times, and a Comment's, are by GitHub's clock.
		value.StartedAt = shifted(value.StartedAt, o.ahead)
		value.EndedAt = shifted(value.EndedAt, o.ahead)
	case *state.Comment:
		value.At = shifted(value.At, o.ahead)
	case *state.ProcessID:
		value.Machine = o.name
	case *state.Session:
		o.adoptSession(value)
	case *state.SessionDetail:
		value.Resume = o.prefix.inTerminal(value.Resume)
	case *state.HandoffText: // The text is put into the session that it names.
		value.Session = o.name + ":" + value.Session
	case *state.Agent:
		value.Depth = min(value.Depth, maxDepth)
	case *state.DevListener:
		value.URL = "" // Here it would lead to this machine's port.
	case *state.Problem:
		value.Source = o.name + ":" + value.Source
		value.Text = onMachine(o.name, value.Text)
	case *state.EndedDoubts:
		value.Session = o.name + ":" + value.Session
		value.Name = state.OnMachine(o.name, value.Name)
	case *state.MemorySummary:
		value.Project = state.OnMachine(o.name, value.Project)
	case *state.MemoryProject:
		value.Name = state.OnMachine(o.name, value.Name)
	case *[]state.Leak:
		*value = slices.DeleteFunc(*value, func(leak state.Leak) bool { return len(leak.Processes) == 0 })
	case *[]state.CINews:
		*value = slices.DeleteFunc(*value, lacksItsSubject)
	case *state.KillQuestion:
		o.adoptQuestion(value)
	case *state.KillResult:
		value.Text = onMachine(o.name, value.Text)
	}
}

func (o origin) text(text, field string) string {
	switch {
	case slices.Contains(textFields, field):
		return redact.Text(text[:min(len(text), maxText)])
	case slices.Contains(pathFields, field):
		return state.OnMachine(o.name, redact.Cut(singleLine(text), maxLine))
	case field == "URL" && !isSecureLink(text):
		return ""
	default:
		return redact.Line(text, maxLine)
	}
}

// singleLine keeps runs of spaces, without which a path could not be sent back.
func singleLine(text string) string {
	return strings.NewReplacer("\n", " ", "\t", " ").Replace(redact.Text(text))
}

func lacksItsSubject(news state.CINews) bool {
	return (news.Kind == state.NewsFinished && len(news.Checks) == 0) || (news.Kind == state.NewsReply && len(news.Threads) == 0)
}

func isSecureLink(text string) bool {
	link, err := url.Parse(text)
	return err == nil && link.Scheme == "https" && link.Host != "" && link.User == nil
}

// shifted leaves out a time that JSON could not hold afterwards.
func shifted(at time.Time, by time.Duration) time.Time {
	if at.Year() < 1970 || at.Year() > 9000 {
		return time.Time{}
	}
	return at.Add(by).Local() //nolint:gosmopolitan // Times are shown in this machine's zone.
}

func (o origin) adoptSession(s *state.Session) {
	s.Machine = o.name
	s.OutOfReach = false
	s.PID = nil
	s.Prompt = nil
	s.Muted = false
	s.Link.NeedsReload = false
	s.Link.Unprotected = "" // The guards are that machine's own affair.
	s.Says = singleLine(s.Says)
	s.WhenIdle.Miss = nil // Only that machine's own alert can take it back.
	if !sessionID().MatchString(s.ID) {
		s.ID = ""
	}
	if !slices.Contains(state.Attentions, s.Attention) {
		s.Attention = ""
	}
	if !slices.Contains([]state.SessionState{state.Busy, state.Waiting, state.Ended}, s.State) {
		s.State = state.Idle
	}
}

// adoptQuestion names the machine in words of our own. Its Order can only go back there, since each of its processes is marked.
func (o origin) adoptQuestion(question *state.KillQuestion) {
	question.Text = onMachine(o.name, singleLine(question.Text))
	if len(question.Order.Processes) == 0 {
		question.Order.Processes = []state.ProcessID{{Machine: o.name}}
	}
}

func onMachine(name, text string) string { return "On " + name + ": " + text }

// release takes the marks off the argument of an Op, so that it can go to the machine. It drops any
// path that is not that machine's, such as the folder in which a command was typed.
func release[T any](in T, machine string) (released T, err error) {
	copied, err := json.Marshal(in)
	if err == nil {
		err = json.Unmarshal(copied, &released)
	}
	walk(reflect.ValueOf(&released).Elem(), "", func(part reflect.Value, field string) {
		switch {
		case part.Kind() != reflect.String:
		case field == "Machine":
			part.SetString("")
		case slices.Contains(pathFields, field):
			owner, path := state.SplitMachine(part.String())
			if owner != machine {
				path = ""
			}
			part.SetString(path)
		}
	})
	return released, err
}
