package relay

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pitwall-tray/pitwall/monitor/alert"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/programs"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

var command = channel{
	key:     "alerts.command",
	address: func(a config.Alerts) string { return strings.TrimSpace(string(a.Command)) },
	dueAt:   func(a alert.Standing, _ *state.Snapshot) time.Time { return a.SentAt },
	send:    run,
	failed:  "The alert command failed",
	tested:  "The command took a test alert and ended well.",
}

// run gives a program the message as a line of JSON on its input. Nothing of an alert is ever an argument.
func run(ctx context.Context, line string, m message) error {
	args, err := config.Command(line).Args()
	if err != nil || len(args) == 0 {
		return finalError{errors.New("it names no program")}
	}
	input, err := json.Marshal(m, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return finalError{err}
	}
	// A list in config.toml is quoted, so its ~ is still there.
	home, _ := os.UserHomeDir() // With none, the error names the program.
	cmd := programs.Command(ctx, config.Expand(args[0], home), args[1:]...)
	complaints := &programs.LastOutput{Keep: 1 << 10}
	cmd.Dir = home
	cmd.Stdin = bytes.NewReader(append(input, '\n'))
	cmd.Stderr = complaints
	cmd.WaitDelay = time.Second
	programs.EndWithChildren(cmd)

	err = cmd.Run()
	_, hasExited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay): // It may leave something running, such as a sound.
		return nil
	case ctx.Err() != nil: // It may have done its work, and must not do that twice.
		return finalError{fmt.Errorf("it was stopped after %v", timeLimit)}
	case hasExited && complaints.String() != "":
		return fmt.Errorf("%w: %s", err, complaints)
	case hasExited:
		return err
	default:
		return finalError{err}
	}
}
