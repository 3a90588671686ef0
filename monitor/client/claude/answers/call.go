package answers

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const (
	// lineLength and labelLength are the most characters of a Prompt's Line, and of an option on a button.
	lineLength, labelLength = 240, 40
	questionTool, planTool  = "AskUserQuestion", "ExitPlanMode"
)

// A tool is one whose approval is known to run one call and do nothing more. Approving any other may:
// a plan changes the mode, a skill brings its own permissions, and an agent has a mode of its own.
type tool struct {
	// subject is the argument that says what the call does, and name is its heading.
	subject, name string
	// minor are the arguments that cannot make it do more than its subject says.
	minor []string
}

var (
	shell = tool{subject: "command", name: "Command", minor: []string{"description", "timeout"}}
	tools = map[string]tool{
		"Bash":         shell,
		"PowerShell":   shell,
		"Read":         {subject: "file_path", name: "File", minor: []string{"offset", "limit", "pages"}},
		"Write":        {subject: "file_path", name: "File"},
		"Edit":         {subject: "file_path", name: "File"},
		"NotebookEdit": {subject: "notebook_path", name: "Notebook"},
		"Glob":         {subject: "pattern", name: "Pattern"},
		"Grep":         {subject: "pattern", name: "Pattern"},
		"WebFetch":     {subject: "url", name: "Address"},
		"WebSearch":    {subject: "query", name: "Search"},
	}
	// grantingServers are Claude Code's own MCP servers whose prompts grant lasting access to a site or an app.
	grantingServers = []string{"claude-in-chrome", "computer-use", "remote-devices"}
	// switches are the arguments that mean nothing when they are false.
	switches = []string{"run_in_background", "dangerouslyDisableSandbox", "replace_all"}
)

// A call is a Request with its input decoded. It never changes.
type call struct {
	Request
	// arguments are in a map because a struct would match their names in any case, and Claude Code does not.
	arguments map[string]any
	// questions are set if the call asks some, in a form that Pitwall knows.
	questions []state.Question
}

func readCall(request Request) (*call, error) {
	c := &call{Request: request}
	decoder := json.NewDecoder(bytes.NewReader(request.Input))
	decoder.UseNumber()
	if err := decoder.Decode(&c.arguments); err != nil {
		return nil, fmt.Errorf("the input of the call cannot be read: %w", err)
	}
	for _, name := range switches {
		if _, known := tools[c.Tool]; known && c.arguments[name] == false {
			delete(c.arguments, name)
		}
	}
	if c.Tool == questionTool {
		c.questions = readQuestions(c.arguments["questions"])
	}
	return c, nil
}

// readQuestions gives none unless each has its text, and each option its label.
func readQuestions(value any) (questions []state.Question) {
	for _, fields := range objects(value) {
		question := state.Question{Text: text(fields["question"]), Several: fields["multiSelect"] == true}
		for _, option := range objects(fields["options"]) {
			question.Options = append(question.Options, state.Option{
				Label: text(option["label"]), Description: text(option["description"]), Preview: text(option["preview"]),
			})
		}
		unlabelled := slices.ContainsFunc(question.Options, func(o state.Option) bool { return o.Label == "" })
		if question.Text == "" || unlabelled {
			return nil
		}
		questions = append(questions, question)
	}
	return questions
}

// objects reads a list. An item that is no object gives an empty one.
func objects(value any) []map[string]any {
	items, _ := value.([]any)
	all := make([]map[string]any, len(items))
	for i, item := range items {
		all[i], _ = item.(map[string]any)
	}
	return all
}

func text(value any) string {
	s, _ := value.(string)
	return s
}

// runsOneCall reports whether allowing the call is known to do nothing else.
func (c *call) runsOneCall() bool {
	if rest, isMCP := strings.CutPrefix(c.Tool, "mcp__"); isMCP {
		server, _, _ := strings.Cut(rest, "__")
		return !slices.Contains(grantingServers, server)
	}
	_, known := tools[c.Tool]
	return known
}

