package public

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

type detail struct {
	Session    session   `json:"session"`
	Tools      []count   `json:"tools"`
	Skills     []count   `json:"skills"`
	MCPServers []server  `json:"mcp_servers"`
	Rewrites   []rewrite `json:"rewrites"`
	Resume     string    `json:"resume"`
}

// Session is what `session` prints.
func Session(d state.SessionDetail) Document {
	return Document{detail{
		Session:    newSession(d.Session),
		Tools:      list(d.Tools, newCount),
		Skills:     list(d.Skills, newCount),
		MCPServers: list(d.Servers, newServer),
		Rewrites:   list(d.Rewrites, newRewrite),
		Resume:     d.Resume,
	}}
}

type count struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

func newCount(c state.Count) count {
	return count{Name: c.Name, Count: c.Count}
}

type server struct {
	Name  string `json:"name"`
	Calls int    `json:"calls"`
	Error string `json:"error"`
}

func newServer(s state.MCPServer) server {
	return server{Name: s.Name, Calls: s.Calls, Error: s.Error}
}

type rewrite struct {
	At      time.Time `json:"at"`
	Agent   string    `json:"agent"`
	Tokens  int64     `json:"tokens"`
	CostUSD *float64  `json:"cost_usd"`
	Cause   string    `json:"cause"`
}

func newRewrite(r state.Rewrite) rewrite {
	return rewrite{
		At:      r.At,
		Agent:   r.Agent,
		Tokens:  r.Tokens,
		CostUSD: r.CostUSD,
		Cause:   string(r.Cause),
	}
}
