package config

import (
	"flag"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pelletier/go-toml/v2"
)

var update = flag.Bool("update", false, "rewrite the defaults in the reference")

const referencePath = "../../docs/reference/settings.md"

// defaultsAsTOML gives every setting with its default, and its label in the Settings tab as a comment.
func defaultsAsTOML(t *testing.T) string {
	const column, longest = 28, 50
	var text strings.Builder
	section := ""
	for _, f := range Default().fields() {
		if f.section != section {
			section = f.section
			fmt.Fprintf(&text, "\n[%s]\n", section)
		}
		value := f.value.Interface()
		if _, isDuration := value.(Duration); isDuration {
			value = format(f.value)
		}
		marshalled, err := toml.Marshal(map[string]any{f.name: value})
		if err != nil {
			t.Fatal(err)
		}
		line := strings.NewReplacer("'", `"`, ".0", "").Replace(strings.TrimSpace(string(marshalled)))
		if len(line) > longest { // The tab shows it.
			line = "# " + f.name + " = …"
		}
		label := strings.ReplaceAll(f.tag.Get("label"), "{}", "…")
		if choices := f.choices(); len(choices) > 0 {
			label += " (" + strings.Join(choices, ", ") + ")"
		}
		fmt.Fprintf(&text, "%-*s # %s\n", column, line, label)
	}
	return strings.TrimPrefix(text.String(), "\n")
}

func TestTheReferenceGivesEverySettingWithItsDefault(t *testing.T) {
	const opening, closing = "```toml\n", "```\n"
	page, err := readText(referencePath)
	if err != nil {
		t.Fatal(err)
	}
	head, rest, _ := strings.Cut(page, opening)
	got, tail, _ := strings.Cut(rest, closing)
	want := defaultsAsTOML(t)
	if *update {
		got = want
		if err := WriteFile(referencePath, []byte(head+opening+want+closing+tail)); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the reference is out of date; run the tests with -update (-want +got):\n%s", diff)
	}

	for _, block := range strings.Split(opening+got+closing+tail, opening)[1:] {
		text, _, _ := strings.Cut(block, closing)
		if c, err := decode(text); err != nil || !reflect.DeepEqual(c.Settings(), Default().Settings()) {
			t.Errorf("%.30q gives other settings or the error %v, want the defaults", text, err)
		}
	}
}
