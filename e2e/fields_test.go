//go:build e2e

package e2e

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
)

// metFile lists what Claude Code is known to write: a line for each kind of object, with its fields.
const metFile = "testdata/met.txt"

var (
	listUnmet = flag.Bool("unmet", false, "list the record types and fields of the run that "+metFile+" lacks, and fail if there are any")
	meet      = flag.Bool("meet", false, "add the record types and fields of the run to "+metFile)
)

func wantsFields() bool { return *listUnmet || *meet }

// described are the nested objects whose fields count. Others hold a tool's input, or have data for keys.
var described = []string{
	"attachment", "cache_creation", "compactMetadata", "content", "iterations", "message", "origin",
	"output_config", "params", "quotaLimits", "server_tool_use", "toolUseResult", "usage",
}

// fieldSet holds the fields of each kind of object, such as "assistant.message.usage".
type fieldSet map[string][]string

// written is what the transcripts of this run have held.
var written = struct {
	sync.Mutex
	fields fieldSet
}{fields: fieldSet{}}

func (s fieldSet) add(kind string, fields ...string) {
	all := slices.Concat(s[kind], fields)
	slices.Sort(all)
	s[kind] = slices.Compact(all)
}

// addObject adds an object or a list of them, and the described objects inside.
func (s fieldSet) addObject(place string, value gjson.Result) {
	if value.IsArray() {
		for _, item := range value.Array() {
			s.addObject(place, item)
		}
	}
	if !value.IsObject() {
		return
	}
	kind := place
	for _, tag := range []string{"type", "subtype"} {
		if name := value.Get(tag).Str; name != "" {
			kind += "/" + name
		}
	}
	kind = strings.TrimPrefix(kind, "/")
	for field, inner := range value.Map() {
		s.add(kind, field)
		if slices.Contains(described, field) {
			s.addObject(kind+"."+field, inner)
		}
	}
}

// without leaves the fields that the other set lacks.
func (s fieldSet) without(other fieldSet) fieldSet {
	rest := fieldSet{}
	for kind, fields := range s {
		for _, field := range fields {
			if !slices.Contains(other[kind], field) {
				rest.add(kind, field)
			}
		}
	}
	return rest
}

func (s fieldSet) String() string {
	var text strings.Builder
	for _, kind := range slices.Sorted(maps.Keys(s)) {
		fmt.Fprintf(&text, "%s: %s\n", kind, strings.Join(s[kind], " "))
	}
	return text.String()
}

func parseFields(text string) fieldSet {
	s := fieldSet{}
	for line := range strings.Lines(text) {
		if kind, fields, found := strings.Cut(line, ": "); found {
			s.add(kind, strings.Fields(fields)...)
		}
	}
	return s
}

// noteFields takes in the transcripts of a world in which Claude Code has run.
func (w *world) noteFields() {
	if len(w.api.Requests()) == 0 || !wantsFields() {
		return
	}
	written.Lock()
	defer written.Unlock()
	// A folder that a test has made unreadable is passed over.
	_ = filepath.WalkDir(w.path("~/.claude/projects"), func(path string, _ fs.DirEntry, _ error) error {
		if filepath.Ext(path) != ".jsonl" {
			return nil
		}
		for line := range strings.Lines(w.read(path)) {
			if gjson.Valid(line) {
				written.fields.addObject("", gjson.Parse(line))
			}
		}
		return nil
	})
}

// checkFields does what the flags ask with the fields of the run.
func checkFields() error {
	if !wantsFields() {
		return nil
	}
	text, err := os.ReadFile(metFile)
	if err != nil {
		return err
	}
	met := parseFields(string(text))
	unmet := written.fields.without(met)
	switch {
	case *meet:
		for kind, fields := range unmet {
			met.add(kind, fields...)
		}
		return os.WriteFile(metFile, []byte(met.String()), 0o600)
	case len(unmet) > 0:
		return fmt.Errorf("the transcripts have record types or fields that Pitwall has not met:\n\n%s\n"+
			"Teach monitor/client/claude those that matter, and then run the tests with -meet", unmet)
	default:
		fmt.Printf("Pitwall has met every field of the run's %d kinds of object.\n", len(written.fields))
		return nil
	}
}

func TestUnmetTypesAndFieldsAreListed(t *testing.T) {
	met := parseFields("assistant: message type\nassistant.message: content usage\nassistant.message.usage: input_tokens\n" +
		"assistant.message.content/tool_use: input type\n")
	seen := fieldSet{}
	for _, record := range []string{
		`{"type":"assistant","message":{"usage":{"input_tokens":1,"dream_tokens":2},"content":[{"type":"tool_use","input":{"a":1}},{"type":"dream"}]}}`,
		`{"type":"system","subtype":"nap","minutes":3}`,
	} {
		seen.addObject("", gjson.Parse(record))
	}
	want := "assistant.message.content/dream: type\nassistant.message.usage: dream_tokens\nsystem/nap: minutes subtype type\n"
	if diff := cmp.Diff(want, seen.without(met).String()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
