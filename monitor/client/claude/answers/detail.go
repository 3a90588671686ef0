package answers

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// The window shows no request, and compares with no file, that is larger than this.
const mostBytes, mostLines = 200 << 10, 3000

// Why a prompt cannot be allowed from Pitwall.
const (
	fromSubagent = "Only the terminal can answer a subagent. Claude Code would keep its own dialog back for as long as Pitwall waited."
	doesMore     = "Only the terminal can approve this, because approving it may do more than run one call."
	tooLarge     = "This request is too large to show here, so only the terminal can approve it."
)

// A page is a PromptDetail in the making. Each argument that it shows is taken out of rest, and what
// is left at the end is shown as JSON. So an argument that Pitwall does not know is never left out.
type page struct {
	state.PromptDetail
	rest   map[string]any
	reveal bool
}

// detail lays out all of a call. It may read the file that the call would replace.
func (c *call) detail(reveal bool) state.PromptDetail {
	p := &page{rest: maps.Clone(c.arguments), reveal: reveal}
	p.Tool = redact.Line(c.Tool, lineLength)
	p.Agent = redact.Line(c.Agent, labelLength)
	p.Reason = redact.Line(c.Reason, 2*lineLength)
	p.Answerable = c.Waits
	isTooLarge := len(c.Input) > mostBytes || strings.Count(string(c.Input), `\n`) > mostLines
	switch {
	case isTooLarge:
	case len(c.questions) > 0:
		p.addQuestions(c.questions)
	default:
		p.addCall(c)
	}
	switch {
	case !c.Waits:
		p.TerminalOnly = fromSubagent
	case isTooLarge:
		p.TerminalOnly = tooLarge
	case len(c.questions) == 0 && !c.runsOneCall():
		p.TerminalOnly = doesMore
	}
	return p.PromptDetail
}

// visible is text as the window may show it.
func (p *page) visible(raw string) string {
	masked := raw
	if !p.reveal {
		masked = redact.Secrets(raw)
	}
	shown := escape(masked)
	p.Masked = p.Masked || masked != raw
	p.Escaped = p.Escaped || shown != masked
	return shown
}

// take removes an argument from the rest, if it is text.
func (p *page) take(argument string) (value string, found bool) {
	value, found = p.rest[argument].(string)
	if found {
		delete(p.rest, argument)
	}
	return value, found
}

func (p *page) add(name string, form state.PartForm, raw string) {
	p.Parts = append(p.Parts, state.RequestPart{Name: name, Form: form, Text: p.visible(raw)})
}

func (p *page) addArgument(name string, form state.PartForm, argument string) {
	if value, found := p.take(argument); found {
		p.add(name, form, value)
	}
}

func (p *page) addDiff(name, before, after string) {
	p.Parts = append(p.Parts, state.RequestPart{Name: name, Form: state.FormDiff, Text: wholeDiff(p.visible(before), p.visible(after))})
}

func (p *page) addCall(c *call) {
	known, isKnown := tools[c.Tool]
	if isKnown {
		p.addArgument(known.name, state.FormCode, known.subject)
	}
	switch {
	case known.subject == shell.subject:
		p.addShell(c.Cwd)
	case c.Tool == "Edit":
		p.addEdit()
	case c.Tool == "Write":
		p.addWrite(text(c.arguments[known.subject]))
	case c.Tool == "NotebookEdit":
		p.addArgument("New source", state.FormCode, "new_source")
	case c.Tool == "WebFetch":
		p.addArgument("To find out", state.FormText, "prompt")
	case c.Tool == planTool:
		p.addArgument("Plan", state.FormText, "plan")
	}
	if len(p.rest) == 0 {
		return
	}
	var rest strings.Builder
	encoder := json.NewEncoder(&rest)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(p.rest) // It was decoded from JSON.
	name := "Arguments"
	if len(p.Parts) > 0 {
		name = "Other arguments"
	}
	p.add(name, state.FormCode, strings.TrimSuffix(rest.String(), "\n"))
}

func (p *page) addShell(cwd string) {
	if p.rest["dangerouslyDisableSandbox"] == true {
		p.Warning = "This command would run outside the sandbox."
	}
	p.addArgument("Claude describes it as", state.FormText, "description")
	if cwd != "" {
		p.add("In the folder", state.FormText, words.Path(cwd))
	}
}

func (p *page) addEdit() {
	before, hasBefore := p.take("old_string")
	after, hasAfter := p.take("new_string")
	if p.rest["replace_all"] == true {
		p.Warning = "This change would be made wherever the old text occurs in the file."
	}
	if hasBefore || hasAfter {
		p.addDiff("Change", before, after)
	}
}

func (p *page) addWrite(path string) {
	content, found := p.take("content")
	if !found {
		return
	}
	switch before, err := readSmall(path); {
	case err == nil:
		p.addDiff("Change", before, content)
	case errors.Is(err, fs.ErrNotExist):
		p.addDiff("New file", "", content)
	default:
		p.Warning = "This would replace all that the file holds, which Pitwall cannot show."
		p.addDiff("New content", "", content)
	}
}

var errNotComparable = errors.New("it is not a small, ordinary file")

func readSmall(path string) (string, error) {
	if !filepath.IsAbs(path) {
		return "", errNotComparable
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Size() > mostBytes {
		return "", errNotComparable
	}
	content, err := os.ReadFile(path)
	if strings.Count(string(content), "\n") > mostLines {
		return "", errNotComparable
	}
	return string(content), err
}

func (p *page) addQuestions(questions []state.Question) {
	for _, raw := range questions {
		question := state.Question{Text: p.visible(raw.Text), Several: raw.Several}
		for _, o := range raw.Options {
			question.Options = append(question.Options, state.Option{
				Label: p.visible(o.Label), Description: p.visible(o.Description), Preview: p.visible(o.Preview),
			})
		}
		p.Questions = append(p.Questions, question)
	}
}
