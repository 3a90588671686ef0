//go:build unix

package github

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/git/dotgit"
	"github.com/pitwall-tray/pitwall/monitor/git/gittest"
)

func TestGHIsFoundBeyondAShortPath(t *testing.T) {
	home := gittest.Scratch(t)
	gittest.Setenv(t, "GH_PATH=", "PATH="+home)
	knownHosts()
	gittest.Write(t, home, ".local/bin/gh", "#!/bin/sh\necho \"usual $4\"\n")
	for gh, want := range map[string]string{"": "usual github.com", gittest.Write(t, home, "chosen", "#!/bin/sh\necho chosen\n"): "chosen"} {
		if got, err := token(t.Context(), publicHost, gh); got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
	if _, err := token(t.Context(), publicHost, gittest.Write(t, home, "out", "#!/bin/sh\nexit 1\n")); err == nil || !strings.HasPrefix(err.Error(), "Not logged in") {
		t.Errorf("got %v, want “Not logged in”", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := token(ctx, publicHost, gittest.Write(t, home, "hung", "#!/bin/sh\nexec /bin/sleep 600\n")); err == nil || !strings.HasPrefix(err.Error(), "gh did not answer") {
		t.Errorf("got %v, want “gh did not answer”", err)
	}
}

func TestSSHAliasLeadsToItsHostAndAnOptionNeverReachesSSH(t *testing.T) {
	w := newWorld(t)
	ssh := gittest.Write(t, w.home, "bin/ssh", "#!/bin/sh\necho \"$*\" >>\"$0.calls\"\nprintf 'user git\\nhostname ssh.github.com\\n'\n")
	t.Setenv("PATH", filepath.Dir(ssh)+":"+os.Getenv("PATH"))
	for address, leads := range map[string]bool{"work:acme/shop.git": true, "ssh://-Fconfig/acme/shop": false} {
		if gittest.RunEach(t, w.dir, "remote set-url origin "+address); w.route().HasTarget() != leads {
			t.Errorf("%s: got %+v, want a Target: %t", address, w.route(), leads)
		}
	}
	if calls := dotgit.SmallFile(ssh + ".calls"); calls != "-G work" {
		t.Errorf("ssh was run with %q, want -G work", calls)
	}
}
