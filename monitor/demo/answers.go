package demo

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client/claude/answers"
	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/ipc"
)

// askAgainEvery is how often a prompt is offered anew while the tray has yet to start, or the guard is off.
const askAgainEvery = 250 * time.Millisecond

// An openCall is one that a live session waits on.
type openCall struct {
	live      *Live
	id, tool  string
	arguments scribe.Object
	// output is the call's result if it is allowed, and closing is what Claude then says.
	output, closing string
}

// ask has a session make a call and wait for the user.
func (s *Stage) ask(call openCall) {
	call.id = call.live.Use(call.tool, call.arguments)
	call.live.status("waiting")
	s.asking = append(s.asking, call)
}

// answers lets the user answer the sessions that ask, over the socket as the mod does.
func (s *Stage) answers(ctx context.Context) error {
	ctx, stop := context.WithCancel(context.WithoutCancel(ctx))
	var waiting sync.WaitGroup
	for _, call := range s.asking {
		waiting.Go(func() { s.awaitAnswer(ctx, call) })
	}
	s.undo = append(s.undo, waiting.Wait, stop)
	return config.WriteFile(s.Paths.Config, []byte("[guards]\nanswers = true\n"))
}

func (s *Stage) awaitAnswer(ctx context.Context, call openCall) {
	input, _ := json.Marshal(call.arguments) // They are plain values.
	request := answers.Request{Session: call.live.Session, Tool: call.tool, Input: input, Cwd: call.live.Cwd, Waits: true}
	tray := ipc.Client(ipc.Address(s.Paths.Data))
	for tick := time.Tick(askAgainEvery); ctx.Err() == nil; <-tick {
		reply, err := answers.Ask(ctx, tray, request)
		if err != nil || reply.Behavior == "" {
			continue
		}
		select {
		case s.events <- func(now time.Time) { call.finish(reply, now) }:
		case <-ctx.Done():
		}
		return
	}
}

// finish writes what comes of the user's answer.
func (c openCall) finish(reply answers.Reply, now time.Time) {
	t := c.live
	t.At = now
	t.Step = 0
	switch {
	case reply.Behavior == answers.Deny:
		t.Result(c.id, "The user denied this call.", scribe.Object{}, true)
		t.Say("You denied that, so I have left it.")
	case len(reply.Answers) > 0:
		t.Result(c.id, "The user answered: "+reply.Answers[0], scribe.Object{}, false)
		t.Say("You answered “" + reply.Answers[0] + "”. " + c.closing)
	default:
		t.Result(c.id, c.output, scribe.Object{}, false)
		t.Say(c.closing)
	}
	t.status("idle")
}
