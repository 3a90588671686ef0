package cli

import (
	"cmp"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const (
	// pipedWidth is that of a board with no terminal to measure.
	pipedWidth = 120
	// figuresFrom is the width at which there is room for a session's context and cost.
	figuresFrom = 100
)

// textBoard draws the board in characters.
type textBoard struct {
	// height is 0 for a board of any length.
	width, height int
	coloured      bool
}

var (
	bold  = ansi.Style{}.Bold()
	faint = ansi.Style{}.Faint()

	levelStyles = map[state.Level]ansi.Style{
		state.Caution:  ansi.Style{}.ForegroundColor(ansi.Yellow),
		state.Critical: ansi.Style{}.ForegroundColor(ansi.Red),
	}
	attentionStyles = map[state.Attention]ansi.Style{
		state.Asks:     ansi.Style{}.ForegroundColor(ansi.Magenta).Bold(),
		state.Failed:   levelStyles[state.Critical],
		state.Limited:  levelStyles[state.Caution],
		state.Doubtful: levelStyles[state.Caution],
		state.Finished: ansi.Style{}.ForegroundColor(ansi.Green),
	}
)

// paint styles text, from which it takes any escapes of its own.
func (b textBoard) paint(style ansi.Style, text string) string {
	text = redact.Plain(text)
	if !b.coloured || len(style) == 0 {
		return text
	}
	return style.Styled(text)
}

func (b textBoard) lines(snap *state.Snapshot, now time.Time) []string {
	lines := b.limitLines(snap, now)
	for _, problem := range snap.Problems {
		lines = append(lines, b.paint(levelStyles[state.Caution], "⚠ "+problem.Text))
	}
	board := snap.Board()
	if len(board) == 0 {
		lines = append(lines, "", b.paint(nil, noSessions(snap)))
	}
	nameWidth := 0
	for _, s := range board {
		nameWidth = min(max(nameWidth, ansi.StringWidth(sessionName(s))), b.width*3/10)
	}
	for i, s := range board {
		if b.height > 0 && len(lines)+4 > b.height {
			lines = append(lines, b.paint(faint, "… and "+words.Plural(len(board)-i, "more session")))
			break
		}
		if i == 0 || s.Lane() != board[i-1].Lane() {
			lines = append(lines, "", b.paint(bold, words.Lane(s.Lane())))
		}
		lines = append(lines, b.sessionLine(snap, s, nameWidth, now))
	}
	if b.height > 0 {
		lines = lines[:min(len(lines), b.height)]
	}
	for i, line := range lines {
		lines[i] = strings.TrimRight(ansi.Truncate(line, b.width, "…"), " ")
	}
	return lines
}

func (b textBoard) limitLines(snap *state.Snapshot, now time.Time) (lines []string) {
	limits := state.LimitsByUrgency(snap.Limits)
	for _, l := range limits {
		lines = append(lines, b.paint(levelStyles[l.Level()], limitName(snap, l)+"  "+words.TextMeter(l.UsedPercent)+" "+words.LimitLine(l, now)))
	}
	burner := ""
	if len(limits) == 0 {
		lines = append(lines, b.paint(faint, words.NoLimits(snap)))
	} else {
		burner = words.Burner(snap, limits[0])
	}
	return append(lines, b.paint(nil, strings.TrimSpace("Today "+words.TodayCost(snap.Today)+"   "+burner)))
}

func (b textBoard) sessionLine(snap *state.Snapshot, s *state.Session, nameWidth int, now time.Time) string {
	figures := ""
	if s.Attention != "" {
		figures = words.Minutes(now.Sub(s.AttentionAt))
	}
	figures = padLeft(figures, 7) + padLeft(cacheFigure(s, now), 11)
	if b.width >= figuresFrom {
		figures += padLeft(words.Maybe(s.ContextTokens, words.Tokens), 6) + padLeft(words.SessionCost(s), 10)
	}
	status := fitted(statusText(snap, s, now), b.width-nameWidth-ansi.StringWidth(figures)-4)
	var nameStyle, statusStyle ansi.Style
	switch {
	case s.Attention != "":
		nameStyle = bold
	case s.CacheAtRisk():
		statusStyle = levelStyles[state.Caution]
	case s.Lane() == state.Resting:
		statusStyle = faint
	}
	mark := b.paint(attentionStyles[s.Attention], words.SessionMark(s))
	return mark + " " + b.paint(nameStyle, fitted(sessionName(s), nameWidth)) + "  " + b.paint(statusStyle, status) + b.paint(faint, figures)
}

func sessionName(s *state.Session) string { return cmp.Or(words.SessionName(s), words.ShortID(s.ID)) }

// statusText is what a session says, or does, or has at stake.
func statusText(snap *state.Snapshot, s *state.Session, now time.Time) string {
	switch {
	case s.CacheAtRisk() && s.Attention == "":
		return words.Capital(words.CacheAtStake(s.Cache, now))
	case s.Lane() != state.Working:
		return s.Says
	}
	var doing, agents, checks string
	if len(s.Running) > 0 {
		doing = words.Call(s.Running[len(s.Running)-1])
	}
	if count := len(s.RunningAgents()); count > 0 {
		agents = words.Plural(count, "agent")
	}
	if repo := snap.Repo(s.ID); repo != nil && len(repo.Checks) > 0 {
		checks = words.CILine(repo)
	}
	return words.Join(agents, checks, doing)
}

func cacheFigure(s *state.Session, now time.Time) string {
	switch c := s.Cache; {
	case c.Phase == state.CacheCold:
		return "cold"
	case c.Phase == state.CacheExpiring, c.Phase == state.CacheWarm && s.State != state.Busy:
		return "cache " + words.Minutes(c.ExpiresAt.Sub(now))
	default:
		return ""
	}
}

// fitted cuts or pads text to that many cells.
func fitted(text string, width int) string {
	text = ansi.Truncate(redact.Plain(text), max(width, 0), "…")
	return text + strings.Repeat(" ", max(width-ansi.StringWidth(text), 0))
}

func padLeft(text string, width int) string {
	return strings.Repeat(" ", max(width-ansi.StringWidth(text), 1)) + text
}
