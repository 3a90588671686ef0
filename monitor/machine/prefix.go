package machine

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/lazy"
	"github.com/pitwall-tray/pitwall/monitor/programs"
	"github.com/pitwall-tray/pitwall/monitor/redact"
)

// A prefix is a command that runs the rest of its arguments on another machine, such as `ssh box`.
type prefix []string

// sshOptions go before the user's own, and so outrank the user's config. Host keys are checked as that says.
var sshOptions = []string{
	"-T", "-o", "BatchMode=yes", "-o", "ConnectTimeout=10",
	"-o", "ForwardAgent=no", "-o", "ForwardX11=no", "-o", "ClearAllForwardings=yes", "-o", "RemoteCommand=none",
	// A shared connection is used if there is one. Ours must not become it, or the user's terminals would end with the link.
	"-o", "ControlMaster=no",
}

func (p prefix) isSSH() bool {
	return strings.TrimSuffix(strings.ToLower(filepath.Base(p[0])), ".exe") == "ssh"
}

func (p prefix) String() string { return string(config.CommandOf(p...)) }

// shown is the command with its secrets masked.
func (p prefix) shown() string { return redact.Line(p.String(), 200) }

// inTerminal gives what the user can paste into a terminal here to run a line of shell there, or nothing.
func (p prefix) inTerminal(line string) string {
	quoted := inert(line, runtime.GOOS)
	if quoted == "" {
		return ""
	}
	if p.isSSH() {
		return slices.Concat(p[:1], prefix{"-t"}, p[1:]).String() + " " + quoted
	}
	interactive := slices.Clone(p)
	if at := slices.Index(interactive, "-i"); at > 0 && slices.Contains(p[:at], "exec") {
		interactive[at] = "-it"
	}
	return interactive.String() + " sh -c " + quoted
}

// inert quotes a line from the far end so that no shell of that system acts on it, or else gives nothing.
func inert(line, goos string) string {
	quote, special := "'", `'"\`
	if goos == "windows" { // cmd.exe knows only double quotes, in which it and other shells fill in variables.
		quote, special = `"`, "\"\\$`!"
		if strings.Count(line, "%") > 1 {
			return ""
		}
	}
	couldEscape := func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(special, r) }
	if line == "" || strings.HasPrefix(line, "-") || strings.ContainsFunc(line, couldEscape) {
		return ""
	}
	return quote + line + quote
}

// agentFlag is ssh's -A, alone or after other flags. It would outrank sshOptions.
var agentFlag = lazy.Regexp(`^-[46aCfGgKkMNnqsTtVvXxYy]*A`)

// A child is a program that runs on the other machine.
type child struct {
	in     io.WriteCloser
	out    *bufio.Reader
	stderr programs.LastOutput
	heard  byteCount
	// stop ends it, and gives its exit status, or -1 if it had to be killed. Any goroutine may call it, again and again.
	stop func() int
}

// A byteCount counts what is written to it.
type byteCount struct{ atomic.Int64 }

func (c *byteCount) Write(text []byte) (int, error) {
	c.Add(int64(len(text)))
	return len(text), nil
}

// partingTime is how long a child has to end by itself once its input has.
const partingTime = time.Second

// start runs a program there. With a script, that is sh, and the script is the first line of its input:
// ssh hands its arguments to a shell while docker does not, so no quoting would suit both.
func (p prefix) start(ctx context.Context, script string, args ...string) (*child, error) {
	ctx, cancel := context.WithCancel(ctx)
	line := slices.Concat(p[1:], args)
	if p.isSSH() {
		line = slices.Concat(sshOptions, line)
	}
	cmd := programs.Command(ctx, p[0], line...)
	// Options do not reach the ssh of a jump host, which would ask for a password on a terminal or in a dialog.
	programs.WithoutTerminal(cmd)
	cmd.Env = append(cmd.Env, "SSH_ASKPASS_REQUIRE=never", "WSL_UTF8=1")
	cmd.WaitDelay = partingTime

	c := &child{stderr: programs.LastOutput{Keep: 2 << 10}}
	cmd.Stderr = &c.stderr
	out, err := c.attach(cmd)
	if err != nil {
		cancel()
		return nil, err
	}
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // The status tells more.
		close(ended)
	}()
	c.stop = func() int {
		_ = c.in.Close()
		impatience := time.AfterFunc(partingTime, cancel)
		<-ended
		impatience.Stop()
		cancel()
		_ = out.Close()
		return cmd.ProcessState.ExitCode()
	}
	if script != "" {
		_, _ = io.WriteString(c.in, script+"\n") // If it has ended, its output says why.
	}
	return c, nil
}

// attach starts the command on a pipe of our own, since Wait would close that of StdoutPipe with the last lines unread.
func (c *child) attach(cmd *exec.Cmd) (out *os.File, err error) {
	if c.in, err = cmd.StdinPipe(); err != nil {
		return nil, err
	}
	out, far, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer far.Close()
	cmd.Stdout = far
	if err := cmd.Start(); err != nil {
		_ = out.Close()
		return nil, err
	}
	c.out = bufio.NewReader(io.TeeReader(out, &c.heard))
	return out, nil
}

// openingTime is how long a login may take, up to the first line that we wait for.
const openingTime = 30 * time.Second

// open starts a program and waits for it to print a mark. It gives the rest of that line.
func (p prefix) open(ctx context.Context, mark, script string, args ...string) (*child, []byte, error) {
	if p.isSSH() && slices.ContainsFunc(p, agentFlag().MatchString) {
		return nil, nil, &trouble{text: "a link never forwards your agent, since that machine is not trusted", remedy: "Leave -A out.", lasting: true}
	}
	c, err := p.start(ctx, script, args...)
	if err != nil {
		return nil, nil, p.cannotStart(err)
	}
	impatience := time.AfterFunc(openingTime, func() { c.stop() })
	rest, err := readPast(c.out, mark)
	inTime := impatience.Stop()
	if err == nil && inTime {
		return c, rest, nil
	}
	status := c.stop()
	if !inTime {
		return nil, nil, p.silent()
	}
	return nil, nil, p.explain(status, c.stderr.String())
}
