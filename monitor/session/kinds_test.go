package session

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
	"github.com/pitwall-tray/pitwall/monitor/config"
)

func (p *play) write(path, text string) {
	p.t.Helper()
	if err := config.WriteFile(path, []byte(text)); err != nil {
		p.t.Fatal(err)
	}
}

// agentAt writes an agent that no call is known to have started, and whose last reply stopped for that reason.
func (p *play) agentAt(dir, id, meta, stop string) {
	path := filepath.Join(dir, "agent-"+id+".jsonl")
	p.write(path, fmt.Sprintf(`{"type":"assistant","isSidechain":true,"sessionId":%q,"timestamp":%q,`+
		`"message":{"id":%q,"stop_reason":%q,"usage":{"input_tokens":5}}}`+"\n", p.Session, p.At.Format(time.RFC3339), id, stop))
	if meta != "" {
		p.write(claude.MetaPath(path), meta)
	}
}

func (p *play) wantAgents(when, want string) {
	p.t.Helper()
	var got []string
	for _, agent := range p.now().Agents {
		got = append(got, agent.ID+" "+string(agent.State))
	}
	if strings.Join(got, ", ") != want {
		p.t.Errorf("%s: got the agents %q, want %q", when, got, want)
	}
}

func TestAWorkflowsAgentsEndByItsJournalOrWithIt(t *testing.T) {
	p := newPlay(t)
	p.Prompt("run the flow")
	p.Result(p.Use("Workflow", nil), "", scribe.Object{"status": "async_launched", "taskId": "w1", "runId": "wf_1"}, false)
	dir := filepath.Join(new(claude.Client).AgentsDir(p.main()), "workflows", "wf_1")
	p.agentAt(dir, "a1", `{"inWorkflowRun":true}`, "tool_use")
	p.agentAt(dir, "a2", `{"inWorkflowRun":true}`, "tool_use")
	p.wantAgents("at first", "a1 running, a2 running")
	p.write(filepath.Join(dir, "journal.jsonl"), `{"type":"started","agentId":"a2"}`+"\n"+`{"type":"result","agentId":"a1","result":"ask a2"}`+"\n")
	p.wantAgents("after one result", "a1 done, a2 running")
	p.Wait(time.Minute)
	p.Notify("w1", "killed")
	p.wantAgents("once it was stopped", "a1 done, a2 stopped")
}

func TestATeammateIsDoneWhenItHasAnswered(t *testing.T) {
	p := newPlay(t)
	p.Prompt("form a team")
	dir := new(claude.Client).AgentsDir(p.main())
	p.agentAt(dir, "a1", `{"taskKind":"in_process_teammate"}`, "end_turn")
	p.agentAt(dir, "a2", `{"taskKind":"in_process_teammate"}`, "tool_use")
	p.Prompt("and now something else")
	p.wantAgents("in a later turn", "a1 done, a2 running")
}

func TestVersionTwoZeroKeepsItsAgentsBesideTheSession(t *testing.T) {
	p := newPlay(t)
	p.Version = "2.0.76"
	p.Prompt("go")
	dir := filepath.Dir(p.main().Path)
	p.agentAt(dir, "own", "", "end_turn")
	p.write(filepath.Join(dir, "agent-other.jsonl"), `{"type":"user","isSidechain":true,"sessionId":"another"}`+"\n")
	p.wantAgents("with another session's beside it", "own done")
}

func TestAMonitorIsListedWithTheShellsUntilItEnds(t *testing.T) {
	p := newPlay(t)
	p.Prompt("watch the log")
	p.Result(p.Use("Monitor", scribe.Object{"command": "tail -f app.log"}), "", scribe.Object{"taskId": "m1"}, false)
	p.Result(p.Use("TaskUpdate", nil), "", scribe.Object{"taskId": "7"}, false)
	if shells := p.now().Shells; len(shells) != 1 || shells[0].Command != "tail -f app.log" {
		t.Errorf("got %+v, want the monitor alone", shells)
	}
	p.Notify("m1", "completed")
	if shells := p.now().Shells; len(shells) != 0 {
		t.Errorf("once it has ended: got %+v, want none", shells)
	}
}

func TestACommandOpensTheFirstTurnThoughTheModelIsNamedAfterIt(t *testing.T) {
	p := newPlay(t)
	began := p.At
	p.Record("user", scribe.Object{"message": scribe.Object{"content": "<command-name>/ship</command-name>"}})
	p.Record("attachment", scribe.Object{"attachment": scribe.Object{"type": "model", "identity": scribe.Object{"modelId": p.Model}}})
	p.Wait(time.Minute)
	p.Say("shipped")
	if turn := p.now().Turn; turn.Number != 1 || turn.StartedAt.Sub(began) >= time.Minute {
		t.Errorf("got turn %d from %v, want turn 1 from the command at %v", turn.Number, turn.StartedAt, began)
	}
}

func TestACommandThatTheClientAnsweredOpensNoTurnLater(t *testing.T) {
	p := newPlay(t)
	say := func(text string) { p.Record("user", scribe.Object{"message": scribe.Object{"content": text}}) }
	p.Prompt("form a team")
	p.Say("done")
	say("<command-name>/cost</command-name>")
	say("<local-command-stdout>$1</local-command-stdout>")
	p.Wait(time.Minute)
	say("Another Claude session sent a message:\nready")
	p.Say("noted")
	if turn := p.now().Turn; turn.Number != 1 {
		t.Errorf("got turn %d, want 1", turn.Number)
	}
}