// brief is the Prompt that any surface may show.
func (c *call) brief() state.Prompt {
	brief := state.Prompt{Answerable: c.Waits, Question: len(c.questions) > 0}
	if brief.Question {
		first := c.questions[0]
		brief.Line = redact.Line(first.Text, lineLength)
		brief.Options = buttonLabels(first)
		brief.Whole = len(c.questions) == 1 && len(brief.Options) > 0 && showsWhole(first.Text, lineLength)
		return brief
	}
	input := claude.ReadInput(c.Input)
	subject := cmp.Or(text(c.arguments[tools[c.Tool].subject]), input.Subject)
	summary := subject
	if subject == input.Path {
		summary = words.Path(subject)
	}
	brief.Line = redact.Line(words.Call(state.ToolCall{Tool: c.Tool, Summary: summary}), lineLength)
	if c.Tool == planTool {
		brief.Line = cmp.Or(redact.Line(subject, lineLength), "Approve the plan")
	}
	// Outside ASCII, letters can pass for others, and their widths are hard to know.
	isASCII := !strings.ContainsFunc(subject, func(r rune) bool { return r > '~' })
	brief.Whole = c.isOnlyItsSubject() && isASCII && showsWhole(c.Tool+": "+subject, lineLength) && strings.HasSuffix(brief.Line, summary)
	return brief
}

func (c *call) isOnlyItsSubject() bool {
	known, isKnown := tools[c.Tool]
	for name := range c.arguments {
		if name != known.subject && !slices.Contains(known.minor, name) {
			return false
		}
	}
	return isKnown && text(c.arguments[known.subject]) != ""
}

// buttonLabels gives a question's options, if one of them is to be picked and a button can show each.
func buttonLabels(question state.Question) (labels []string) {
	const mostOptions = 4
	if question.Several || len(question.Options) > mostOptions {
		return nil
	}
	for _, option := range question.Options {
		if option.Preview != "" || !showsWhole(option.Label, labelLength) {
			return nil
		}
		labels = append(labels, option.Label)
	}
	return labels
}

// reply turns an Answer into what the mod is told. seenWhole says that the user was shown all of the call.
func (c *call) reply(answer state.Answer, seenWhole bool) (Reply, error) {
	switch {
	case !c.Waits:
		return Reply{}, errors.New("that prompt can be answered only in its terminal")
	case len(answer.Picks) > 0:
		answers, err := c.answers(answer.Picks)
		return Reply{Behavior: Allow, Answers: answers}, err
	case !answer.Allow:
		return Reply{Behavior: Deny}, nil
	case !c.runsOneCall():
		return Reply{}, errors.New("that prompt can be approved only in its terminal")
	case !seenWhole:
		return Reply{}, errors.New("that request can be allowed only once the window has shown all of it")
	default:
		return Reply{Behavior: Allow}, nil
	}
}

// answers words each Pick as Claude Code's own dialog does: the labels, with commas between them.
func (c *call) answers(picks []state.Pick) (answers []string, err error) {
	if len(picks) != len(c.questions) {
		return nil, fmt.Errorf("got %d answers to %d questions", len(picks), len(c.questions))
	}
	for i, question := range c.questions {
		var picked []string
		for _, at := range picks[i].Options {
			if at < 0 || at >= len(question.Options) {
				return nil, fmt.Errorf("question %d has no option %d", i+1, at+1)
			}
			picked = append(picked, question.Options[at].Label)
		}
		if own := strings.TrimSpace(picks[i].Text); own != "" {
			picked = append(picked, own)
		}
		if len(picked) == 0 || (len(picked) > 1 && !question.Several) {
			return nil, fmt.Errorf("question %d needs one answer, and got %d", i+1, len(picked))
		}
		answers = append(answers, strings.Join(picked, ", "))
	}
	return answers, nil
}
