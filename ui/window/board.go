package window

import (
	"cmp"
	"fmt"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/kit"
)

// The widths of a row's columns.
const (
	actionWidth   = 124
	keepWarmWidth = 178
	figuresFrom   = 620
	restingName   = 210
	contextWidth  = 40
	costWidth     = 56
	cacheWidth    = 58
)

// board has a row for each live session, in three lanes. A row opens to the session's card.
type board struct {
	w        *Window
	order    boardOrder
	controls controls
	// opened is the session whose card shows.
	opened string
}

func (b *board) draw(held bool) kit.Node {
	places := b.order.arrange(b.w.snap, held)
	lanes := map[state.Lane][]kit.Node{}
	for _, p := range places {
		lanes[p.lane] = append(lanes[p.lane], kit.Keyed(p.session.ID, b.row(p)))
	}
	var parts []kit.Node
	for _, lane := range []state.Lane{state.NeedsYou, state.Working, state.Resting} {
		if rows := lanes[lane]; len(rows) > 0 {
			parts = append(parts, laneHeading(lane, len(rows)), kit.Sheet(kit.Pad(4, 2, kit.Rows(rows...).Gap(0))))
		}
	}
	return b.order.zone.Around(kit.Column(parts...).Gap(0))
}

func laneHeading(lane state.Lane, count int) kit.Node {
	return kit.Inset(8, 0, 3, 4, kit.Row(kit.Note(words.Lane(lane)).Bold(), kit.Note(words.Count(count)).Tone(kit.Faint)).Gap(6))
}

func (b *board) row(p place) kit.Node {
	s := p.session
	toggle := func() {
		if b.opened == s.ID {
			b.opened = ""
		} else {
			b.opened = s.ID
		}
	}
	// The row that answers is taller than some, and so waits for its place in the first lane.
	answers := s.Prompt.Open() && p.lane == state.NeedsYou
	var content kit.Node
	switch {
	case answers && b.w.compact:
		content = b.compactAskingRow(s)
	case answers:
		content = b.askingRow(s)
	case b.w.compact:
		content = b.compactRow(p)
	case p.lane == state.Resting:
		content = kit.Responsive(figuresFrom, b.restingRow(s, true), b.restingRow(s, false))
	default:
		content = kit.Responsive(figuresFrom, b.fullRow(s, true), b.fullRow(s, false))
	}
	row := kit.Tap(toggle, kit.Inset(0, 4, 0, 10, content))
	if b.opened != s.ID || s.State == state.Ended {
		return row
	}
	return kit.Column(row, b.card(s)).Gap(0)
}

// fullRow has two lines: who the session is, and what it says or does.
func (b *board) fullRow(s *state.Session, roomy bool) kit.Node {
	w := b.w
	top := kit.Row(sessionName(s), w.waited(s), tag(morePrompts(s), kit.Warn), w.tags(s)).Gap(8)
	return kit.Height(46, kit.Row(
		kit.Mark(sessionLook(s)), kit.Grow(twoLines(top, w.statusLine(s, roomy))), w.figures(s, roomy && s.Attention == ""), b.actions(s),
	).Gap(10))
}

func twoLines(top, bottom kit.Node) kit.Node {
	return kit.Inset(0, 0, 3, 0, kit.Column(kit.Height(20, top), kit.Height(17, bottom)).Gap(0))
}

// waited is how long a session has needed the user.
func (w *Window) waited(s *state.Session) kit.Node {
	return kit.If(s.Attention != "", kit.Rigid(tag(words.Ago(s.AttentionAt, w.now), kit.Muted)))
}

// restingRow has one line, since it needs nothing.
func (b *board) restingRow(s *state.Session, roomy bool) kit.Node {
	name := kit.Width(restingName, sessionName(s))
	if !roomy {
		name = kit.Width(restingName*2/3, sessionName(s))
	}
	// A cache at risk is all that its row has to say.
	rest := kit.If(!s.CacheAtRisk(), kit.Row(b.w.tags(s), b.w.figures(s, roomy)).Gap(10))
	return kit.Height(36, kit.Row(
		kit.Mark(sessionLook(s)), name, kit.Grow(b.w.statusLine(s, false)), rest, b.actions(s),
	).Gap(10))
}

// compactRow leaves out the figures, and has a way to the terminal in place of the action.
func (b *board) compactRow(p place) kit.Node {
	s := p.session
	w := b.w
	// Most caches have long to go, and there is room only for those that matter.
	cache := kit.If(s.CacheAtRisk() || p.lane == state.Resting, w.cacheFigure(s))
	var lines kit.Node = kit.Row(kit.Grow(kit.Row(sessionName(s), kit.If(!s.CacheAtRisk(), w.waited(s)))), cache)
	height := float32(32)
	if p.lane != state.Resting {
		lines = twoLines(lines, w.statusLine(s, false))
		height = 46
	}
	return kit.Height(height, kit.Row(kit.Mark(sessionLook(s)), kit.Grow(lines), kit.If(s.State != state.Ended, w.terminalIcon(s))).Gap(8))
}

func sessionName(s *state.Session) kit.Node {
	project := kit.Text(cmp.Or(s.Project, "New session"))
	title := kit.Text(cmp.Or(s.Title, s.Subfolder))
	if s.Lane() == state.Resting {
		title.Tone(kit.Muted)
	} else {
		project.Bold()
	}
	machine := kit.If(s.Machine != "", kit.Text(s.Machine+":").Tone(kit.Blue))
	return kit.Row(kit.Row(machine, project).Gap(1), title).Gap(7)
}

