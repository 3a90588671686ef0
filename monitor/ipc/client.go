package ipc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/pitwall-tray/pitwall"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// ErrNoTray means that nothing answers on the socket, or that the tray went away.
var ErrNoTray = errors.New("the Pitwall tray is not running")

// helloTimeout keeps a frozen tray from holding up a command.
const helloTimeout = time.Second

// Client is the state.Backend behind the socket at this address.
type Client string

// Hello asks who is listening.
func (c Client) Hello(ctx context.Context) (Hello, error) {
	ctx, cancel := context.WithTimeout(ctx, helloTimeout)
	defer cancel()
	return state.Op[state.None, Hello](opHello).Call(ctx, c, state.None{})
}

// Call performs an Op in the tray.
func (c Client) Call(ctx context.Context, op string, in json.RawMessage) (json.RawMessage, error) {
	return Checked{Client: c}.Call(ctx, op, in)
}

// Watch follows the tray's Snapshots.
func (c Client) Watch(ctx context.Context, show func(*state.Snapshot)) error {
	return Checked{Client: c}.Watch(ctx, show)
}

// Checked is a Client that says nothing to a listener until it knows who that is. Any process of the
// user could have put a socket of its own at the address.
type Checked struct {
	Client Client
	// IsTray judges the listening process. With nil, any will do.
	IsTray func(pid int) bool
}

var errImpostor = errors.New("what listens on the tray's socket is not known to be the tray")

// Call performs an Op in the tray.
func (c Checked) Call(ctx context.Context, op string, in json.RawMessage) (json.RawMessage, error) {
	return c.ask(ctx, request{Op: op, Args: in}, func(*state.Snapshot) {})
}

// Watch follows the tray's Snapshots.
func (c Checked) Watch(ctx context.Context, show func(*state.Snapshot)) error {
	_, err := c.ask(ctx, request{Op: opWatch}, show)
	return err
}

func (c Checked) ask(ctx context.Context, req request, show func(*state.Snapshot)) (json.RawMessage, error) {
	gone := func(cause error) error {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return fmt.Errorf("%w (%w)", ErrNoTray, cause)
	}
	conn, err := Dial(ctx, string(c.Client))
	if err != nil {
		return nil, gone(err)
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()

	if c.IsTray != nil && !peerIs(conn, c.IsTray) {
		return nil, gone(errImpostor)
	}
	req.Version = pitwall.App().Version
	if err := json.NewEncoder(conn).Encode(req); err != nil {
		return nil, gone(err)
	}
	for frames := json.NewDecoder(conn); ; {
		var f frame
		switch err := frames.Decode(&f); {
		case err != nil:
			return nil, gone(err)
		case f.Error != "":
			return nil, errors.New(f.Error)
		case f.Snapshot != nil:
			show(f.Snapshot)
		case f.Progress != nil:
			state.Report(ctx, *f.Progress)
		default:
			return f.Result, nil
		}
	}
}
