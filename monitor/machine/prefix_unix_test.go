//go:build unix

package machine

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const fakePitwall = "#!/bin/sh\n[ \"$*\" = serve ] || exit 0\necho 'pitwall-serve {\"protocol\":1,\"oldest\":1,\"version\":\"0.9\"}'\nexec cat >/dev/null\n"

// newLogin gives a program of that name that logs in to a scratch home, with a banner and a bare PATH.
func newLogin(t *testing.T, name, body string) (p prefix, home string) {
	home = t.TempDir()
	script := "#!/bin/sh\necho \"$@\" >>" + home + "/calls\nexport HOME=" + home + " PATH=/usr/bin:/bin\nprintf 'Welcome!\\nLast login'\n" + body + "\n"
	return prefix{writeProgram(t, filepath.Join(home, name), script)}, home
}

func writeProgram(t *testing.T, path, text string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)); err != nil {
		t.Fatal(err)
	}
	return path
}

var logins = map[string]string{
	"docker": `exec "$@"`,
	"ssh":    `while [ "$1" = -o ] || [ "$1" = -T ]; do [ "$1" = -o ] && shift; shift; done; exec sh -c "$*"`,
}

func TestAMissingPitwallIsCopiedAndThenFoundOffThePath(t *testing.T) {
	for name, body := range logins {
		p, home := newLogin(t, name, body)
		_, err := dial(t.Context(), p, false)
		if absent, is := errors.AsType[absentError](err); !is || absent.system == "" {
			t.Fatalf("through %s got %v, want it absent, with the system named", name, err)
		}

		broken := writeProgram(t, filepath.Join(t.TempDir(), "pitwall"), "#!/bin/sh\necho cannot run here >&2; exit 1\n")
		err = p.install(t.Context(), broken)
		if left, _ := os.ReadDir(filepath.Join(home, ".local/bin")); err == nil || !strings.Contains(err.Error(), "cannot run here") || len(left) > 0 {
			t.Errorf("through %s a build that does not run gave %v and left %v, want its error and no file", name, err, left)
		}

		if err := p.install(t.Context(), writeProgram(t, broken, fakePitwall+strings.Repeat("# padding\n", 50_000))); err != nil {
			t.Fatal(err)
		}
		c, err := dial(t.Context(), p, false)
		if err != nil || c.version != "0.9" {
			t.Fatalf("through %s got %v, want the copy to greet us", name, err)
		}
		c.close()
	}
}

func TestSSHNeverAsksOrForwardsAndKeepsItsHostKeyChecks(t *testing.T) {
	p, home := newLogin(t, "ssh", "exit 255")
	_, _ = dial(t.Context(), append(p, "box"), false)
	calls, _ := os.ReadFile(filepath.Join(home, "calls"))
	got := string(calls)
	if !strings.Contains(got, "BatchMode=yes") || !strings.Contains(got, "ForwardAgent=no") || strings.Contains(got, "HostKey") {
		t.Errorf("got %q, want no password, no agent and nothing on host keys", got)
	}
	if !strings.HasSuffix(got, " box pitwall serve\n") || strings.Count(got, "\n") != 1 {
		t.Errorf("got %q, want one try of `pitwall serve`", got)
	}
}

func TestAFailureIsOneLineWithItsRemedy(t *testing.T) {
	for stderr, want := range map[string]string{
		"Host key verification failed.": "not known yet. Run `",
		"WARNING: REMOTE HOST IDENTIFICATION HAS CHANGED!\nHost key verification failed.": "its host key has changed. Find out why",
		"dev@box: Permission denied (publickey,password).":                                "`ssh-add`",
		"ssh: Could not resolve hostname box: Name or service not known":                  "its name cannot be found. Check",
		"A banner\n\x1b[31mssh: connect to host box port 22: Connection refused":          "connect to host box port 22: Connection refused. Check that it is on",
	} {
		p, _ := newLogin(t, "ssh", "echo '"+stderr+"' >&2; exit 255")
		if _, err := dial(t.Context(), p, false); err == nil || !strings.Contains(err.Error(), want) || strings.ContainsAny(err.Error(), "\n\x1b") {
			t.Errorf("%q gave %q, want one line with %q", stderr, err, want)
		}
	}
	if _, err := dial(t.Context(), prefix{"no-such-program"}, false); err == nil || !strings.Contains(err.Error(), "not installed on this machine") {
		t.Errorf("got %v, want the missing program named", err)
	}
}
