//go:build e2e

package e2e

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/pitwall-tray/pitwall/monitor/config"
)

// A host is another machine: a world behind a real sshd, with processes and mounts of its own.
type host struct {
	*world
	near *world
	port string
}

// sshHost starts one that `ssh box` reaches from this world. Neither end sees the real user's ~/.ssh.
func (w *world) sshHost() *host {
	t := w.t
	t.Helper()
	unpacked := os.Getenv("E2E_SSHD")
	client, err := exec.LookPath("ssh")
	if unpacked == "" || err != nil {
		t.Fatal("this test needs ssh, and E2E_SSHD to name a root that has usr/sbin/sshd; on Debian, e2e/run sees to that")
	}
	h := &host{world: newWorld(t), near: w, port: freePort(w)}
	for _, key := range []string{w.path("~/key"), h.path("~/host-key")} {
		w.run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key)
	}
	h.startSSHD(unpacked)

	h.reachOn(h.port)
	w.write("~/known_hosts", "box "+h.read("~/host-key.pub"))
	wrapper := w.write("~/bin/ssh", fmt.Sprintf("#!/bin/sh\nexec %s -F %s \"$@\"\n", client, w.path("~/ssh_config")))
	must(t, os.Chmod(wrapper, 0o700))
	w.env = append(w.env, "PATH="+w.path("~/bin")+":"+os.Getenv("PATH"))
	eventually(t, "sshd to let us in", func() bool {
		_, _, err := w.try(wrapper, "box", "true")
		return err == nil
	})

	// The test's own way in outlasts a cut of the link.
	h.through = func(line []string) []string {
		there := config.CommandOf(slices.Concat([]string{"env", "-i", "-C", h.dir}, h.env, line)...)
		return []string{wrapper, "-p", h.port, "-o", "LogLevel=ERROR", "box", string(there)}
	}
	return h
}

func freePort(w *world) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(w.t, err)
	defer listener.Close()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return port
}

func (h *host) startSSHD(unpacked string) {
	settings := fmt.Sprintf("ListenAddress 127.0.0.1:%s\nHostKey %s\nAuthorizedKeysFile %s\nBanner %s\nStrictModes no\nLogLevel ERROR\nPidFile none\nPermitUserRC no\n",
		h.port, h.path("~/host-key"), h.near.path("~/key.pub"), h.write("~/banner", "Authorised use only.\n"))
	// From OpenSSH 9.8 it is several programs.
	for option, program := range map[string]string{"SshdSessionPath": "sshd-session", "SshdAuthPath": "sshd-auth"} {
		if found, err := exec.LookPath(filepath.Join(unpacked, "usr/lib/openssh", program)); err == nil {
			settings += option + " " + found + "\n"
		}
	}
	h.write("~/.bashrc", "printf 'Welcome to box.\\nNo mail.' >&$([[ $BASH_EXECUTION_STRING == env* ]] && echo 2 || echo 1)\n")
	users := h.write("~/passwd", fmt.Sprintf("dev:x:%d:%d::%s:/bin/bash\nsshd:x:65534:65534::/run/sshd:/bin/false\n", os.Getuid(), os.Getgid(), h.home))

	namespaces := []string{"--pid", "--mount", "--fork", "--kill-child", "--mount-proc"}
	asUser := ""
	if os.Getuid() != 0 {
		namespaces = append(namespaces, "--map-root-user")
		asUser = fmt.Sprintf("unshare --map-user=%d --map-group=%d", os.Getuid(), os.Getgid())
	}
	// The shell stays process 1, so that orphans are reaped.
	script := fmt.Sprintf("mount --bind %s /etc/passwd && mount -t tmpfs -o mode=755 none /run && mkdir /run/sshd && %s %s/usr/sbin/sshd -D -e -f %s; exit",
		users, asUser, unpacked, h.write("~/sshd_config", settings))
	h.start("unshare", append(namespaces, "bash", "-c", script)...)
}

func (h *host) reachOn(port string) {
	h.near.write("~/ssh_config", fmt.Sprintf(
		"Host box\nHostName 127.0.0.1\nPort %s\nUser dev\nHostKeyAlias box\nIdentityFile %s\nIdentitiesOnly yes\nIdentityAgent none\nUserKnownHostsFile %s\n",
		port, h.near.path("~/key"), h.near.path("~/known_hosts")))
}

// cut ends the tray's link, and has new ones refused until restore.
func (h *host) cut(tray *os.Process) {
	h.reachOn(freePort(h.near))
	for pid := range strings.FieldsSeq(h.near.run("pgrep", "-P", fmt.Sprint(tray.Pid), "-x", "ssh")) {
		var id int
		_, _ = fmt.Sscan(pid, &id)
		must(h.t, syscall.Kill(id, syscall.SIGKILL))
	}
}

func (h *host) restore() { h.reachOn(h.port) }
