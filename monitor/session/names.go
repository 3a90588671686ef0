package session

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// mostListed bounds the sessions that the error for an unclear name lists.
const mostListed = 6

// A fit is how well a name matches a session. A better one has a greater value.
type fit int

const (
	noFit fit = iota
	// fitsCutShort is a name that ends in an ellipsis, as one that was too long for its place does.
	fitsCutShort
	fitsProject
	fitsSubfolder
	fitsTitle
)

// named finds a session by any name that Pitwall shows for it. The live ones come first among the
// targets, and then the ended ones, newest first.
//
// A whole id decides. Then come the names of live sessions, a unique start of an id, and the names
// of ended sessions. A name that fits several live sessions equally is refused, since the command may
// spend money or clear a context.
func (s *Source) named(ctx context.Context, targets []Target, name string) (Target, error) {
	if at := slices.IndexFunc(targets, func(t Target) bool { return t.Main.Session == name }); at >= 0 {
		return targets[at], nil
	}
	live := bestFitting(targets, name)
	if len(live) > 1 {
		return Target{}, unclear(name, live)
	}
	if len(live) == 1 {
		return live[0], nil
	}
	byID := withIDFrom(targets, name)
	if len(byID) == 1 {
		return byID[0], nil
	}
	if ended, found := s.latestEnded(ctx, targets, name); found {
		return ended, nil
	}
	if len(byID) > 1 {
		first, second := byID[0].Main.Session, byID[1].Main.Session
		return Target{}, fmt.Errorf("%q starts %d session ids, such as %s and %s; give more of it", name, len(byID), first, second)
	}
	return Target{}, fmt.Errorf("no session has the id or the name %q; `pitwall sessions` lists them", name)
}

// bestFitting lists the live sessions that the name fits best.
func bestFitting(targets []Target, name string) (matches []Target) {
	best := fitsCutShort
	for _, target := range targets {
		if target.Live == nil {
			break
		}
		switch got := fitOf(target.Live, name); {
		case got > best:
			best = got
			matches = []Target{target}
		case got == best:
			matches = append(matches, target)
		}
	}
	return matches
}

func withIDFrom(targets []Target, prefix string) (matches []Target) {
	for _, target := range targets {
		isSame := func(t Target) bool { return t.Main.Session == target.Main.Session }
		fits := strings.HasPrefix(target.Main.Session, prefix) || words.ShortID(target.Main.Session) == prefix
		if fits && !slices.ContainsFunc(matches, isSame) {
			matches = append(matches, target)
		}
	}
	return matches
}

// latestEnded gives the newest of the ended sessions that the name fits best.
func (s *Source) latestEnded(ctx context.Context, targets []Target, name string) (match Target, found bool) {
	best := noFit
	var newest latest
	for _, target := range targets {
		if target.Live != nil {
			continue
		}
		if best == fitsTitle && !newest.mayYieldTo(target) {
			break
		}
		outline := s.outlines.Of(ctx, target.Main)
		ended := state.Session{
			ID: target.Main.Session, Project: words.Project(s.projects.Of(outline.Cwd).Name), Subfolder: words.Project(outline.Cwd), Title: outline.Title,
		}
		got := fitOf(&ended, name)
		if got > best {
			best = got
			newest = latest{}
		}
		if got == best && got > noFit && newest.mayYieldTo(target) {
			newest.offer(target)
		}
	}
	return newest.Target, newest.found
}

// Answers reports whether a name, or the start of an id, could mean that session.
func Answers(s *state.Session, name string) bool {
	return fitOf(s, name) > noFit || (name != "" && strings.HasPrefix(s.ID, name))
}

func fitOf(s *state.Session, name string) fit {
	name = plainName(name)
	title := cmp.Or(s.Title, s.Subfolder)
	whole := []string{plainName(s.Title), plainName(s.Project + " " + title), plainName(s.Project + " " + words.ShortID(s.ID))}
	start, isCut := strings.CutSuffix(strings.Replace(name, "...", "…", 1), "…")
	switch {
	case name == "":
		return noFit
	case slices.Contains(whole, name) && name != plainName(s.Project):
		return fitsTitle
	case name == plainName(s.Title):
		return fitsTitle
	case name == plainName(s.Project):
		return fitsProject
	case name == plainName(s.Subfolder), name == plainName(s.Project+" "+s.Subfolder):
		return fitsSubfolder
	case isCut && start != "" && slices.ContainsFunc(whole, func(shown string) bool { return strings.HasPrefix(shown, start) }):
		return fitsCutShort
	default:
		return noFit
	}
}

// plainName drops what differs between the ways in which one name is shown or typed.
func plainName(name string) string {
	return strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(name, "·", " ")), " "))
}

func unclear(name string, matches []Target) error {
	var lines []string
	for _, match := range matches[:min(len(matches), mostListed)] {
		lines = append(lines, "\n  "+words.ShortID(match.Live.ID)+"  "+words.SessionName(match.Live))
	}
	return fmt.Errorf("%q fits %d live sessions; give the id or the title of one:%s", name, len(matches), strings.Join(lines, ""))
}
