package machine

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/pitwall-tray/pitwall"
)

// matchingBuild finds a Pitwall for the system that `uname -sm` has named: this program, or a
// release's file that lies beside it. With neither, its error says how to get one.
func matchingBuild(name, system string) (program string, err error) {
	kernel, processor, _ := strings.Cut(strings.ToLower(system), " ")
	arch := map[string]string{"x86_64": "amd64", "amd64": "amd64", "aarch64": "arm64", "arm64": "arm64"}[processor]
	own, err := os.Executable()
	if err != nil {
		return "", err
	}
	if kernel != "linux" || arch == "" {
		return "", fmt.Errorf("%s has no Pitwall, or only an old one: install it there, with `go install ./cmd/pitwall` in a clone, and add it again", name)
	}
	if runtime.GOOS == kernel && runtime.GOARCH == arch {
		return own, nil
	}
	release := fmt.Sprintf("pitwall-%s-linux-%s", pitwall.App().Version, arch)
	program = filepath.Join(filepath.Dir(own), release)
	if _, err := os.Stat(program); err != nil {
		return "", fmt.Errorf(
			"%s has no Pitwall, or only an old one: copy the release's %s to ~/.local/bin/pitwall there, or to %s for Pitwall to send, and add it again",
			name, release, filepath.Dir(own))
	}
	return program, nil
}

const (
	readyMark     = "pitwall-ready"
	installedMark = "pitwall-installed"
	// installScript is one line, so that sh has read all of it before the program follows on the same
	// input. Only a whole copy that runs there takes the place of an older one.
	installScript = `d="$HOME/.local/bin"; t="$d/.pitwall.$$"; mkdir -p "$d" && echo ` + readyMark + ` && cat >"$t" && ` +
		`[ $(wc -c <"$t") -eq %d ] && chmod 755 "$t" && "$t" --version && mv -f "$t" "$d/pitwall" && echo ` + installedMark + `; rm -f "$t"; exit`
)

// install copies a program to ~/.local/bin/pitwall there.
func (p prefix) install(ctx context.Context, program string) error {
	file, err := os.Open(program)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	far, _, err := p.open(ctx, readyMark, fmt.Sprintf(installScript, info.Size()), "sh")
	if err != nil {
		return err
	}
	_, _ = io.Copy(far.in, file) // The far end counts the bytes, and says what went wrong.
	_ = far.in.Close()
	_, err = readPast(far.out, installedMark)
	status := far.stop()
	if err != nil {
		return fmt.Errorf("the copy failed: %s", lastLine(far.stderr.String(), status))
	}
	return nil
}
