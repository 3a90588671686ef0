package bridge

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pitwall-tray/pitwall/monitor/config"
)

const (
	// refreshSeconds keeps the countdown moving in a session at rest.
	refreshSeconds = 30
	byteOrderMark  = "\uFEFF"
	spaces         = " \t\r\n"
)

func settingsPath(account string) string { return filepath.Join(account, "settings.json") }

// claudeSettings is the text of Claude Code's settings.json. The file is the user's, so it is edited
// as text and never encoded again: all but the status line keeps its bytes.
type claudeSettings string

func readSettings(account string) (settings claudeSettings, found bool, err error) {
	text, err := os.ReadFile(settingsPath(account))
	if errors.Is(err, fs.ErrNotExist) {
		return "", false, nil
	}
	return claudeSettings(text), true, err
}

// get skips to the first brace by itself, and so past a byte-order mark.
func (s claudeSettings) get(path string) gjson.Result { return gjson.Get(string(s), path) }

func (s claudeSettings) body() string {
	return strings.Trim(strings.TrimPrefix(string(s), byteOrderMark), spaces)
}

func (s claudeSettings) check() error {
	var object map[string]json.RawMessage
	if err := json.Unmarshal([]byte(s.body()), &object); err != nil || object == nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			at := strings.Index(string(s), s.body()) + int(syntax.Offset) - 1
			return fmt.Errorf("line %d is not valid JSON (%w)", strings.Count(string(s[:max(at, 0)]), "\n")+1, err)
		}
		return errors.New("it does not hold a JSON object")
	}
	if string(object["statusLine"]) != s.get("statusLine").Raw {
		return errors.New("it sets statusLine twice")
	}
	return nil
}

// program is the path of Pitwall in our command, or empty when the status line is not ours.
func (s claudeSettings) program() string {
	return splitCommand(s.get("statusLine.command").Str).program
}

// mentions reports whether the status line runs Pitwall, even inside a command that is not ours.
func (s claudeSettings) mentions() bool {
	command := s.get("statusLine.command").Str
	return strings.Contains(command, "pitwall") && strings.Contains(command, " statusline")
}

// escape writes text for the inside of a JSON string, as JavaScript would.
func escape(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always encodes.
	return quoted.String()[1 : quoted.Len()-len("\"\n")]
}

func (s claudeSettings) splice(from, to int, text string) claudeSettings {
	return s[:from] + claudeSettings(text) + s[to:]
}

func (s claudeSettings) connect(program string, found bool) (claudeSettings, error) {
	command := shellQuote(program) + alone + aloneNote
	if s.body() == "" {
		s += "{}\n"
		if found {
			command += wasBlank
		} else {
			command += wasMissing
		}
	}
	if err := s.check(); err != nil {
		return s, err
	}
	if s.get("statusLine").Exists() {
		own := s.get("statusLine.command")
		if own.Type != gjson.String {
			return s, errors.New("its statusLine has no command")
		}
		start, end := own.Index+1, own.Index+len(own.Raw)-1
		return s.splice(end, end, escape(wrapEnd)).splice(start, start, escape(wrapStart+shellQuote(program)+wrapOwn)), nil
	}
	// Ours goes first, indented like the key that was first.
	start := strings.IndexByte(string(s), '{') + 1
	rest := strings.TrimLeft(string(s[start:]), spaces)
	entry := fmt.Sprintf(`"statusLine": {"type": "command", "command": "%s", "refreshInterval": %d}`, escape(command), refreshSeconds)
	if rest[0] != '}' {
		entry = string(s[start:len(s)-len(rest)]) + entry + ","
	}
	return s.splice(start, start, entry), nil
}

// withProgram points our command at another copy of Pitwall, and keeps what the user has added to it.
func (s claudeSettings) withProgram(program string) claudeSettings {
	command := s.get("statusLine.command")
	old := shellQuote(s.program()) + " statusline"
	edited := strings.Replace(command.Str, old, shellQuote(program)+" statusline", 1)
	if edited == command.Str {
		return s
	}
	return s.splice(command.Index+1, command.Index+len(command.Raw)-1, escape(edited))
}

