package ipc

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"os"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// gate takes one process for the user, and tells each caller whether it is that one.
type gate struct {
	echo
	user int
}

func (g gate) ActsForUser(pid int) bool { return pid == g.user }

func (gate) Call(ctx context.Context, _ string, _ json.RawMessage) (json.RawMessage, error) {
	return json.Marshal(state.IsUser(ctx))
}

func TestEachEndKnowsTheOtherByItsProcess(t *testing.T) {
	const isUser state.Op[state.None, bool] = "is-user"
	for pid, want := range map[int]bool{os.Getpid(): true, os.Getppid(): false} {
		address := Address(t.TempDir())
		listener, err := Listen(t.Context(), address)
		if err != nil {
			t.Fatal(err)
		}
		go Serve(t.Context(), listener, gate{user: pid}, "")
		// The caller's own mark counts for nothing.
		if got, err := isUser.Call(state.AsUser(t.Context()), Client(address), state.None{}); got != want || err != nil {
			t.Errorf("got user %t and %v, want %t", got, err, want)
		}
		checked := Checked{Client: Client(address), IsTray: func(listening int) bool { return listening == pid }}
		if _, err := isUser.Call(t.Context(), checked, state.None{}); errors.Is(err, errImpostor) == want {
			t.Errorf("got %v, want the listener believed: %t", err, want)
		}
	}
}

func TestAnUnknownPeerPassesNoTest(t *testing.T) {
	conn, _ := net.Pipe()
	defer conn.Close()
	if peerIs(conn, func(int) bool { return true }) {
		t.Error("got a pass, want none")
	}
}
