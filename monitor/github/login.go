package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/cli/go-gh/v2/pkg/auth"
	ghconfig "github.com/cli/go-gh/v2/pkg/config"

	"github.com/pitwall-tray/pitwall/monitor/programs"
	"github.com/pitwall-tray/pitwall/monitor/redact"
)

const (
	publicHost = "github.com"
	// helperTimeout bounds gh and ssh, which can wait for ever on a locked keyring or a dead network.
	helperTimeout = 5 * time.Second
)

// knownHosts lists github.com and the hosts that the user has logged in to. No other is ever
// contacted: a repository chooses its remotes, and go-gh would give an enterprise token to any.
func knownHosts() []string {
	_ = ghconfig.Reload(nil) // With a damaged config, only the environment counts.
	hosts := []string{publicHost}
	for _, host := range auth.KnownHosts() {
		if host = auth.NormalizeHostname(host); !slices.Contains(hosts, host) {
			hosts = append(hosts, host)
		}
	}
	return hosts
}

// token finds the user's token as go-gh does, but also finds a gh that is not on PATH, and gives up on one that hangs.
func token(ctx context.Context, host, gh string) (string, error) {
	if token, _ := auth.TokenFromEnvOrConfig(host); token != "" {
		return token, nil
	}
	ctx, cancel := context.WithTimeout(ctx, helperTimeout)
	defer cancel()
	cmd := programs.Command(ctx, cmp.Or(gh, os.Getenv("GH_PATH"), "gh"), "auth", "token", "--hostname", host)
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	switch token := strings.TrimSpace(string(out)); {
	case err == nil && token != "":
		return token, nil
	case errors.Is(err, exec.ErrNotFound) || errors.Is(err, os.ErrNotExist):
		return "", &trouble{text: "No GitHub login, and gh was not found. Install it and run " + loginCommand(host) + ", or set its path in Settings."}
	case ctx.Err() != nil:
		return "", &trouble{text: "gh did not answer. Unlock your keyring, or check `gh auth status`.", transient: true}
	default:
		return "", &trouble{text: "Not logged in to GitHub. Run " + loginCommand(host) + "."}
	}
}

func loginCommand(host string) string {
	if host == publicHost {
		return "`gh auth login`"
	}
	return "`gh auth login --hostname " + redact.Line(host, maxName) + "`"
}

// sshHost is the host behind an alias in the user's own ssh config, such as "github-work".
func sshHost(ctx context.Context, alias string) string {
	if !plainHost(alias) {
		return alias
	}
	ctx, cancel := context.WithTimeout(ctx, helperTimeout)
	defer cancel()
	cmd := programs.Command(ctx, "ssh", "-G", alias)
	cmd.WaitDelay = time.Second
	out, _ := cmd.Output() // With no ssh there are no aliases.
	for line := range strings.Lines(string(out)) {
		if host, ok := strings.CutPrefix(line, "hostname "); ok {
			return strings.TrimSpace(host)
		}
	}
	return alias
}

// plainHost reports whether a name could not be taken for an option, or mean something to a shell.
func plainHost(name string) bool {
	return name != "" && name[0] != '-' && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789.-_") == ""
}

// Login is for the doctor: it tries the user's login on each host. gh is its path, if the user set one.
func Login(ctx context.Context, gh string) (ok bool, text string) {
	var good, bad []string
	hosts := knownHosts()
	for _, name := range hosts {
		var answer struct{ Viewer struct{ Login string } }
		h := newHost(name, time.Now)
		if name == publicHost && len(hosts) > 1 {
			if _, err := token(ctx, name, gh); err != nil {
				continue // This user has only Enterprise hosts.
			}
		}
		if err := h.ask(ctx, gh, viewerQuery, nil, &answer); err != nil {
			bad = append(bad, err.Error())
		} else {
			good = append(good, fmt.Sprintf("%s as %s", name, redact.Line(answer.Viewer.Login, maxName)))
		}
	}
	if bad != nil {
		return false, strings.Join(bad, " ")
	}
	return true, "logged in to " + strings.Join(good, ", ")
}
