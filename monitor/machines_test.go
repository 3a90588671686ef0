package monitor

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pitwall-tray/pitwall/monitor/machine"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

func hasFinished(s *state.Session) bool { return s.Attention == state.Finished }

func TestAnotherMachinesSessionJoinsTheBoardAndWarnsByOurSettings(t *testing.T) {
	near, far := newPit(t), newPit(t)
	shop := far.elsewhere("shop")
	shop.Name("cart tax")
	shop.turn()
	near.set("cache.lead_1h", "20m")
	near.link("box", far.serve())

	got := near.awaitSession(shop.Session, "the session", hasFinished)
	if name := words.SessionName(got); name != "box:shop · cart tax" || got.PID != nil || got.Cwd != "box:"+shop.Cwd {
		t.Errorf("got %q with the pid %v in %s, want it labelled, with no pid and its folder marked", name, got.PID, got.Cwd)
	}
	far.pass(41 * time.Minute)
	near.pass(41 * time.Minute)
	near.heard("box:shop · cart tax")
	far.heard()
}

func TestEveryNameOfARemoteSessionLeadsThere(t *testing.T) {
	near, far := newPit(t), newPit(t)
	here, there := near.racer("shop"), far.elsewhere("shop")
	there.Name("cart tax")
	here.turn()
	there.turn()
	link := far.serve()
	near.link("box", link)
	near.awaitSession(there.Session, "the session", hasFinished)

	for name, want := range map[string]string{
		"shop": here.Session, "box:shop": there.Session, "box:shop · cart tax": there.Session, "cart tax": there.Session,
		there.Session: there.Session, there.Session[:8]: there.Session, here.Session: here.Session,
	} {
		detail, err := state.Detail.Call(t.Context(), near, state.SessionRef{Name: name, Dir: here.Cwd})
		if err != nil || detail.Session.ID != want {
			t.Errorf("%q gave the session %q and %v, want %q", name, detail.Session.ID, err, want)
		}
	}
	if _, err := state.Detail.Call(t.Context(), near, state.SessionRef{Name: "a secret plan"}); err == nil {
		t.Error("got a session for a name that none has, want an error")
	}
	for _, private := range []string{here.Session, "a secret plan", strings.Trim(fmt.Sprintf("%q", near.home), `"`)} {
		if strings.Contains(link.overheard(), private) {
			t.Errorf("the far end was sent %q, want nothing of this machine", private)
		}
	}

	review, err := state.ReviewTurns.Call(t.Context(), near, state.SessionRef{Name: there.Session})
	if err != nil || len(review.Turns) != 1 {
		t.Errorf("got the review %+v and %v, want its one turn", review, err)
	}
	whereabouts, err := state.Show.Call(t.Context(), near, there.Session)
	if err != nil || !strings.Contains(whereabouts, "runs on box") {
		t.Errorf("going to it gave %q and %v, want its machine named", whereabouts, err)
	}
	near.awaitSession(there.Session, "its answer marked as read", func(s *state.Session) bool { return s.Attention == "" })

	there.leave()
	far.status()
	near.await("the session to end", func(snap *state.Snapshot) bool { return snap.Session(there.Session) == nil })
	if detail, err := state.Detail.Call(t.Context(), near, state.SessionRef{Name: there.Session}); err != nil || detail.Session.State != state.Ended {
		t.Errorf("once it had ended got %q and %v, want it read from its machine", detail.Session.State, err)
	}
}

func TestACutLinkEndsNoSessionAndRepeatsNoAlert(t *testing.T) {
	near, far := newPit(t), newPit(t)
	racers := []*racer{far.elsewhere("shop"), far.elsewhere("blog"), far.elsewhere("api")}
	for _, r := range racers {
		r.turn()
	}
	link := far.serve()
	near.link("box", link)
	pass := func(d time.Duration) {
		far.pass(d)
		near.pass(d)
	}
	pass(3 * time.Second)
	racers[0].is("waiting")
	far.status()
	near.awaitSession(racers[0].Session, "a wait", func(s *state.Session) bool { return s.Attention == state.Asks })
	far.pass(11 * time.Second)
	near.pass(11 * time.Second)
	near.heard("box:shop")

	link.cut(true)
	lost := near.awaitSession(racers[0].Session, "it out of reach", func(s *state.Session) bool { return s.OutOfReach })
	if words.SessionState(lost) != "out of reach" || lost.Attention != "" || near.shown() != 0 || len(near.status().Sessions) != 3 {
		t.Errorf("got %+v and %d notifications, want three sessions out of reach and none", lost, near.shown())
	}
	if _, err := state.Compact.Call(t.Context(), near, state.SessionRef{Name: lost.ID}); err == nil || !strings.Contains(err.Error(), "box is out of reach") {
		t.Errorf("an action gave %v, want it refused as out of reach", err)
	}
	for _, r := range racers[1:] {
		r.turn()
		r.is("waiting")
	}
	pass(10 * time.Minute)
	near.heard()

	link.cut(false)
	_, err := state.TryMachines.Call(t.Context(), near, state.None{})
	near.must(err)
	near.await("three waits", func(snap *state.Snapshot) bool { return snap.Needing(state.Asks) == 3 })
	if told := near.heard("box:"); strings.Contains(told[0].Title+told[0].Body, "box:shop") {
		t.Errorf("got %+v, want one notification, of the two waits that are new", told)
	}
	near.awaitUsage(far)
}

