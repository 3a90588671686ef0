package desktop

import (
	"context"
	"encoding/json"
	"log/slog"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const (
	// resultID starts the ID of a Notice that answers a click. The Op follows.
	resultID = "result/"
	// unshownFor is how long a result that no notification showed stays in the menu and the window.
	unshownFor = time.Minute
)

// Press performs a Button of the tray's menu or of a notification. Neither can show a result, so
// what there is to say of it goes out as a Notice.
func (s *Source) Press(ctx context.Context, button state.Button) {
	result, err := s.host.Backend().Call(ctx, button.Op, button.Args)
	var text string
	switch {
	case ctx.Err() != nil: // The tray is quitting.
	case err != nil:
		slog.Warn("an action failed", "op", button.Op)
		s.tell(button.Op, "That did not work", words.Capital(err.Error()))
	case button.Op == string(state.Kill):
		var killed state.KillResult
		_ = json.Unmarshal(result, &killed) // Call has just encoded it.
		s.afterKill(ctx, killed)
	case button.Op != string(state.Pause) && json.Unmarshal(result, &text) == nil && text != "":
		s.tell(button.Op, words.Capital(button.Op), text)
	}
}

// afterKill says what happened, and has the window ask the next question if there is one.
func (s *Source) afterKill(ctx context.Context, killed state.KillResult) {
	if killed.Done {
		s.tell(string(state.Kill), "Killed", killed.Text)
	} else {
		s.tell(string(state.Kill), "Not gone yet", killed.Text)
	}
	if killed.Next != nil {
		s.Press(ctx, state.Open.Button("", state.View{Tab: state.TabSystem, Kill: killed.Next.Order.Processes}))
	}
}

// WindowFailed reports that the window ended other than by being closed.
func (s *Source) WindowFailed(err error) {
	s.tell(string(state.Open), "Pitwall's window closed unexpectedly", err.Error())
}

func (s *Source) tell(op, title, text string) {
	s.needs.Tray.Notify(state.Notice{ID: resultID + op, Title: title, Body: redact.Line(text, 400)})
}

// Undelivered reports a Notice that the desktop could not show. If it answers a click, the menu
// and the window say it instead.
func (s *Source) Undelivered(notice state.Notice) {
	op, answers := strings.CutPrefix(notice.ID, resultID)
	if !answers {
		return
	}
	s.host.Post(func() {
		s.unshown = state.Problem{Source: op, Text: notice.Title + ": " + notice.Body}
		s.unshownUntil = s.host.Now().Add(unshownFor)
	})
	if op != string(state.Open) {
		_ = s.needs.Tray.Open(state.View{}) // With no window either, the menu still has it.
	}
}