// disconnect undoes connect. It reports false for a file that was not there before.
func (s claudeSettings) disconnect() (_ claudeSettings, keep bool) {
	command := s.get("statusLine.command")
	parts := splitCommand(command.Str)
	if parts.wraps || parts.isEdited() {
		raw := escape(parts.usersOwn())
		_, written, intact := strings.Cut(command.Raw, escape(wrapOwn))
		if parts.wraps && !parts.isEdited() && intact && strings.HasSuffix(written, escape(wrapEnd)+`"`) {
			raw = strings.TrimSuffix(written, escape(wrapEnd)+`"`) // With the user's own escapes.
		}
		return s.splice(command.Index+1, command.Index+len(command.Raw)-1, raw), true
	}

	value := s.get("statusLine")
	before := strings.TrimRight(string(s[:value.Index]), spaces+":")
	before = strings.TrimRight(before[:strings.LastIndexByte(before[:len(before)-1], '"')], spaces)
	after := string(s[value.Index+len(value.Raw):])
	if rest, more := strings.CutPrefix(strings.TrimLeft(after, spaces), ","); more {
		after = rest
	} else {
		before = strings.TrimSuffix(before, ",")
	}
	s = claudeSettings(before + after)
	missing := strings.HasSuffix(command.Str, wasMissing)
	heldNothing := missing || strings.HasSuffix(command.Str, wasBlank)
	if heldNothing && len(s.get("@keys").Array()) == 0 {
		return s[:strings.IndexByte(string(s), '{')], !missing
	}
	return s, true
}

func (f Folder) lightMark(account string) string { return f.path("light", fileName(account)) }

// InstallLight has the account's status line report to Pitwall. It changes that one key of
// settings.json, and keeps the rest byte for byte.
func (f Folder) InstallLight(account, program string) error {
	path := settingsPath(account)
	old, found, err := readSettings(account)
	if err := checkShell(old); err != nil {
		return err
	}
	if _, linked := os.Readlink(path); !found && linked == nil {
		err = errors.New("it is a link that leads nowhere")
	}
	settings := old
	switch {
	case err != nil:
	case old.program() != "":
		err = old.check()
		settings = old.withProgram(program)
	case !old.mentions():
		settings, err = old.connect(program, found)
	}
	if err == nil && settings != old {
		err = config.WriteFile(path, []byte(settings))
	}
	if err != nil {
		return fmt.Errorf("%s is unchanged: %w", path, err)
	}
	return config.WriteFile(f.lightMark(account), nil)
}

// UpdateLight points our status line at this program if the one that it names has gone.
func (f Folder) UpdateLight(account, program string) error {
	if settings, _, _ := readSettings(account); settings.program() == "" || exists(settings.program()) {
		return nil
	}
	return f.InstallLight(account, program)
}

// RemoveLight undoes InstallLight, and reports whether the status line was ours.
func (f Folder) RemoveLight(account string) (bool, error) {
	path := settingsPath(account)
	marked := exists(f.lightMark(account))
	settings, _, err := readSettings(account)
	ours := settings.program() != ""
	switch {
	case ours:
		if err = settings.check(); err != nil {
			break
		}
		if restored, keep := settings.disconnect(); keep {
			err = config.WriteFile(path, []byte(restored))
		} else {
			err = os.Remove(path)
		}
	case !marked:
		return false, nil
	case settings.mentions():
		err = errors.New("its statusLine has been edited since, so take Pitwall out of it yourself")
	}
	if err != nil {
		return false, fmt.Errorf("%s is unchanged: %w", path, err)
	}
	_ = os.Remove(f.lightMark(account)) // There may be none.
	return ours, nil
}
