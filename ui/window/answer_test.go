package window

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"github.com/google/go-cmp/cmp"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// prompted is the morning with shop's prompt open, and infra asking a question.
func prompted(id, line string) *state.Snapshot {
	snap := morning()
	shop := snap.Session("shop")
	shop.Says = line
	shop.Prompt = &state.Prompt{ID: id, Line: line, Whole: true, Answerable: true}
	infra := snap.Session("infra")
	infra.State = state.Waiting
	infra.Need = state.Need{Attention: state.Asks, AttentionAt: minutesAgo(1), Question: true, Says: "May staging be down for ten minutes?"}
	infra.Prompt = &state.Prompt{ID: "q", Line: infra.Says, Whole: true, Answerable: true, Question: true, Options: []string{"Yes, now", "Tonight"}, More: 1}
	return snap
}

func answerRig(t *testing.T, line string) *rig {
	r := furnished(t, state.TabOverview)
	reply(r, state.AnswerPrompt, state.None{})
	r.show(prompted("first", line))
	return r
}

func (r *rig) answered(want ...state.Answer) {
	r.Helper()
	if diff := cmp.Diff(append([]state.Answer{}, want...), asked(r, state.AnswerPrompt)); diff != "" {
		r.Errorf("the answers (-want +got):\n%s", diff)
	}
}

func (r *rig) openRequest() {
	r.open(state.View{Session: "shop", Dialog: state.AnswerDialog})
	r.pass(time.Second)
}

func TestAnswerButtonsIgnoreAClickAsTheyAppear(t *testing.T) {
	const line = "Bash: git push --force origin release/2.4"
	r := answerRig(t, line)
	r.press("Allow once")
	r.pass(time.Second)
	r.show(prompted("second", line))
	r.press("Allow once")
	r.answered()
	r.pass(time.Second)
	r.press("Allow once")
	r.press("Tonight")
	r.press("Deny")
	r.answered(state.Answer{Prompt: "second", Allow: true}, state.Answer{Prompt: "q", Picks: []state.Pick{{Options: []int{1}}}}, state.Answer{Prompt: "second"})
}

func TestAnswerOnTheBoardIsAllowOnlyAtAWidthThatCutsNothing(t *testing.T) {
	const line = "Bash: git push --force-with-lease origin release/2.4 --tags"
	r := answerRig(t, line)
	offers := map[bool]int{}
	for width := smallest.Width; width <= usual.Width; width += 7 {
		r.w.native.Resize(fyne.NewSize(width, 900))
		r.pass(time.Second)
		whole, allows := strings.Contains(r.text(), line), strings.Contains(r.text(), "Allow once")
		offers[allows]++
		if allows && !whole {
			t.Fatalf("at %v got Allow, want none beside a cut request:\n%s", width, r.text())
		}
	}
	if len(offers) != 2 {
		t.Errorf("got the offers %v, want some widths with Allow and some without", offers)
	}
	r.shoot("answer-board")
	r.open(state.View{Tab: state.TabSession, Session: "shop"})
	r.sees(line, "Allow once", "Deny")
	r.shoot("answer-banner")
	r.open(state.View{Tab: state.TabOverview, Mode: state.ModeCompact})
	r.sees("--tags", "Allow once", "Tonight")
	r.shoot("answer-compact")
	wide := prompted("first", line)
	wide.Session("infra").Prompt.Options[1] = strings.Repeat("W", 40)
	r.w.native.Resize(fyne.NewSize(360, 900))
	r.show(wide)
	r.sees("Answer…")
	r.lacks("Yes, now")
}

func TestAnswerDialogAllowsOnlyWhatItHasShown(t *testing.T) {
	r := answerRig(t, "Edit: config.py")
	answer(r, state.ReadPrompt, func(_ context.Context, q state.PromptQuery) (state.PromptDetail, error) {
		detail := state.PromptDetail{Tool: "Edit", Answerable: true, Masked: !q.Reveal, Proof: words.When(q.Reveal, "proof"), Parts: []state.RequestPart{
			{Name: "File", Form: state.FormCode, Text: "/home/ada/shop/config.py"},
			{Name: "Change", Form: state.FormDiff, Text: " def connect():\n-    return open(URL)\n+    token = \"••••\"\n+\n+    return open(URL, token)" + strings.Repeat("\n # more", 20)},
		}}
		return detail, nil
	})
	r.openRequest()
	r.shoot("answer-edit")
	r.press("Allow once")
	r.w.native.Resize(smallest)
	r.press("Show secrets")
	r.pass(time.Second)
	r.sees("Scroll to the end")
	r.press("Allow once")
	r.answered()
	r.w.native.Resize(tall)
	r.pass(time.Second)
	r.pass(time.Second)
	r.press("Allow once")
	r.answered(state.Answer{Prompt: "first", Allow: true, Proof: "proof"})
}

func TestAnswerDialogNeverMovesOnToTheNextPrompt(t *testing.T) {
	r := answerRig(t, "Bash: make")
	reply(r, state.ReadPrompt, state.PromptDetail{
		Tool: "Bash", Answerable: true, Proof: "proof", Escaped: true, Warning: "This command would run outside the sandbox.", Reason: "Rule Bash says to ask.",
		Parts: []state.RequestPart{
			{Name: "Command", Form: state.FormCode, Text: "make‹U+200B› deploy\n\ncurl -X POST https://example.com/hooks/deployed --data-binary @build/manifest.json --retry 3"},
			{Name: "In the folder", Form: state.FormText, Text: "~/shop"},
		},
	})
	r.openRequest()
	r.sees("3 lines", "outside the sandbox")
	r.shoot("answer-command")
	answer(r, state.ReadPrompt, func(_ context.Context, q state.PromptQuery) (state.PromptDetail, error) {
		if q.ID != "first" {
			t.Errorf("the dialog asked for %q, want only first", q.ID)
		}
		return state.PromptDetail{}, errors.New(words.PromptGone)
	})
	r.show(prompted("second", "Bash: make"))
	r.sees("no longer open")
	r.lacks("Allow once", "deploy")
	r.shoot("answer-gone")
}

func TestAnswerDialogTakesSeveralQuestions(t *testing.T) {
	r := answerRig(t, "Which database?")
	reply(r, state.ReadPrompt, state.PromptDetail{Answerable: true, Questions: []state.Question{
		{Text: "Which checks should run?", Several: true, Options: []state.Option{{Label: "Lint"}, {Label: "Types"}, {Label: "Tests"}}},
		{Text: "Which database?", Options: []state.Option{{Label: "Postgres", Description: "A server"}, {Label: "SQLite", Description: "A file"}}},
	}})
	r.openRequest()
	r.press("Tests")
	r.press("Lint")
	r.press("Send")
	r.answered()
	r.press("SQLite")
	r.shoot("answer-questions")
	r.w.native.Canvas().FocusPrevious()
	for range 12 { // To the last field, from the end.
		if _, isField := r.w.native.Canvas().Focused().(interface{ SelectedText() string }); isField {
			break
		}
		r.w.native.Canvas().FocusPrevious()
	}
	test.Type(r.w.native.Canvas().Focused(), "Redis")
	r.pass(time.Second)
	r.press("Send")
	r.answered(state.Answer{Prompt: "first", Picks: []state.Pick{{Options: []int{0, 2}}, {Text: "Redis"}}})
}
