package ipc

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// echo answers with its argument, but for "wait", which reports progress and lasts until cancelled.
type echo struct{ cancelled chan struct{} }

func (e echo) Call(ctx context.Context, op string, in json.RawMessage) (json.RawMessage, error) {
	switch op {
	case "wait":
		state.Report(ctx, state.Progress{Done: 1, Total: 2})
		<-ctx.Done()
		close(e.cancelled)
		return nil, ctx.Err()
	case "fail":
		return nil, errors.New("as asked")
	}
	return in, nil
}

func (echo) Watch(ctx context.Context, show func(*state.Snapshot)) error {
	show(&state.Snapshot{Demo: true})
	<-ctx.Done()
	return ctx.Err()
}

func serve(t *testing.T, dir string) (Client, echo, context.CancelFunc) {
	t.Helper()
	address := Address(dir)
	if err := errors.Join(os.MkdirAll(filepath.Dir(address), 0o755), os.WriteFile(address, nil, 0o666)); err != nil { // As a killed tray leaves it.
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	listener, err := Listen(ctx, address)
	if err != nil {
		t.Fatal(err)
	}
	backend, served := echo{make(chan struct{})}, make(chan struct{})
	go func() {
		Serve(ctx, listener, backend, "scope")
		close(served)
	}()
	t.Cleanup(func() {
		<-served
		_ = os.Remove(filepath.Dir(address))
	})
	return Client(address), backend, stop
}

func TestCallsAndErrorsOverAPrivateSocketHoweverLongItsFolder(t *testing.T) {
	client, _, _ := serve(t, filepath.Join(t.TempDir(), strings.Repeat("long", 30)))
	if out, err := state.Op[string, string]("echo").Call(t.Context(), client, "é\n"); out != "é\n" || err != nil {
		t.Errorf("got %q, %v; want the argument back", out, err)
	}
	if _, err := client.Call(t.Context(), "fail", nil); err == nil || err.Error() != "as asked" {
		t.Errorf("got %v, want the error “as asked”", err)
	}
	for _, path := range []string{string(client), filepath.Dir(string(client))} {
		if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s: %v, %v; want it closed to other users", path, info, err)
		}
	}
}

func TestHangingUpCancelsAQuery(t *testing.T) {
	client, backend, _ := serve(t, t.TempDir())
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := client.Call(state.WithProgress(ctx, func(state.Progress) { cancel() }), "wait", nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want %v", err, context.Canceled)
	}
	<-backend.cancelled
}

func TestWatchEndsWithTheTray(t *testing.T) {
	client, _, stop := serve(t, t.TempDir())
	demo := false
	err := client.Watch(t.Context(), func(snap *state.Snapshot) {
		demo = snap.Demo
		stop()
	})
	if !demo || !errors.Is(err, ErrNoTray) {
		t.Errorf("got a Snapshot: %v, then %v; want one and then %v", demo, err, ErrNoTray)
	}
}