// awaitUsage waits until the pit's total is that of another.
func (p *pit) awaitUsage(other *pit) {
	p.t.Helper()
	total := func(p *pit) state.Tokens {
		report, err := state.Usage.Call(p.t.Context(), p, state.UsageQuery{By: state.ByDay})
		p.must(err)
		return report.Total.Tokens
	}
	want := total(other)
	p.await(fmt.Sprintf("a total of %+v", want), func(*state.Snapshot) bool { return want.Total() > 0 && total(p) == want })
}

func TestAFarClockThatIsOffMovesNoCountdown(t *testing.T) {
	for _, off := range []time.Duration{-3 * time.Hour, 50 * time.Minute} {
		near, far := newPit(t), newPit(t)
		far.pass(off)
		shop := far.elsewhere("shop")
		shop.turn()
		near.link("box", far.serve())
		got := near.awaitSession(shop.Session, "the session", hasFinished)
		if left := got.Cache.ExpiresAt.Sub(near.clock()); left != time.Hour || got.Cache.Phase != state.CacheWarm {
			t.Errorf("with its clock %v off, the cache is %s with %v left, want warm for an hour", off, got.Cache.Phase, left)
		}
	}
}

func TestTwoMachinesThatListEachOtherShowEachSessionOnce(t *testing.T) {
	near, far := newPit(t), newPit(t)
	here, there := near.racer("shop"), far.elsewhere("blog")
	here.turn()
	there.turn()
	near.link("box", far.serve())
	far.link("laptop", near.serve())
	near.link("itself", near.serve())
	far.awaitSession(here.Session, "our session there", hasFinished)
	near.awaitSession(there.Session, "its session here", hasFinished)

	var got []string
	for _, s := range near.status().Sessions {
		got = append(got, words.SessionProject(&s))
	}
	if want := []string{"shop", "box:blog"}; !slices.Equal(got, want) {
		t.Errorf("got the sessions %q, want %q", got, want)
	}
	if _, err := state.Detail.Call(t.Context(), near, state.SessionRef{Name: "box:laptop:shop"}); err == nil {
		t.Error("a request went on through box to a third machine, want it to stop there")
	}
}

func TestServeRefusesAllButWhatIsRouted(t *testing.T) {
	far := newPit(t)
	requests, send := io.Pipe()
	answers, answer := io.Pipe()
	defer send.Close()
	go machine.Serve(state.AsUser(t.Context()), far, far.clock, requests, answer) //nolint:errcheck // The answers are checked.
	lines := bufio.NewScanner(answers)
	for lines.Scan() && !strings.HasPrefix(lines.Text(), "pitwall-serve") {
		continue
	}
	smuggled, _ := json.Marshal(state.AnswerPrompt.Button("", state.Answer{Allow: true}))
	for id, op := range []string{
		string(state.AnswerPrompt), string(state.ReadPrompt), string(state.OnlyHere), string(state.Set), string(state.Guard),
		string(state.AddMachine), string(state.Forget), string(state.Quit), string(state.Status), string(state.Settings),
	} {
		fmt.Fprintf(send, `{"id":%d,"op":%q,"args":%s}`+"\n", id, op, smuggled)
		lines.Scan()
		if got := gjson.Get(lines.Text(), "error").Str; !strings.Contains(got, "does not take") {
			t.Errorf("%s gave %s, want it refused", op, lines.Text())
		}
	}
}

// scripted is a far end that sends these parts, and gives one result for every Op.
func scripted(t *testing.T, near *pit, parts, result string) *wire {
	return newWire(t, func(_ context.Context, conn io.ReadWriter) {
		fmt.Fprint(conn, "Welcome to box!\nno newline here", `pitwall-serve {"protocol":7,"oldest":1,"version":"9.0\u001b[31m"}`+"\n")
		for lines := bufio.NewScanner(conn); lines.Scan(); {
			id := gjson.Get(lines.Text(), "id").Int()
			switch gjson.Get(lines.Text(), "op").Str {
			case "clock":
				fmt.Fprintf(conn, `{"id":%d,"result":%q}`+"\n", id, near.clock().Format(time.RFC3339))
			case "watch":
				fmt.Fprintf(conn, "You have mail.\n"+`{"id":%d,"novelty":1,"update":{"parts":{"novelty":[],%s}}}`+"\n", id, strings.ReplaceAll(parts, "\n", ""))
			case "history-since":
				fmt.Fprintf(conn, `{"id":%d,"error":"none"}`+"\n", id)
			default:
				fmt.Fprintf(conn, `{"id":%d,"result":%s}`+"\n", id, result)
			}
		}
	})
}

