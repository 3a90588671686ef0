package system

import (
	"slices"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// concerns says what the user has to be told before these processes are ended. There are none
// only for a leak that Pitwall is sure of.
func (s *Scan) concerns(all []*process) (concerns []state.Concern) {
	add := func(concern state.Concern) {
		// Each live session is named. For any other kind, one sentence is enough.
		told := slices.ContainsFunc(concerns, func(earlier state.Concern) bool {
			return earlier == concern || (earlier.Kind == concern.Kind && concern.Kind != state.ConcernSession)
		})
		if concern.Text != "" && !told {
			concerns = append(concerns, concern)
		}
	}
	addClients := func(clients []state.Client) {
		if len(clients) > 0 {
			add(state.Concern{Kind: state.ConcernClients, Text: clientsWarning(clients)})
		}
	}
	addClients(s.clientsOf(all...))
	for _, p := range all {
		if found := s.leftoverOf(p); found != nil { // A part of a server has the clients of the whole.
			addClients(found.clients)
		}
		from := s.originOf(p)
		switch {
		case s.sessions[p] != nil:
			add(state.Concern{Kind: state.ConcernSession, Text: sessionWarning(p, from.live.Name)})
		case p.isClaude():
			add(state.Concern{Kind: state.ConcernSession, Text: sessionWarning(p, "")})
		case from.live != nil:
			add(state.Concern{Kind: state.ConcernSession, Text: startedByWarning(from.live.Name, from.likely)})
		default:
			add(state.Concern{Kind: state.ConcernDoubt, Text: s.doubtAbout(p)})
		}
	}
	return concerns
}

// doubtAbout says why Pitwall is not sure that nobody wants p, which no live session started.
func (s *Scan) doubtAbout(p *process) string {
	from := s.originOf(p)
	switch found := s.leftoverOf(p); {
	case found != nil:
		return found.doubt()
	case from.session == "":
		return doubtNoSession
	case !from.ended:
		return doubtSessionRuns
	case from.hosted:
		return doubtHosted
	default:
		return doubtWanted
	}
}

// clientsWarning warns that a kill would cut clients off.
func clientsWarning(clients []state.Client) string { return "It is " + words.InUse(clients) + "." }

// sessionWarning warns that a kill would end a session, whose name may be unknown.
func sessionWarning(p *process, name string) string {
	agent := state.ClaudeCode
	if c := p.program(); c != nil {
		agent = c.Name()
	}
	if name == "" {
		return "This ends a live " + words.Speaker(agent) + " session."
	}
	return "This ends the live " + words.Speaker(agent) + " session “" + name + "”."
}

// startedByWarning warns that a live session started the process.
func startedByWarning(name string, likely bool) string {
	started := "started"
	if likely {
		started = "probably started"
	}
	return "The live session “" + name + "” " + started + " it and may still need it."
}

func concernTexts(concerns []state.Concern) (texts []string) {
	for _, concern := range concerns {
		texts = append(texts, concern.Text)
	}
	return texts
}
