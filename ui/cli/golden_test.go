package cli

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
	"github.com/spf13/cobra"

	"github.com/pitwall-tray/pitwall/ui/cli/public"
)

var update = flag.Bool("update", false, "rewrite the golden files in testdata/json, and the reference of commands")

func goldenPath(command string) string {
	words := strings.Fields(strings.ReplaceAll(command, "-", ""))
	return filepath.Join("testdata", "json", strings.ToLower(strings.Join(words, "_"))+".txtar")
}

// golden decodes the full sample in a command's golden file.
func golden(t *testing.T, command string) (value any) {
	t.Helper()
	archive, err := txtar.ParseFile(goldenPath(command))
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(archive.Files[0].Data, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestJSONMatchesTheGoldenFiles(t *testing.T) {
	printed := map[string][]byte{}
	for _, f := range []fullness{full, blank, empty} {
		for command, document := range samples(f) {
			out := bytes.NewBufferString("-- " + string(f) + " --\n")
			cmd := withJSON(&cobra.Command{})
			cmd.SetOut(out)
			if err := cmd.ParseFlags([]string{"--json"}); err != nil {
				t.Fatal(err)
			}
			if err := show(cmd, document, nil); err != nil {
				t.Fatalf("%s --json: got %v, want no error", command, err)
			}
			printed[command] = append(printed[command], out.Bytes()...)
		}
	}
	for command, got := range printed {
		if *update {
			if err := os.WriteFile(goldenPath(command), got, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(goldenPath(command))
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(string(want), string(got)); diff != "" {
			t.Errorf("%s --json has changed; if that is meant, run the tests with -update (-want +got):\n%s", command, diff)
		}
	}
}

func TestEveryCommandWithJSONHasASample(t *testing.T) {
	sampled := samples(empty)
	var check func(cmd *cobra.Command)
	check = func(cmd *cobra.Command) {
		name := strings.TrimPrefix(cmd.CommandPath(), "pitwall ")
		_, got := sampled[name]
		want := cmd.Flags().Lookup("json") != nil
		if got != want {
			t.Errorf("%s has a sample: got %t, want %t", name, got, want)
		}
		for _, child := range cmd.Commands() {
			check(child)
		}
	}
	check(new(app).root())
}

// A field that a conversion forgets would be zero in the golden file.
func TestFullSamplesFillEveryField(t *testing.T) {
	for command := range samples(full) {
		filled := map[string]bool{}
		noteFilled(filled, command, golden(t, command))
		delete(filled, "where.shares.parts.parts") // The nesting has to end.
		for path, ok := range filled {
			if !ok {
				t.Errorf("%s: got only zero or null, want a value", path)
			}
		}
	}
}

// noteFilled records for each path whether it has a value in any item.
func noteFilled(filled map[string]bool, path string, value any) {
	hasValue := false
	switch value := value.(type) {
	case map[string]any:
		hasValue = len(value) > 0
		for name, field := range value {
			noteFilled(filled, path+"."+name, field)
		}
	case []any:
		for _, item := range value {
			noteFilled(filled, path, item)
		}
	case nil:
	default:
		hasValue = !reflect.ValueOf(value).IsZero()
	}
	filled[path] = filled[path] || hasValue
}

func TestDocumentsHoldNoInnerType(t *testing.T) {
	own := reflect.TypeFor[public.Document]().PkgPath()
	seen := map[reflect.Type]bool{}
	var check func(path string, typ reflect.Type)
	check = func(path string, typ reflect.Type) {
		if seen[typ] || typ.String() == "time.Time" {
			return
		}
		seen[typ] = true
		isForeign := typ.PkgPath() != "" && typ.PkgPath() != own
		if isForeign || typ.Kind() == reflect.Interface {
			t.Errorf("%s: got a %s, want a plain type or one of package public", path, typ)
			return
		}
		switch typ.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Map:
			check(path, typ.Elem())
		case reflect.Struct:
			for field := range typ.Fields() {
				check(path+"."+field.Name, field.Type)
			}
		}
	}
	for command, document := range samples(empty) {
		check(command, reflect.TypeOf(document.Value()))
	}
}