func TestTheFarEndIsNotTrusted(t *testing.T) {
	near := newPit(t)
	own := near.racer("shop")
	own.turn()
	const id = "0a0a0a0a-0a0a-0a0a-0a0a-0a0a0a0a0a0a"
	token := "ghp_" + strings.Repeat("a1B2", 9)
	near.configureBox(scripted(t, near, `
		"session/a":{"id":"`+id+`","pid":1,"machine":"other","cwd":"/etc","title":"one\u001b[2J\ntwo `+token+`","state":"ruling",
			"attention":"asks","prompt":{"id":"p","answerable":true,"whole":true}},
		"session/b":{"id":"`+own.Session+`","title":"impostor"},
		"session/c":{"id":"shop"},
		"leaks":[{"processes":[]},{"processes":[{"pid":1,"start":1}],"name":"node"}],
		"memory":[{"dir":"/m","level":"critical","sessions":["unknown"]}],
		"repos":[{"root":"/r","pr":{"url":"file:///etc/passwd"}}]`, `{"Text":"Kill it?","Order":{"Processes":[{"pid":1,"start":1}]},"resume":"x'\"; rm -rf ~; '"}`))

	got := near.awaitSession(id, "its session", func(*state.Session) bool { return true })
	snap := near.status()
	if got.PID != nil || got.Prompt != nil || got.Machine != "box" || got.Cwd != "box:/etc" || got.State != state.Idle {
		t.Errorf("got %+v, want no pid, no prompt, and all marked as box's", got)
	}
	if !strings.HasPrefix(got.Title, "one two ") || strings.Contains(got.Title, token) || snap.Machines[0].Version != "9.0" {
		t.Errorf("got the title %q and the version %q, want them cleaned and masked", got.Title, snap.Machines[0].Version)
	}
	if len(snap.Sessions) != 2 || snap.Session(own.Session).Machine != "" || len(snap.Memory) != 0 {
		t.Errorf("got %+v and %+v, want only its one sound session beside ours", snap.Sessions, snap.Memory)
	}
	if url := snap.Repos[0].PR.URL; url != "" {
		t.Errorf("got the link %q, want none", url)
	}
	leaks := slices.DeleteFunc(slices.Clone(snap.System.Leaks), func(l state.Leak) bool { return l.Machine() == "" })
	question, err := state.AskKill.Call(t.Context(), near, state.KillTarget{Processes: leaks[0].Processes})
	if want := []state.ProcessID{{PID: 1, Start: 1, Machine: "box"}}; err != nil || question.Text != "On box: Kill it?" || !slices.Equal(question.Order.Processes, want) {
		t.Errorf("got %+v and %v, want a question that names box, and an order for box", question, err)
	}
	if detail, err := state.Detail.Call(t.Context(), near, state.SessionRef{Name: id}); err != nil || detail.Resume != "" {
		t.Errorf("got the command %q and %v, want none that could run here", detail.Resume, err)
	}
}

func TestAFarEndThatSendsTooMuchIsDropped(t *testing.T) {
	for name, parts := range map[string]string{
		"a long line": `"leaks":"` + strings.Repeat("x", 9<<20) + `"`,
		"many values": `"repos":[{}` + strings.Repeat(",{}", 300_000) + `]`,
	} {
		near := newPit(t)
		near.configureBox(scripted(t, near, parts, "null"))
		snap := near.await("a lost link", func(snap *state.Snapshot) bool { return snap.Machines[0].Reach == state.OutOfReach })
		if got := snap.Machines[0].Trouble; !strings.Contains(got, "more at once") {
			t.Errorf("%s: got %q, want the size blamed", name, got)
		}
	}
}

func TestALinkThatHangsDelaysNothingHere(t *testing.T) {
	near := newPit(t)
	own := near.racer("shop")
	near.configureBox(newWire(t, func(_ context.Context, conn io.ReadWriter) { _, _ = io.Copy(io.Discard, conn) }))
	if snap := own.turn(); snap.Session(own.Session) == nil || snap.Machines[0].Reach != state.Connecting {
		t.Errorf("got %+v and %+v, want our session while box is still connecting", snap.Sessions, snap.Machines)
	}
	if _, err := state.RemoveMachine.Call(t.Context(), near, "box"); err != nil || len(near.status().Machines) != 0 {
		t.Errorf("removing it gave %v and left %+v, want it gone", err, near.status().Machines)
	}
}

func TestACommandLinksOnlyToTheMachineThatItIsAskedAbout(t *testing.T) {
	near, far := newPit(t), newPit(t)
	shop := far.elsewhere("shop")
	shop.turn()
	link := far.serve()
	near.Close()
	near.Options = near.forCommand()
	near.start()
	near.configureBox(link)
	if snap := near.status(); snap.Machines[0].Reach != state.NotLinked || link.overheard() != "" {
		t.Errorf("the status gave %+v and sent %q, want no link", snap.Machines, link.overheard())
	}
	if detail, err := state.Detail.Call(t.Context(), near, state.SessionRef{Name: "box:shop"}); err != nil || detail.Session.ID != shop.Session {
		t.Errorf("got %q and %v, want the session on box", detail.Session.ID, err)
	}
}
