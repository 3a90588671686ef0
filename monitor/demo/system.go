package demo

import (
	"context"
	"io"
	"net"
	"os"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/system"
)

// system starts real processes: a server and an MCP server that an ended session left, and some
// that live sessions own. The ports are not those that the user's own servers are likely to want.
func (s *Stage) system(ctx context.Context) error {
	ended := s.thread("blog", "preview", 3*time.Hour)
	ended.Prompt("Start the preview server")
	ended.Background("npm run preview")
	ended.Say("The preview is up.")

	for _, cast := range []struct {
		project, session string
		args             []string
	}{
		{"blog", ended.Session, []string{"node", "14321"}},
		{"blog", ended.Session, []string{"mcp-notes"}},
		{"shop", s.Shop.Session, []string{"mcp-browser"}},
		{"shop", s.Shop.Session, []string{"mcp-notes"}},
		{"api", s.API.Session, []string{"api-server", "18080"}},
	} {
		if _, err := s.spawn(ctx, cast.project, cast.args, []string{system.DemoMark(), claude.SessionVariable + "=" + cast.session}); err != nil {
			return err
		}
	}
	s.awaitServer(ctx, "blog")
	return s.memory()
}

// awaitServer waits for a project's server to listen, since the tray looks for leaks once as it starts.
func (s *Stage) awaitServer(ctx context.Context, project string) {
	for deadline := time.Now().Add(5 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if servers, err := system.ListenersUnder(ctx, s.dir(project)); err != nil || len(servers) > 0 {
			return
		}
	}
}

// StandIn is the body of the stand-in command. Its arguments are a name to go by and a port to
// listen on. With none it stands for Claude Code.
func StandIn(input io.Reader, args []string) error {
	args = append(args, "claude")
	_ = os.WriteFile("/proc/self/comm", []byte(args[0]), 0o600) // Only Linux lets a process choose its name.
	switch {
	case len(args) > 3 && args[1] == serverArgument:
		release, err := holdLock(args[2])
		if err != nil {
			return err
		}
		defer release() //nolint:errcheck // The process ends next, and the lock with it.
	case len(args) > 2:
		listener, err := net.Listen("tcp", "127.0.0.1:"+args[1])
		if err != nil {
			listener, err = net.Listen("tcp", "127.0.0.1:0")
		}
		if err != nil {
			return err
		}
		defer listener.Close()
	}
	_, err := io.Copy(io.Discard, input)
	return err
}
