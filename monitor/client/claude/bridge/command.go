package bridge

import (
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

// Our status line command says all that it takes to undo it, so that disconnecting needs no backup.
// Around the user's own command it is plain shell, which works the same with Pitwall gone.
const (
	wrapStart = `pitwall_input=$(cat); printf '%s\n' "$pitwall_input" | `
	wrapOwn   = ` statusline --quiet >/dev/null 2>&1; printf '%s\n' "$pitwall_input" | (:` + "\n"
	wrapEnd   = "\n)"

	alone      = " statusline 2>/dev/null || true"
	aloneNote  = " # added by pitwall connect"
	wasMissing = ", with this file"
	wasBlank   = ", to an empty file"
)

var ourCommand = sync.OnceValue(func() (forms struct{ wrapping, alone, note *regexp.Regexp }) {
	const quoted = `('(?:[^']|'\\'')*')`
	literal := regexp.QuoteMeta
	forms.wrapping = regexp.MustCompile(`(?s)^(.*?)` + literal(wrapStart) + quoted + literal(wrapOwn) + `(.*)` + literal(wrapEnd) + `(.*)$`)
	forms.alone = regexp.MustCompile(`(?s)^(|.*?[\s;&|(` + "`" + `])` + quoted + literal(alone) + `(.*)$`)
	forms.note = regexp.MustCompile(literal(aloneNote) + `(?:` + literal(wasMissing) + `|` + literal(wasBlank) + `)?`)
	return forms
})

// commandParts is a status line command, split around the part that Pitwall wrote.
type commandParts struct {
	// program is empty for a command that has no such part.
	program string
	// wraps is set when that part passes the input on to wrapped, the command that the user had before.
	wraps   bool
	wrapped string
	// before and after are what the user has added since.
	before, after string
}

func splitCommand(command string) commandParts {
	if !strings.Contains(command, " statusline ") {
		return commandParts{}
	}
	forms := ourCommand()
	if match := forms.wrapping.FindStringSubmatch(command); match != nil {
		return commandParts{program: shellUnquote(match[2]), wraps: true, wrapped: match[3], before: match[1], after: match[4]}
	}
	if match := forms.alone.FindStringSubmatch(command); match != nil && forms.note.MatchString(match[3]) {
		return commandParts{program: shellUnquote(match[2]), before: match[1], after: forms.note.ReplaceAllString(match[3], "")}
	}
	return commandParts{}
}

func (c commandParts) isEdited() bool { return strings.TrimSpace(c.before+c.after) != "" }

// usersOwn is the command without Pitwall. Where the user's additions need something in its place,
// that is a command which does nothing.
func (c commandParts) usersOwn() string {
	switch {
	case c.wraps && !c.isEdited():
		return c.wrapped
	case c.wraps:
		return c.before + "(:\n" + c.wrapped + wrapEnd + c.after
	}
	if c.before == "" {
		for _, separator := range []string{";", "&&", "\n"} {
			if rest, separate := strings.CutPrefix(strings.TrimLeft(c.after, " \t"), separator); separate {
				return strings.TrimSpace(rest)
			}
		}
	}
	return c.before + "true" + c.after
}

func shellQuote(path string) string {
	return "'" + strings.ReplaceAll(filepath.ToSlash(path), "'", `'\''`) + "'"
}

func shellUnquote(quoted string) string {
	return strings.ReplaceAll(quoted[1:len(quoted)-1], `'\''`, "'")
}
