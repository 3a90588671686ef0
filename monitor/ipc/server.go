package ipc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"time"

	"github.com/pitwall-tray/pitwall"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	maxRequest = 16 << 20
	// shutdownGrace is how long a last answer may take to send once the server is stopping.
	shutdownGrace = time.Second
)

// makePrivate sees that a folder is there, and that only its user can open it.
func makePrivate(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return errors.Join(os.Chmod(dir, 0o700), checkPrivate(dir))
}

// Serve answers until ctx ends, and then closes the listener.
func Serve(ctx context.Context, listener net.Listener, backend state.Backend, scope string) {
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })()
	var connections sync.WaitGroup
	defer connections.Wait()
	for {
		conn, err := listener.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			time.Sleep(100 * time.Millisecond) // Out of descriptors, for now.
		default:
			connections.Go(func() { answer(ctx, conn, backend, scope) })
		}
	}
}

func answer(ctx context.Context, conn net.Conn, backend state.Backend, scope string) {
	defer conn.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now().Add(shutdownGrace)) })()

	// This comes before the request is read, since a caller could hold that back until its pid is another's.
	if gate, has := backend.(Gatekeeper); has && peerIs(conn, gate.ActsForUser) {
		ctx = state.AsUser(ctx)
	}
	var req request
	if json.NewDecoder(io.LimitReader(conn, maxRequest)).Decode(&req) != nil {
		return
	}
	go func() {
		_, _ = io.Copy(io.Discard, conn)
		cancel()
	}()
	var sending sync.Mutex
	send := func(f frame) {
		sending.Lock()
		defer sending.Unlock()
		if json.NewEncoder(conn).Encode(f) != nil {
			cancel()
		}
	}

	var result json.RawMessage
	var err error
	switch version := pitwall.App().Version; {
	case req.Op == opHello:
		result, err = json.Marshal(Hello{Version: version, Scope: scope, PID: os.Getpid()})
	case req.Version != version && req.Op != string(state.Quit):
		err = fmt.Errorf("the running tray is Pitwall %s and this is %s: run `pitwall quit`, then `pitwall`", version, req.Version)
	case req.Op == opWatch:
		err = backend.Watch(ctx, func(snap *state.Snapshot) { send(frame{Snapshot: snap}) })
	default:
		result, err = backend.Call(state.WithProgress(ctx, func(p state.Progress) { send(frame{Progress: &p}) }), req.Op, req.Args)
	}
	switch {
	case err == nil:
		send(frame{Result: result})
	case ctx.Err() == nil:
		send(frame{Error: err.Error()})
	}
}
