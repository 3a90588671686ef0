package demo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/client/claude/bridge"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	orderPoll = 250 * time.Millisecond
	// readingEvery is how often the plan's windows are reported, and fiveHourRise what that adds.
	readingEvery, fiveHourRise = time.Minute, 0.2
	compactedTokens            = 21_000
)

// A mod plays Pitwall's mod in one live session.
type mod struct {
	live *Live
	// The four parts of what it says when asked to explain or to hand off.
	asked, done, next, short string

	mu      sync.Mutex
	report  bridge.Report
	compact bool
	// model and context are the session's as of the last tick.
	model   string
	context int64
}

// bridge connects the live sessions, and answers their actions with made-up results.
func (s *Stage) bridge(ctx context.Context) error {
	folder := bridge.In(s.Paths)
	program, err := os.Executable()
	if err == nil {
		err = folder.InstallMod(s.Account, config.Default(), program)
	}
	mods := []*mod{
		{
			live: s.Shop, asked: "Find out why the cart's total is a cent off, and fix it.",
			done:  "Tax was rounded on each line and again on the sum. It is now rounded once, on the sum.",
			next:  "Try a cart with a discount code: no test covers tax on a discounted line.",
			short: "The total is right, except perhaps with discounts.",
		},
		{
			live: s.API, asked: "Limit how often each API key may call the service.",
			done:  "A token bucket for each key now guards every route, and a refused call gets a 429 with Retry-After.",
			next:  "The buckets live in memory, so two instances would each allow the full rate.",
			short: "Rate limiting works on one instance.",
		},
		{
			live: s.Blog, asked: "Add search to the blog, with no server behind it.",
			done:  "An index is built with the site, and subagents are working on the search box and its tests.",
			next:  "Look at the size of the index once all the posts are in it.",
			short: "Search is half built.",
		},
	}
	working := mods[len(mods)-1]
	for _, live := range s.Live[len(mods):] {
		mods = append(mods, &mod{
			live: live, asked: "A task in " + filepath.Base(live.Cwd) + ".", done: "Its files have been read, and the work has begun.",
			next: "Look at where it stopped.", short: "It waits for you.",
		})
	}
	for _, m := range mods {
		m.report = bridge.Report{Session: m.live.Session, Transcript: m.live.Path(), FollowsGuards: true}
		m.read(s.Readings)
		err = errors.Join(err, m.tick(folder, s.Now))
		s.ticks = append(s.ticks, func() error { return m.tick(folder, s.Now) })
	}
	s.ticks = append(s.ticks, func() error { return s.readPlan(folder, working) })

	ctx, stop := context.WithCancel(context.WithoutCancel(ctx))
	var answering sync.WaitGroup
	answering.Go(func() {
		for tick := time.Tick(orderPoll); ctx.Err() == nil; <-tick {
			for _, m := range mods { // If an answer cannot be written, the action says that none came.
				_ = folder.Answer(m.report.Session, func(order bridge.Order) bridge.Result { return m.perform(folder, order) })
			}
		}
	})
	s.undo = append(s.undo, answering.Wait, stop)
	return err
}

// readPlan keeps the limits fresh, through a session that is at work.
func (s *Stage) readPlan(folder bridge.Folder, m *mod) error {
	if s.Now.Sub(s.Readings[0].At) < readingEvery {
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for i := range s.Readings {
		reading := &s.Readings[i]
		reading.At = s.Now
		if reading.Window == state.FiveHour {
			reading.UsedPercent = min(reading.UsedPercent+fiveHourRise, 99)
		}
	}
	m.read(s.Readings)
	return folder.Tell(m.report)
}

// read has the report say that the readings came with the session's last response.
func (m *mod) read(readings []state.Reading) {
	m.report.RespondedAt = readings[0].At
	m.report.Limits = nil
	for _, reading := range readings {
		m.report.Limits = append(m.report.Limits, bridge.Limit{Window: reading.Window, UsedPercent: reading.UsedPercent, ResetsAt: reading.ResetsAt})
	}
}

// tick applies the orders that change the transcript, and reports the context if it has changed.
func (m *mod) tick(folder bridge.Folder, now time.Time) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.compact {
		m.live.At = now
		m.compact = false
		m.live.Compact(compactedTokens)
	}
	m.model = m.live.Model
	m.context = m.live.Context - m.live.Growth
	const prompt, tools, memory, skills = 3_100, 9_400, 1_800, 1_200
	messages := max(m.live.Context-m.live.Growth-prompt-tools-memory-skills, 0)
	if len(m.report.Categories) > 0 && m.report.Categories[0].Tokens == messages {
		return nil
	}
	m.report.Categories = []state.Category{
		{Name: "Messages", Tokens: messages}, {Name: "System tools", Tokens: tools}, {Name: "System prompt", Tokens: prompt},
		{Name: "Memory files", Tokens: memory}, {Name: "Skills", Tokens: skills}, {Name: "MCP tools (deferred)", Tokens: 18_600, Deferred: true},
	}
	return folder.Tell(m.report)
}

// spend records a request that reads the session's context, and gives the error if that fails.
func (m *mod) spend(folder bridge.Folder, kind client.SideKind) (failure string) {
	request := bridge.SideRequest{Kind: kind, Model: m.model, At: time.Now(), Tokens: state.Tokens{Input: 40, Output: 4, CacheRead: m.context}}
	if err := folder.Spend(&m.report, request); err != nil {
		return err.Error()
	}
	return ""
}

func (m *mod) perform(folder bridge.Folder, order bridge.Order) (result bridge.Result) {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch order.Kind {
	case bridge.Compact:
		m.compact = true
	case bridge.Warm:
		result.Error = m.spend(folder, client.SideWarm)
	case bridge.CompactIdle:
		m.compact = true
		result.Error = m.spend(folder, client.SideIdleCompaction)
	case bridge.Model:
		m.report.ChosenModel = order.Text
	case bridge.Effort:
		m.report.ChosenEffort = order.Text
	case bridge.AllowAgents, bridge.BlockAgents:
		m.report.AgentsAllowed = order.Kind == bridge.AllowAgents
	case bridge.StopAgent:
		result.Error = "the demo's agents follow a script, and cannot be stopped"
	case bridge.Fill, bridge.ClearAndFill:
		result.Error = "the demo's sessions have no prompt box"
	case bridge.Fork:
		result.Text = fmt.Sprintf("What you asked: %s\nWhat was done: %s\nWhat to check next: %s\nIn one sentence: %s", m.asked, m.done, m.next, m.short)
	case bridge.Summarise:
		result.Text = fmt.Sprintf("Goal: %s\nDone: %s\nLeft: %s", m.asked, m.done, m.next)
		summary := bridge.Summary{Text: result.Text, At: time.Now(), Turn: order.Turn, Transcript: m.report.Transcript}
		if err := folder.KeepSummary(m.report.Session, summary); err != nil {
			result.Error = err.Error()
		}
	}
	if err := folder.Tell(m.report); err != nil {
		result.Error = err.Error()
	}
	return result
}
