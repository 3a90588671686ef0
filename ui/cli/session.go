package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pitwall-tray/pitwall/monitor/clock"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
	"github.com/pitwall-tray/pitwall/ui/cli/public"
)

func (a *app) sessionCommand() *cobra.Command {
	return withJSON(&cobra.Command{
		Use: "session [SESSION]", Short: "One session's agents, context, cache and tools", GroupID: groupLook, Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			detail, err := ask(a, cmd, state.Detail, sessionRef(args))
			if err != nil {
				return err
			}
			return show(cmd, public.Session(detail), func(w io.Writer) { writeDetail(w, detail) })
		},
	})
}

func writeDetail(w io.Writer, detail state.SessionDetail) {
	s, now := &detail.Session, clock.Now()
	writeSession(w, s, now)
	fmt.Fprintln(w)

	var rows [][]string
	list := func(label string, lines ...string) {
		for _, line := range lines {
			if line != "" {
				rows = append(rows, []string{label, line})
				label = "" // Only the first line has it.
			}
		}
	}
	list("Folder", words.Path(s.Cwd))
	list(words.ClientName(s.Client), s.Version)
	list("Effort", s.Effort)
	if s.OwnCostUSD != nil {
		list("Its own total", words.USD(*s.OwnCostUSD))
	}
	list("Tokens", words.Join(words.Tokens(s.Tokens.Input)+" input", words.Tokens(s.Tokens.Output)+" output",
		words.Tokens(s.Tokens.CacheRead)+" cache read", words.Tokens(s.Tokens.Written())+" cache write"))
	if !s.Turn.EndedAt.IsZero() && s.Turn.Number > 0 {
		list("Last turn", words.Timer(s.Turn.EndedAt.Sub(s.Turn.StartedAt)))
	}
	list("Context", words.Maybe(s.ContextTokens, words.Tokens)+" of "+words.Maybe(s.ContextWindow, words.Tokens))
	list("By turn", strings.Join(each(s.ContextTrend, func(p state.ContextPoint) string {
		if p.Compacted {
			return "(compacted: " + words.Tokens(p.Tokens) + ")"
		}
		return words.Tokens(p.Tokens)
	}), " "))
	list("Made of", each(s.Link.Categories, func(c state.Category) string { return c.Name + " " + words.Tokens(c.Tokens) })...)
	if s.Cache.HitRatio != nil {
		list("Cache hits", words.Percent(*s.Cache.HitRatio*100))
	}
	list("Rewrites", each(detail.Rewrites, func(r state.Rewrite) string {
		return words.Join(words.Clock(r.At, now), words.ColdRewrite(r.Cause, r.Tokens), words.Cost(r.CostUSD))
	})...)
	count := func(c state.Count) string { return c.Name + " " + words.Count(c.Count) }
	list("Tools", words.Join(each(detail.Tools, count)...))
	list("Skills", words.Join(each(detail.Skills, count)...))
	list("MCP servers", each(detail.Servers, func(server state.MCPServer) string { return server.Name + ": " + serverUse(server) })...)
	list("Resume", detail.Resume)
	table(w, "ll", rows)
	if len(s.Unpriced) > 0 {
		fmt.Fprintln(w, words.Unpriced(s.Unpriced))
	}
}

func each[T any](items []T, format func(T) string) (lines []string) {
	for _, item := range items {
		lines = append(lines, format(item))
	}
	return lines
}