// tags mark what sets a session apart.
func (w *Window) tags(s *state.Session) kit.Node {
	var atRisk, burning, muted kit.Node
	if s.CacheAtRisk() {
		atRisk = tag(words.Capital(words.CacheAtStake(s.Cache, w.now)), kit.Warn)
	}
	if limit := state.FirstLimit(w.snap.Limits); limit != nil && limit.Burner == s.ID && len(w.snap.Sessions) > 1 {
		tip := words.PlanWindowName(limit.Window) + ": " + words.Burner(w.snap, *limit)
		burning = kit.Tip(tip, tag("Using the most", warningTone(*limit, kit.Muted)))
	}
	if s.Muted {
		muted = kit.Tip("Its alerts are muted", kit.Mark(kit.IconMuted, kit.Faint))
	}
	drift := kit.If(s.Review.Drift != nil, tag("New topic?", kit.Blue))
	return kit.Row(tag(words.Join(w.origins(s)...), kit.Muted), atRisk, tag(words.Capital(words.IdleDone(s.WhenIdle)), kit.Muted), burning, drift, muted).Gap(8)
}

func tag(text string, tone kit.Tone) kit.Node { return kit.Note(text).Size(11).Tone(tone) }

// statusLine is what a session says, or does, or has at stake.
func (w *Window) statusLine(s *state.Session, roomy bool) kit.Node {
	_, tone := sessionLook(s)
	switch {
	case s.Attention != "":
		says := saysText(s, kit.Note(s.Says).Tone(kit.Plain))
		// A limit's own line says what has happened.
		reason := kit.If(roomy && s.Attention != state.Limited, kit.Rigid(kit.Note(words.Capital(words.Attention(s.Need))).Tone(tone)))
		return kit.Row(reason, kit.Grow(says)).Gap(8)
	case s.Lane() == state.Working:
		return kit.Row(kit.Note(w.activityLine(s)))
	case s.State == state.Ended:
		return kit.Row(kit.Note("Ended"))
	case s.CacheAtRisk():
		return kit.Row(kit.Note(words.Capital(words.CacheAtStake(s.Cache, w.now))).Tone(kit.Warn))
	default:
		return kit.Row(kit.Note(s.Says))
	}
}

// figures are a session's checks, context, cost and cache, in columns that all rows share. A row that
// has something to say gives the room to that, and keeps only the cache.
func (w *Window) figures(s *state.Session, all bool) kit.Node {
	cache := kit.Width(cacheWidth, kit.Right(kit.Row(w.cacheFigure(s))))
	if !all || s.State == state.Ended {
		return cache
	}
	context := kit.Note(words.Maybe(s.ContextTokens, words.Tokens)).Right()
	if s.ContextLevel == state.Critical {
		context.Tone(kit.Bad)
	}
	return kit.Rigid(kit.Row(
		w.checksFigure(s),
		kit.Width(contextWidth, kit.Tip("Tokens in its context", context)),
		kit.Width(costWidth, kit.Tip("Its cost so far, at list prices", kit.Note(words.SessionCost(s)).Right())),
		cache,
	).Gap(4))
}

func (w *Window) checksFigure(s *state.Session) kit.Node {
	repo := w.snap.Repo(s.ID)
	if repo == nil || words.CIScore(repo) == "" {
		return nil
	}
	score := kit.Rigid(kit.Row(kit.Mark(ciLook(repo.Verdict())), kit.Note("CI "+words.CIScore(repo))).Gap(3))
	return kit.Tip(words.RepoLine(repo, w.now), score)
}

// cacheFigure is the countdown. It is left out while the session's own requests keep it full.
func (w *Window) cacheFigure(s *state.Session) kit.Node {
	c := s.Cache
	icon, tone := cacheLook(c.Phase)
	left := kit.Note(words.Minutes(c.ExpiresAt.Sub(w.now)))
	switch {
	case c.Phase == state.CacheExpiring:
		left.Tone(tone)
	case c.Phase == state.CacheCold:
		left = kit.Note("cold")
		tone = kit.Faint
	case c.Phase == state.CacheWarm && s.State != state.Busy:
		tone = kit.Faint
	default:
		return nil
	}
	return kit.Tip(words.Capital(words.Join(words.CachePhase(c, w.now), words.Rewrite(c))), kit.Rigid(kit.Row(kit.Mark(icon, tone), left).Gap(2)))
}

// actions is the one thing to do about a session, and the way to wave it away.
func (b *board) actions(s *state.Session) kit.Node {
	w := b.w
	var action, dismiss kit.Node
	width := float32(actionWidth)
	switch {
	case s.Attention == state.Doubtful:
		action = kit.Button("Review", func() { w.open(state.View{Tab: state.TabSession, Session: s.ID}) })
	case s.Attention == state.Asks:
		action = w.terminalButton(s).Primary()
	case s.CacheComesFirst() && s.WhenIdle.CanWarm:
		action = w.keepWarmButton(s)
		width = keepWarmWidth
	case s.CacheComesFirst():
		action = b.controls.compact(s)
	case s.Attention != "" && s.ResumesAt.IsZero():
		action = w.terminalButton(s)
	case s.Lane() == state.Working:
		return kit.Width(actionWidth, kit.Row(kit.Spacer(), w.agentFaces(s)).Gap(0))
	}
	if s.Dismissible() {
		dismiss = kit.Button("", func() { w.dismiss(s) }).Icon(kit.IconClose).Quiet().Tip("Dismiss")
	}
	// The key keeps a click from passing to another button that has just taken this one's place.
	key := fmt.Sprint(s.Attention, s.CacheComesFirst(), width)
	return kit.Width(width, kit.Keyed(key, kit.Row(kit.Spacer(), action, kit.Width(28, kit.Row(dismiss, kit.Spacer()).Gap(0))).Gap(2)))
}

func (w *Window) dismiss(s *state.Session) { act(w, state.Dismiss, state.SessionRef{Name: s.ID}) }
